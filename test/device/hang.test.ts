import { expect, test } from "bun:test";
import { click, id, open, says, shopRig } from "../support/journeys.ts";

const config = { ui: { snapshotTimeoutMs: 2000 } };

/** The second touch is the last. What it expects never shows, so the run is still reading when the fault strikes. */
const STEPS = [open("Options"), click(id("newsletter"), says("orientation", "Saved"))];

test.concurrent.each([
  ["driver", 34],
  ["resident", 34],
  ["system-uiautomator", 26],
  ["appium-uiautomator2", 36],
])("on %s, API %d, an app that hangs with no input waiting is blamed", async (backend, api) => {
  await using rig = await shopRig({ backend, api, config, appium: true, faults: ["hang:2"] });
  const { verdict, file } = await rig.verify(STEPS);
  expect(verdict).toMatch(/^1 APP_NOT_RESPONDING: com.example.shop hangs: /);
  expect(file("logcat.txt").toString()).not.toContain("ANR in");
  expect(rig.device.events("unknown")).toEqual([]);
});

test.concurrent("reads that fail beside an app that answers are exit 3, with a hang named as a possible cause", async () => {
  await using rig = await shopRig({ backend: "system-uiautomator", config, faults: ["dying-dumps:2"] });
  const { verdict, failure } = await rig.verify(STEPS);
  expect(verdict).toStartWith("3 UI_SNAPSHOT_FAILED");
  expect(failure.hint).toContain("A hung app is a possible cause");
});

test.concurrent("the next input to a hung app brings Android's own ANR", async () => {
  await using rig = await shopRig({ faults: ["hang"] });
  await rig.virtual.shell("am start -W -n com.example.shop/.SplashActivity; input tap 1 1; sleep 0.2");
  expect(await rig.virtual.shell("logcat -d")).not.toContain("ANR in");
  expect(await rig.virtual.shell("input tap 1 1; logcat -d")).toContain("ANR in com.example.shop");
});
