import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { generationRig } from "../generation/rig.ts";
import { ADD_TO_CART, click, id, open, says, sees, shopRig, type, wait } from "../support/journeys.ts";
import { until } from "../support/virtual.ts";

const SUBSCRIBE = [open("Options"), click(id("newsletter")), click(id("apply"))];
const FOREVER = [open("Cart"), wait(sees(id("never"), { timeoutMs: 60_000 }))];
const count = ({ device }, op) => device.events("driver").filter((event) => event.op === op).length;

/** Runs `action` once, at the first event that `matches`. */
function once(device, matches, action) {
  device.onEvent = (event) => {
    if (!matches(event)) return;
    device.onEvent = undefined;
    action();
  };
}

/** The TCP ports on which a process or any of its descendants listens. */
function listeningPorts(pid) {
  const family = (parent) => [
    parent,
    ...readdirSync(`/proc/${parent}/task`)
      .flatMap((thread) => readFileSync(`/proc/${parent}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [])
      .flatMap(family),
  ];
  const inodes = family(pid).flatMap((each) =>
    readdirSync(`/proc/${each}/fd`).map((fd) => statSync(`/proc/${each}/fd/${fd}`, { throwIfNoEntry: false })?.ino),
  );
  const rows = ["tcp", "tcp6"].flatMap((table) =>
    existsSync(`/proc/net/${table}`) ? readFileSync(`/proc/net/${table}`, "utf8").split("\n") : [],
  );
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter((cells) => cells[3] === "0A" && inodes.includes(Number(cells[9])))
    .map((cells) => Number.parseInt(cells[1].split(":")[1], 16));
}

describe.concurrent("a run with default settings", () => {
  test("installs nothing, opens no port or forward, and leaves no driver 5 s after SIGKILL", async () => {
    await using rig = await shopRig({ backend: "auto", phone: true });
    const { child, done } = rig.start(FOREVER);
    await until(() => rig.device.events("read").some(({ labels }) => labels.includes("cart_title")));
    expect(rig.device.truth().driverRunning).toBe(true);
    expect([rig.device.events("install", "forward"), rig.device.listeners.size]).toEqual([[], 0]);
    if (process.platform === "linux") {
      expect(listeningPorts(child.pid)).toEqual([]);
      expect(listeningPorts(process.pid)).toContain(rig.virtual.port);
    }
    child.kill("SIGKILL");
    const killedAt = Date.now();
    await done;
    await until(() => !rig.device.truth().driverRunning);
    expect(rig.device.events("driver").at(-1).at - killedAt).toBeLessThan(5_000);
  });

  test("pushes the dex once, and again if it is damaged", async () => {
    await using rig = await shopRig({ backend: "auto", standIn: true });
    const pushesAfterRun = async () => {
      const { verdict, report } = await rig.verify([open("Cart")]);
      expect([verdict, report.environment.uiBackend.id]).toEqual(["passed", "driver"]);
      return rig.device.events("command").filter(({ argv }) => argv[0] === "mv").length;
    };
    expect([await pushesAfterRun(), await pushesAfterRun()]).toEqual([1, 1]);
    const [name, ...others] = rig.device.files.list("/data/local/tmp");
    expect(others).toEqual([]);
    const path = `/data/local/tmp/${name}`;
    rig.device.files.write(path, rig.device.files.read(path).subarray(0, 1000));
    expect(await pushesAfterRun()).toBe(2);
  });

  test("asks no dumpsys for the Activity, and sends no request for each sample, while it waits", async () => {
    await using rig = await shopRig({ profile: "remote" });
    const steps = [open("Cart"), wait(sees(id("never"), { timeoutMs: 2_000 }))];
    expect((await rig.verify(steps)).verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
    const [{ at }] = rig.device.events("tap");
    const during = (kind) => rig.device.events(kind).filter((event) => event.at > at && event.at < at + 2_000);
    expect(during("command").filter(({ argv }) => argv.includes("activities"))).toEqual([]);
    const requests = during("driver").filter(({ op }) => op !== "watch");
    // The one is the picture of the screen that the tap led to.
    expect(requests.map(({ op }) => op)).toEqual(["screenshot"]);
    // A busy machine reads far less often, so this asks only for more reads than there were requests of any kind.
    expect(rig.device.events("read").filter((event) => event.at > at).length).toBeGreaterThan(during("driver").length);
  });

  test("reads through a vendor's noise and CRLF, types any text and takes the screenshot", async () => {
    await using rig = await shopRig({ backend: "auto", faults: ["vendor-noise"] });
    const text = '@taphound {"id":1} \\ Zoë 東京 🙂';
    const { verdict, report, file } = await rig.verify([open("Search"), type("search_field", text)]);
    expect([verdict, report.environment.uiBackend.id]).toEqual(["passed", "driver"]);
    expect(rig.device.truth().fields.search_field).toBe(text);
    expect(file("screenshot.png").subarray(1, 4).toString()).toBe("PNG");
    expect(rig.device.events("command").filter(({ argv }) => /^(screencap|input)$/.test(argv[0]))).toEqual([]);
  });
});

describe.concurrent("a touch", () => {
  test.each([28, 34])("waits for its window's transition, on API %d", async (api) => {
    await using rig = await shopRig({ api, profile: "emulator" });
    expect((await rig.verify(ADD_TO_CART)).verdict).toBe("passed");
    expect(count(rig, "touch lost in a transition")).toBe(0);
  });

  const STORES = { launch: { url: "shop://pickup" } };
  const pushRowsDown = ({ activities, display }) => {
    const { screen } = activities.shown;
    const { views } = screen;
    screen.views = () => views().toSpliced(1, 0, { className: "android.widget.TextView", text: "Sale", height: 5 });
    display.changed();
  };
  const touchOnRow = (rig) => (event) => event.op === "touch" && rig.tapped().length === 1;

  test("whose target moved on its way is withheld, and aimed again", async () => {
    await using rig = await shopRig();
    once(rig.device, touchOnRow(rig), () => pushRowsDown(rig.device));
    const steps = [click(id("pickup_find")), click({ text: "Oslo" }, says("pickup_choice", "Store: Oslo"))];
    const { verdict, report } = await rig.verify({ ...STORES, steps });
    expect([verdict, count(rig, "touch"), rig.tapped().length]).toEqual(["passed", 3, 2]);
    const { x, y } = rig.device.events("tap").at(-1);
    expect(report.steps[1].touch.points).toEqual([{ x, y }]);
  });

  test("whose target moves every time is exit 3, and the step has not acted", async () => {
    await using rig = await shopRig({ config: { idle: { timeoutMs: 2_000 } } });
    let pushes = 0;
    rig.device.onEvent = (event) => touchOnRow(rig)(event) && ++pushes && pushRowsDown(rig.device);
    const { verdict, report } = await rig.verify({
      ...STORES,
      steps: [click(id("pickup_find")), click({ text: "Oslo" })],
    });
    expect(verdict).toMatch(/^3 TARGET_MOVED: The target was not touched/);
    expect([rig.tapped().length, report.steps[1].acted, pushes > 1]).toEqual([1, undefined, true]);
  });

  test("on a text that changes before each try is still sent", async () => {
    await using rig = await shopRig();
    let ticks = 0;
    rig.device.onEvent = ({ op }) => {
      if (op !== "touch") return;
      const { screen } = rig.device.activities.shown;
      const { views } = screen;
      const text = `Find stores (${++ticks})`;
      screen.views = () => views().map((view) => (view?.id === "pickup_find" ? { ...view, text } : view));
      rig.device.display.changed();
    };
    expect((await rig.verify({ ...STORES, steps: [click(id("pickup_find"))] })).verdict).toBe("passed");
    expect([rig.tapped(), ticks]).toEqual([["pickup_find"], 2]);
  });

  test("that the device refuses is exit 3, with advice", async () => {
    await using rig = await shopRig({ backend: "auto", faults: ["vendor-restricted"] });
    const { verdict, failure } = await rig.verify(SUBSCRIBE);
    expect(verdict).toMatch(/^3 INPUT_UNAVAILABLE: .*INJECT_EVENTS/);
    expect(failure.hint).toMatch(/Security settings.*--backend resident/);
    expect(count(rig, "touch")).toBe(1);
  });
});

describe.concurrent("a driver that is lost", () => {
  const inCart = ({ kind, labels }) => kind === "read" && labels.includes("cart_title");

  test.each(["driver-death", "driver-hang"])("in a read (%s) is started again", async (fault) => {
    await using rig = await shopRig();
    once(rig.device, inCart, () => rig.device.inject(fault));
    expect((await rig.verify([open("Cart"), { action: "back" }, open("Options")])).verdict).toBe("passed");
    expect([rig.tapped(), count(rig, "started"), count(rig, "ended")]).toEqual([["open_cart", "open_options"], 2, 2]);
  });

  test("in a touch ends the run, and the touch is not repeated", async () => {
    await using rig = await shopRig({ faults: ["driver-death:2"] });
    const { verdict, file } = await rig.verify(SUBSCRIBE);
    expect(verdict).toMatch(/^3 UI_BACKEND_UNAVAILABLE: The driver died during an action/);
    expect(rig.tapped()).toEqual(["open_options", "newsletter"]);
    expect(file("screenshot.png").length).toBeGreaterThan(0);
  });

  test("again and again is exit 3", async () => {
    await using rig = await shopRig();
    rig.device.onEvent = (event) => inCart(event) && rig.device.inject("driver-death");
    expect((await rig.verify(FOREVER)).verdict).toMatch(/^3 UI_BACKEND_UNAVAILABLE: The driver keeps dying/);
  });
});

describe.concurrent.skipIf(process.platform === "win32")("between a session's commands", () => {
  const socketOf = ({ virtual: { home } }) => {
    const [folder] = readdirSync(join(home, "devices"));
    return JSON.parse(readFileSync(join(home, "devices", folder, "leftovers.json"), "utf8")).warmDriver.socket;
  };

  test("one driver stays, behind a socket that only this user can reach, and ends with the session", async () => {
    await using rig = await generationRig();
    await rig.start();
    await rig.add(open("Cart"), { action: "back" });
    const folder = dirname(socketOf(rig));
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    expect([count(rig, "started"), rig.device.events("install", "forward")]).toEqual([1, []]);
    await rig.do("archive");
    await until(() => !existsSync(folder));
    expect(rig.device.truth().driverRunning).toBe(false);
  });

  test.each([
    ["has ended", (rig) => rig.device.inject("driver-death")],
    ["hangs", (rig) => rig.device.inject("driver-hang")],
    ["lies in a folder that others can enter", (rig) => chmodSync(dirname(socketOf(rig)), 0o755)],
  ])("a driver that %s is replaced", async (_, spoil) => {
    await using rig = await generationRig();
    await rig.start();
    const folder = dirname(socketOf(rig));
    spoil(rig);
    await rig.add(open("Cart"));
    expect([rig.tapped(), count(rig, "started"), count(rig, "ended")]).toEqual([["open_cart"], 2, 1]);
    await until(() => !existsSync(folder));
  });

  test("a command that is killed takes the driver with it", async () => {
    await using rig = await generationRig();
    await rig.start();
    const watches = count(rig, "watch");
    const { child } = rig.spawn(["generation", "observe", "--session", rig.id]);
    await until(() => count(rig, "watch") > watches);
    child.kill("SIGKILL");
    await until(() => !rig.device.truth().driverRunning);
    expect(count(rig, "started")).toBe(1);
  });
});
