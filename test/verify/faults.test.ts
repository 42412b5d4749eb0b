import { describe, expect, test } from "bun:test";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { answerOf, BASE_ENV } from "../support/cli.ts";
import { ADB_BACKENDS, ADD_TO_CART, click, id, logs, open, says, sees, shopRig, wait } from "../support/journeys.ts";
import { until } from "../support/virtual.ts";

const TOUR = [
  open("Options"),
  click(id("newsletter"), sees(id("newsletter"), { checked: true })),
  click(id("apply"), logs("ShopOptions", "applied")),
];
const FOREVER = [open("Cart"), wait(sees(id("never"), { timeoutMs: 60_000 }))];

describe.concurrent.each(ADB_BACKENDS)("on %s", (backend) => {
  test.each(
    [
      ["stale-dump:2", "null-root:1", "half-dump:3"],
      ["old-crash", "wrong-clock", "foreign-crash:2"],
      ["slow-nav", "late-redraw"],
      ["log-flood"],
      ["foreign-anr"],
    ].map((faults) => [faults]),
  )("a healthy app passes through %j, with each action done once", async (faults) => {
    await using rig = await shopRig({ backend, faults });
    const { verdict, report, file } = await rig.verify(TOUR);
    expect(verdict).toBe("passed");
    expect(rig.tapped().filter((name) => name !== "aerr_wait")).toEqual(["open_options", "newsletter", "apply"]);
    expect(report.notes.join()).toMatch(faults.includes("foreign-anr") ? /Dismissed .*launcher/ : /^$/);
    expect(file("logcat.txt").toString()).not.toContain("FATAL");
  });

  test.each([
    ["crash:3", /^1 APP_CRASHED: .*crashed: java\.lang/, /\tat /],
    ["native-crash:2", /^1 APP_CRASHED: .*signal/, /#00 pc/],
    ["process-death:3", /^1 APP_CRASHED: .*logged no crash/],
    ["restart:2", /^1 APP_CRASHED/],
    ["anr:2", /^1 APP_NOT_RESPONDING/],
    ["offline:2", /^3 DEVICE_UNAVAILABLE/],
    ["device-hang:2", /^3 DEVICE_UNAVAILABLE: .*did not answer in/],
    ["screen-off:2", /^3 DEVICE_UNAVAILABLE: .*(screen is off|locked)/],
    ["locked:2", /^3 DEVICE_UNAVAILABLE: .*locked/],
    ["dying-dumps:2", /^3 UI_(SNAPSHOT_FAILED|BACKEND_UNAVAILABLE)/],
  ])("%s has its verdict, and the report of the steps done", async (fault, expected, trace = /^/) => {
    await using rig = await shopRig({ backend, faults: [fault], config: { ui: { snapshotTimeoutMs: 4000 } } });
    const { verdict, failure, report } = await rig.verify(TOUR);
    expect(verdict).toMatch(expected);
    expect(failure.details?.stackTrace?.join("\n") ?? "").toMatch(trace);
    expect(report.steps[0].status).toBe("passed");
    expect(new Set(rig.tapped()).size).toBe(rig.tapped().length);
  });

  test.each([
    ["screen-off", /^3 DEVICE_UNAVAILABLE/],
    ["app-missing", /^3 APP_NOT_INSTALLED/],
    ["automation-held", /^3 UI_.*another tool holds UiAutomation/],
  ])("%s from the start touches nothing", async (fault, expected) => {
    await using rig = await shopRig({ backend, faults: [fault], config: { ui: { snapshotTimeoutMs: 2000 } } });
    expect((await rig.verify(TOUR)).verdict).toMatch(expected);
    expect(rig.tapped()).toEqual([]);
  });

  test.each(["SIGINT", "SIGTERM"])("%s gives one answer, and leaves nothing behind", async (signal) => {
    await using rig = await shopRig({ backend });
    const { child, done } = rig.start([{ action: "rotate", orientation: "landscape" }, ...FOREVER.slice(1)]);
    await until(() => rig.device.events("setting").length >= 2);
    const children =
      process.platform === "linux"
        ? readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g)
        : [];
    child.kill(signal);
    const answer = answerOf(await done);
    expect([answer.exitCode, answer.report.primaryFailure.code]).toEqual([4, "INTERRUPTED"]);
    expect(rig.device.truth()).toMatchObject({ automation: undefined, forwards: [] });
    expect((await rig.virtual.shell("settings get system user_rotation")).trim()).not.toBe("1");
    for (const pid of children) expect(() => process.kill(Number(pid), 0)).toThrow();
  });
});

describe.concurrent("the helper", () => {
  test("that dies is started again or ends the run, and no tap is repeated", async () => {
    await using rig = await shopRig({ backend: "resident", faults: ["helper-death:2"] });
    const { verdict, report } = await rig.verify(TOUR);
    expect(verdict).toMatch(/^(passed|3 UI_BACKEND_UNAVAILABLE)/);
    expect(report.environment.uiBackend.id).toBe("resident");
    expect(rig.tapped().filter((name) => name === "newsletter")).toHaveLength(1);
  });

  test("that will not install is exit 3 when it was named", async () => {
    await using rig = await shopRig({ backend: "resident", faults: ["helper-install-refused"] });
    expect((await rig.verify(TOUR)).verdict).toMatch(/^3 UI_BACKEND_UNAVAILABLE.*INSTALL_FAILED/);
  });

  test("ends after SIGKILL, and the next run clears the forward and the rotation", async () => {
    await using rig = await shopRig({ backend: "resident" });
    const { child, done } = rig.start([{ action: "rotate", orientation: "landscape" }, ...FOREVER.slice(1)]);
    await until(() => rig.device.events("setting").length >= 2);
    child.kill("SIGKILL");
    await done;
    await until(() => !rig.device.truth().helperRunning);
    expect(rig.device.truth().forwards).toHaveLength(1);
    const portrait = [open("Options"), wait(says("orientation", "Portrait"))];
    expect((await rig.verify(portrait, { args: ["--backend", "system-uiautomator"] })).verdict).toBe("passed");
    expect(rig.device.truth().forwards).toEqual([]);
  });
});

describe.concurrent("devices and hosts", () => {
  test("two runs aimed at one device take turns", async () => {
    await using rig = await shopRig();
    const runs = await Promise.all([rig.verify(TOUR), rig.verify([open("Inbox"), click(id("archive"))])]);
    expect(runs.map(({ verdict }) => verdict)).toEqual(["passed", "passed"]);
    expect(rig.tapped().join()).toMatch(/^(open_options,newsletter,apply,?|open_inbox,archive,?){2}$/);
  });

  test("of several devices only the named one is touched, and none if none is named", async () => {
    await using rig = await shopRig({ devices: [{ serial: "farm.test:5561" }, { serial: "farm.test:5563" }] });
    expect((await rig.verify(ADD_TO_CART)).verdict).toMatch(/^3 DEVICE_UNAVAILABLE.*farm.test:5561.*farm.test:5563/);
    expect((await rig.verify(ADD_TO_CART, { args: ["--device", "farm.test:5563"] })).verdict).toBe("passed");
    expect((await rig.verify([open("Cart")], { env: { ANDROID_SERIAL: "farm.test:5563" } })).verdict).toBe("passed");
    expect(rig.virtual.devices[0].events("service")).toEqual([]);
  });

  test.each([
    ["adb-hang", /^3 DEVICE_UNAVAILABLE: `adb devices` did not answer in 10 s/],
    ["unauthorized", /^3 DEVICE_UNAVAILABLE.*unauthorized/],
  ])("%s", async (fault, expected) => {
    await using rig = await shopRig({ faults: [fault] });
    expect((await rig.verify(TOUR)).verdict).toMatch(expected);
  });

  test("no adb and no Appium are exit 3", async () => {
    await using rig = await shopRig({ backend: "appium-uiautomator2", appium: true });
    expect(
      (await rig.verify(TOUR, { env: { TAPHOUND_ADB: "", PATH: "", HOME: rig.project.path, LOCALAPPDATA: "" } }))
        .verdict,
    ).toStartWith("3 ENVIRONMENT_MISSING_TOOL");
    const config = {
      version: 1,
      run: { packageName: "com.example.shop" },
      ui: { backend: "appium-uiautomator2", appiumUrl: `${rig.virtual.appium.url}/wrong` },
    };
    const { verdict } = await rig.verify(TOUR, { args: ["--config", rig.project.write("other.json", config)] });
    expect(verdict).toMatch(/^3 UI_BACKEND_UNAVAILABLE.*unknown command/);
  });

  test.skipIf(process.platform === "win32")(
    "an annotatedLabel fallback goes through the android command, or says that it is missing",
    async () => {
      await using rig = await shopRig();
      const { report } = await rig.verify([open("Cart")]);
      const [{ x, y }] = report.steps[0].touch.points;
      const step = { ...open("Cart"), locator: id("renamed"), fallback: { type: "annotatedLabel", label: "#7" } };
      expect((await rig.verify([step])).verdict).toMatch(/^3 ENVIRONMENT_MISSING_TOOL.*`android`/);
      const script = `#!/bin/sh\nif [ $2 = capture ]; then echo png$TAPHOUND_VAR_PIN > "\${4#--output=}"; elif [ "$4" = "--string=#7" ]; then echo ${x} ${y}; fi\n`;
      chmodSync(rig.project.write("bin/android", script), 0o755);
      const fallen = await rig.verify([step], {
        env: { PATH: join(rig.project.path, "bin") + delimiter + BASE_ENV.PATH, TAPHOUND_VAR_PIN: "4711" },
      });
      expect([fallen.verdict, fallen.report.fallbackUsed]).toEqual(["passed", true]);
      expect(fallen.file(fallen.report.steps[0].locator.annotatedScreenshotPath).toString()).toBe("png\n");
    },
  );
});
