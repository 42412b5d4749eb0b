import { describe, expect, test } from "bun:test";
import { activity, click, id, open, PATIENCE_MS, says, sees, shopRig, wait } from "../support/journeys.ts";
import { SHOP } from "../support/virtual.ts";

const AT_HOME = [wait(sees(id("home_title")))];
const running = (run) => ({ run: { packageName: SHOP, ...run }, idle: { timeoutMs: PATIENCE_MS } });
const launches = ({ device }) => device.events("launch");

describe.concurrent("a slow first frame", () => {
  test("passes after more than 30 s, with the default config", async () => {
    await using rig = await shopRig({ profile: "emulator", faults: ["slow-first-frame"], config: { idle: {} } });
    expect((await rig.verify([open("Search")])).verdict).toBe("passed");
    expect(launches(rig)).toHaveLength(1);
  });

  test.each([26, 34])("is awaited on API %d, though `am start` gives up on a busy main thread", async (api) => {
    await using rig = await shopRig({ api, faults: ["busy-start"], config: { ui: { snapshotTimeoutMs: 500 } } });
    expect((await rig.verify([open("Search")])).verdict).toBe("passed");
  });

  test("that never comes is the app's failure, with a screenshot, and the device stays usable", async () => {
    await using rig = await shopRig({ faults: ["no-first-frame"], config: running({ launchTimeoutMs: 3_000 }) });
    const { verdict, file } = await rig.verify(AT_HOME);
    expect(verdict).toBe(`1 APP_LAUNCH_FAILED: ${SHOP} was started, but drew no first frame in 3 s.`);
    expect(file("screenshot.png").length).toBeGreaterThan(0);
    expect(launches(rig)).toHaveLength(1);
    rig.device.heal("no-first-frame");
    expect((await rig.verify(AT_HOME)).verdict).toBe("passed");
  });

  test("of a link is awaited, and the link is sent once", async () => {
    await using rig = await shopRig();
    const { timing } = rig.device;
    const latency = timing.latency.bind(timing);
    timing.latency = (name) => (name === "warmLaunch" ? 7_000 : latency(name));
    const link = { action: "openLink", url: "shop://cart", expect: sees(id("cart_title")) };
    expect((await rig.verify([...AT_HOME, link])).verdict).toBe("passed");
    expect(launches(rig).filter(({ url }) => url)).toHaveLength(1);
  });

  test("does not hide a crash before it", async () => {
    await using rig = await shopRig({ faults: ["no-first-frame"] });
    rig.device.onEvent = ({ kind }) => kind === "launch" && rig.device.inject("crash");
    expect((await rig.verify(AT_HOME)).verdict).toStartWith("1 APP_CRASHED");
    expect(launches(rig)).toHaveLength(1);
  });
});

describe.concurrent("API 34 kills the processes of a removed task", () => {
  test("so clearState waits until the stopped app has left its task", async () => {
    await using rig = await shopRig({ api: 34, profile: "emulator", faults: ["slow-process-start"] });
    const { verdict } = await rig.verify([...AT_HOME, { action: "relaunch", clearState: true }, open("Search")]);
    expect(verdict).toBe("passed");
    expect(rig.device.events("lostStart")).toEqual([]);
  });

  test("and a start that is lost all the same is made once more, with a note", async () => {
    await using rig = await shopRig({
      api: 34,
      faults: ["lost-start", "logging-off"],
      config: running({ launchTimeoutMs: 5_000 }),
    });
    const { verdict, report } = await rig.verify([open("Search")]);
    expect(verdict).toBe("passed");
    expect(report.notes).toContainEqual(expect.stringContaining("started once more"));
    expect(launches(rig)).toHaveLength(2);
  });

  test("but an app that ends itself as it starts gets no second try", async () => {
    await using rig = await shopRig({ api: 34, faults: ["slow-first-frame"] });
    rig.device.onEvent = ({ kind }) => kind === "launch" && rig.device.inject("process-death");
    expect((await rig.verify(AT_HOME)).verdict).toBe(`1 APP_LAUNCH_FAILED: ${SHOP} was started, but is not running.`);
    expect(launches(rig)).toHaveLength(1);
  });
});

describe.concurrent("what is started", () => {
  const MAIN = "android.intent.action.MAIN";

  test("is the app's own launcher entry, and not a debug library's", async () => {
    await using rig = await shopRig({ faults: ["debug-launcher"], config: running({}) });
    expect((await rig.verify(AT_HOME)).verdict).toBe("passed");
  });

  test("gets the launcher's intent even when the config names it", async () => {
    await using rig = await shopRig();
    await rig.verify(AT_HOME);
    expect(launches(rig)).toMatchObject([{ activity: activity("Splash"), action: MAIN }]);
  });

  test.each([
    [26, undefined],
    [29, undefined],
    [33, ".Icon"],
    [36, ".SplashActivity"],
  ])("may be an alias, and either name holds for its Activity (API %d, run.activity %p)", async (api, name) => {
    await using rig = await shopRig({ api, faults: ["launcher-alias"], config: running({ activity: name }) });
    const [alias, home] = [`${SHOP}.Start`, activity("Home")];
    const { verdict } = await rig.verify([
      { ...wait({ type: "activity", value: home, timeoutMs: PATIENCE_MS }), activity: { before: home, after: alias } },
      { ...open("Search"), activity: { before: alias } },
      { action: "back", activity: { after: home } },
    ]);
    expect(verdict).toBe("passed");
    expect(launches(rig)).toMatchObject([{ activity: activity("Splash"), action: MAIN }]);
  });

  test("an alias does not stand for any other Activity", async () => {
    await using rig = await shopRig({ faults: ["launcher-alias"] });
    const { verdict } = await rig.verify([...AT_HOME, { ...wait(), activity: { before: activity("Splash") } }]);
    expect(verdict).toStartWith("1 ACTIVITY_BEFORE_MISMATCH");
  });

  test("an Activity that cannot be started fails with the ones that can", async () => {
    await using rig = await shopRig({ config: running({ activity: ".HomeActivity" }) });
    const { failure } = await rig.verify(AT_HOME);
    expect(failure).toMatchObject({ code: "APP_LAUNCH_FAILED", hint: expect.stringContaining(activity("Splash")) });
  });

  test("an app that only another user has is not installed", async () => {
    await using rig = await shopRig({ faults: ["other-user-only"] });
    const { verdict, failure } = await rig.verify(AT_HOME);
    expect(verdict).toBe(`3 APP_NOT_INSTALLED: ${SHOP} is installed for user 10, but not for user 0, who is in front.`);
    expect(failure.hint).toContain(`install-existing --user 0 ${SHOP}`);
  });
});

describe.concurrent("a vendor that forbids `pm grant`", () => {
  const LOCATION = "android.permission.ACCESS_FINE_LOCATION";
  const journey = {
    launch: { permissions: { [LOCATION]: "allow" } },
    steps: [open("Profile"), click(id("use_location"), says("profile_status", "Location allowed"))],
  };

  test("is exit 3, with Android's words", async () => {
    await using rig = await shopRig({ faults: ["vendor-restricted"] });
    const { verdict, failure } = await rig.verify(journey);
    expect(verdict).toMatch(/^3 DEVICE_UNAVAILABLE: .*ACCESS_FINE_LOCATION.*Neither user 2000/);
    expect(failure.hint).toContain("USB debugging (Security settings)");
  });

  test("does no harm if the app has the permission already", async () => {
    await using rig = await shopRig({ faults: ["vendor-restricted"] });
    rig.device.packages.installed.get(SHOP).granted.add(LOCATION);
    const { verdict, report } = await rig.verify({ ...journey, steps: AT_HOME });
    expect(verdict).toBe("passed");
    expect(report.notes ?? []).toEqual([]);
  });
});

test.concurrent("an install of the helper that waits for a person is the backend's failure, and not the device's", async () => {
  await using rig = await shopRig({ backend: "resident", faults: ["helper-install-prompt"] });
  expect((await rig.verify(AT_HOME)).verdict).toMatch(/^3 UI_BACKEND_UNAVAILABLE: .*may be asking/);
});

test.concurrent.each([30, 36])("a foldable's screenshot is of the display that is on (API %d)", async (api) => {
  const shotOf = async (faults) => {
    await using rig = await shopRig({ backend: "system-uiautomator", api, faults });
    return (await rig.verify(AT_HOME)).file("screenshot.png");
  };
  const [foldable, plain] = await Promise.all([shotOf(["two-displays"]), shotOf([])]);
  expect(foldable.equals(plain)).toBe(true);
});
