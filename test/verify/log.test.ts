import { describe, expect, test } from "bun:test";
import { taphoundJson } from "../support/cli.ts";
import { ADD_TO_CART, click, id, logs, open, sees, shopRig, wait } from "../support/journeys.ts";
import { SHOP } from "../support/virtual.ts";

const NO_LOG_READ = ADD_TO_CART.map((step) => (step.expect?.type === "logcat" ? { ...step, expect: undefined } : step));

describe.concurrent.each(["logging-off", "logs-restricted"])("with %s", (fault) => {
  test("a Journey that reads no log passes, with a note, and nothing is switched on", async () => {
    await using rig = await shopRig({ phone: true, faults: [fault] });
    const { verdict, report } = await rig.verify([...NO_LOG_READ, { action: "relaunch" }]);
    expect(verdict).toBe("passed");
    expect(report.notes).toEqual([expect.stringMatching(/Logging is off|does not deliver/)]);
    expect(rig.device.events("setting", "unknown")).toEqual([]);
  });

  test.each([
    ["a line", {}],
    ["the absence of a line", { absent: true }],
  ])("a step that expects %s is exit 3 with the fix, before it acts", async (_, more) => {
    await using rig = await shopRig({ faults: [fault] });
    const { verdict, failure } = await rig.verify([click(id("open_search"), logs("ShopSearch", "results", more))]);
    expect(verdict).toStartWith("3 COLLECTION_FAILED");
    expect(failure.hint).toContain("Logger buffer sizes");
    expect(rig.tapped()).toEqual([]);
  });

  test.each([
    ["crash:1", "APP_CRASHED"],
    ["native-crash:1", "APP_CRASHED"],
    ["anr:1", "APP_NOT_RESPONDING"],
  ])("%s is still caught", async (harm, code) => {
    await using rig = await shopRig({ faults: [fault, harm] });
    expect((await rig.verify([open("Search")])).verdict).toStartWith(`1 ${code}`);
  });
});

describe.concurrent("with no log, a crash at the last moment is caught", () => {
  const endingWith = async (harm) => {
    await using rig = await shopRig({ faults: ["logging-off"] });
    const { device } = rig;
    device.onEvent = ({ kind }) => kind === "screenshot" && harm(device, device.activities.processes.get(SHOP));
    return (await rig.verify([open("Search")])).verdict;
  };

  test("while a crash reporter keeps the process alive", async () => {
    const verdict = await endingWith((device) => device.timing.after(2_500, () => device.activities.kill(SHOP)));
    expect(verdict).toStartWith("1 APP_CRASHED");
  });

  test("while Android keeps it alive", async () => {
    const verdict = await endingWith((_, process) => Object.assign(process, { error: "crash" }));
    expect(verdict).toBe(`1 APP_CRASHED: Android says that ${SHOP} has stopped.`);
  });
});

describe.concurrent("a logcat that ends", () => {
  test("is started again, and no line is lost or counted twice", async () => {
    await using rig = await shopRig({ faults: ["logcat-ends:1", "logcat-ends:3"] });
    const { verdict, file, report } = await rig.verify(ADD_TO_CART);
    expect(verdict).toBe("passed");
    expect(report.notes ?? []).toEqual([]);
    const own = file("logcat.txt")
      .toString()
      .match(/Shop\w+ *: \w+/g);
    expect(own).toEqual(["ShopApp : started", "ShopHome: home", "ShopSearch: results", "ShopCart: added"]);
  });

  test("does not hide a crash that was logged meanwhile", async () => {
    await using rig = await shopRig({ faults: ["logcat-ends:1", "crash:1"] });
    expect((await rig.verify([open("Search")])).verdict).toContain("price is missing");
  });

  test("is a note if lines were lost meanwhile, and the Journey reads none", async () => {
    await using rig = await shopRig({ faults: ["logcat-ends:1"] });
    const { device } = rig;
    device.onEvent = ({ name }) => name === "logcat-ends" && device.log.clear(["main", "system"]);
    const { verdict, report } = await rig.verify([open("Search")]);
    expect([verdict, ...report.notes]).toEqual(["passed", expect.stringContaining("may lack some lines")]);
  });

  test("proves no absence if lines were lost meanwhile", async () => {
    await using rig = await shopRig({ faults: ["logcat-ends:1"] });
    const { device } = rig;
    device.onEvent = ({ name }) => name === "logcat-ends" && device.log.clear(["main", "system"]);
    const { verdict } = await rig.verify([click(id("open_search"), logs("ShopSearch", "failed", { absent: true }))]);
    expect(verdict).toBe("3 COLLECTION_FAILED: The device dropped log lines during this step.");
  });
});

test.concurrent("observe asks only for the end of the log, and still finds the app's lines", async () => {
  await using rig = await shopRig();
  await rig.verify([wait(sees(id("home_title")))]);
  const { report } = await taphoundJson(["observe", "--logcat-lines", "20"], {
    cwd: rig.project.path,
    env: rig.virtual.env,
  });
  expect(report.logcat.join("\n")).toContain("home shown");
  const dumps = rig.device.events("command").filter(({ argv }) => argv[0] === "logcat" && !argv.includes("-T"));
  expect(dumps.map(({ argv }) => argv.includes("-t"))).toEqual([true]);
});
