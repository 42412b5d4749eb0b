import { describe, expect, test } from "bun:test";
import { taphoundJson } from "../support/cli.ts";
import { ADB_BACKENDS, activity, click, id, open, says, sees, shopRig, wait } from "../support/journeys.ts";

const TICK = click(id("newsletter"));
const APPLY = click(id("apply"));
const TICKED = sees(id("newsletter"), { checked: true });
const NO_THANKS = click({ text: "No thanks" });
const misses = (locator) => sees(locator, { absent: true, timeoutMs: 1500 });
const group = (when, ...steps) => ({ action: "group", when, steps });

const SHOW_TIP = [open("Options"), { action: "longClick", locator: id("tab_privacy") }];
const TIP = { text: "Privacy options" };
const COVERED = /^3 SCREEN_COVERED/;

describe.concurrent.each([...ADB_BACKENDS, "driver", "appium-uiautomator2"])("on %s", (backend) => {
  const rigWith = (faults, more = {}) => shopRig({ backend, appium: true, faults, ...more });

  test.each([
    ["a click", [click({ text: "No thanks" }, TICKED)], ["autofill_save_no"]],
    ["Back", [wait(sees({ text: "Save password?" })), { action: "back", expect: TICKED }], []],
    ["a group", [group({ locator: id("autofill_save_no") }, NO_THANKS)], ["autofill_save_no"]],
  ])("%s answers autofill's dialog", async (_, answer, taps) => {
    await using rig = await rigWith(["save-password:2"]);
    expect((await rig.verify([open("Options"), TICK, ...answer, APPLY])).verdict).toBe("passed");
    expect(rig.tapped()).toEqual(["open_options", "newsletter", ...taps, "apply"]);
  });

  test.each([
    ["a click", [APPLY]],
    ["a scroll", [{ action: "scrollTo", locator: id("apply"), optional: true }]],
    ["an absence of what lies under it", [wait(misses(id("newsletter")))]],
    ["an absence of what may have come under it", [wait(misses({ text: "Applied" }))]],
    ["a `when` about what lies under it", [group({ locator: id("apply") }, APPLY)]],
    ["a `when` that something is absent", [group({ locator: { text: "Applied" }, absent: true }, wait())]],
    ["a Back that was meant for the app", [wait(), { action: "back", activity: { after: activity("Home") } }]],
  ])("a dialog that nobody answers is no verdict on the app, for %s", async (_, steps) => {
    await using rig = await rigWith(["save-password:2"]);
    const { verdict } = await rig.verify([open("Options"), TICK, ...steps]);
    expect(verdict).toMatch(/^3 SCREEN_COVERED: .*"Save password\?"/);
    expect(rig.tapped()).toEqual(["open_options", "newsletter"]);
    expect(rig.device.events("swipe")).toEqual([]);
  });

  test.each([
    ["old-target-warning", 28],
    ["page-size-warning", 36],
  ])("the %s is dismissed with a note, and not for good", async (fault, api) => {
    await using rig = await rigWith([fault], { api });
    const { verdict, report } = await rig.verify([open("Options"), click(id("newsletter"), TICKED)]);
    expect(verdict).toBe("passed");
    expect(report.notes).toEqual([expect.stringMatching(/^Dismissed Android's warning.*(older version|16 KB)/)]);
    expect(rig.tapped()).toEqual(["open_options", "newsletter"]);
    expect(rig.device.systemWindows.warningHidden).toBe(false);
  });

  test("a warning that comes with each Activity does not excuse the app", async () => {
    await using rig = await rigWith(["page-size-warning"]);
    const { verdict } = await rig.verify([{ ...open("Options"), expect: says("orientation", "Round") }]);
    expect(verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
  });

  test.each([28, 34])("on API %d, a tap waits until a heads-up notification has gone", async (api) => {
    await using rig = await rigWith(["heads-up"], { api, config: { idle: {} } });
    const steps = [open("Options"), click(id("tab_privacy"), sees(id("tab_privacy"), { selected: true }))];
    expect((await rig.verify(steps)).verdict).toBe("passed");
    expect(rig.tapped()).toEqual(["open_options", "tab_privacy"]);
  });

  test("what lies under a notification is not absent, and one that stays is not the app's fault", async () => {
    await using rig = await rigWith(["incoming-call"]);
    expect((await rig.verify([open("Options"), wait(misses(id("tab_privacy")))])).verdict).not.toBe("passed");
    await using other = await rigWith(["incoming-call"]);
    expect((await other.verify([open("Options"), click(id("tab_privacy"))])).verdict).toMatch(COVERED);
  });

  test.each([
    [28, []],
    [34, []],
    [36, ["second-display"]],
  ])("on API %d with %j, another app's ANR dialog is dismissed, whatever had focus before", async (api, faults) => {
    await using rig = await rigWith(["foreign-anr", ...faults], { api });
    const { verdict, report } = await rig.verify([open("Options"), click(id("newsletter"), TICKED)]);
    expect([verdict, report.notes]).toEqual(["passed", [expect.stringContaining("launcher")]]);
  });

  test.each([
    ["vendor-prompt", "permission_allow_button"],
    ["one-time-prompt", "permission_allow_one_time_button"],
  ])("a %s is part of using the app", async (fault, button) => {
    await using rig = await rigWith([fault]);
    const allow = click(id(button), says("profile_status", "Location allowed"));
    expect((await rig.verify([open("Profile"), click(id("use_location")), allow])).verdict).toBe("passed");
  });
});

describe.concurrent("a popup that takes no focus", () => {
  test.each(ADB_BACKENDS)("is read on %s, with the page under it", async (backend) => {
    await using rig = await shopRig({ backend });
    const steps = [...SHOW_TIP, wait(sees(TIP, { count: 1 })), TICK, click(TIP, misses(TIP))];
    expect((await rig.verify(steps)).verdict).toBe("passed");
    expect(rig.tapped()).toEqual(["open_options", "newsletter", "tab_tip"]);
    expect((await rig.verify([...SHOW_TIP, wait(misses(TIP))])).verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
  });

  describe.each([
    ["system-uiautomator", 29],
    ["appium-uiautomator2", 34],
  ])("cannot be read on %s, API %d", (backend, api) => {
    test.each([
      ["a click", click(TIP)],
      ["an absence", wait(misses(TIP))],
      ["a count", wait(sees({ text: "Privacy", match: "startsWith" }, { count: 1, timeoutMs: 1500 }))],
      ["a `when`", group({ locator: TIP }, click(TIP))],
      ["a `when` that it is absent", group({ locator: TIP, absent: true }, TICK)],
    ])("so %s is exit 3", async (_, step) => {
      await using rig = await shopRig({ backend, api, appium: true });
      expect((await rig.verify([...SHOW_TIP, step])).verdict).toMatch(/^3 SCREEN_COVERED: .*popup/);
      expect(rig.tapped()).toEqual(["open_options"]);
    });
  });
});

test.concurrent("`observe` shows a system dialog, and leaves it there", async () => {
  await using rig = await shopRig({ backend: "system-uiautomator", faults: ["page-size-warning"] });
  await rig.virtual.shell("am start -W -n com.example.shop/.SplashActivity");
  const { report } = await taphoundJson(["observe", "--outline"], { cwd: rig.project.path, env: rig.virtual.env });
  expect(report).toMatchObject({ systemDialog: true, foreground: { packageName: "com.example.shop" } });
  expect(report.outline.join("\n")).toContain("16 KB");
  expect(rig.device.systemWindows.dialog).toBeDefined();
});
