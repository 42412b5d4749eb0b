import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { click, id, says, sees, shopRig, type, wait } from "../support/journeys.ts";

const QUICKLY = { timeoutMs: 700 };
const status = (text) => ({ ...says("delivery_status", text), timeoutMs: 1500 });
const toast = (text, more = {}) => ({ type: "toast", text, timeoutMs: 2000, ...more });
const orToast = (text, more = {}) => sees({ text }, { orToast: true, ...more });
const save = (expectation) => click(id("delivery_save"), expectation);
const onDelivery = (steps, query = "") => ({
  launch: { url: `shop://delivery${query}` },
  steps: [wait(sees(id("delivery_status"))), ...steps],
});
const verdictOf = async (rig, ...steps) => (await rig.verify(onDelivery(steps))).verdict;

const TERMS = { ...click({ text: "I accept the terms" }, status("Terms")), at: { x: 0.9, y: 0.5 } };
const PLACE = { ...click({ text: "Choose a place" }, status("Choosing")), force: true };

test.concurrent.each(["driver", "system-uiautomator"])(
  "points and force reach what they name, on %s",
  async (backend) => {
    await using rig = await shopRig({ backend });
    const verdict = await verdictOf(
      rig,
      click({ text: "I accept the terms" }, status("Accepted")),
      TERMS,
      PLACE,
      { action: "click", at: { x: 0.5, y: 0.4 }, expect: status("Map") },
      { action: "longClick", locator: id("delivery_map"), at: { x: 0, y: 1 }, expect: status("Pin") },
      { action: "rotate", orientation: "landscape" },
      TERMS,
    );
    expect(verdict).toBe("passed");
    expect(rig.device.events("tap")[3]).toMatchObject({ x: 540, y: 960 });
    expect(rig.device.events("longPress")).toMatchObject([{ x: 24, id: "delivery_map" }]);
  },
);

test.concurrent("a point and a forced click fail on an app that ignores them, and no click is forced unasked", async () => {
  await using rig = await shopRig({ config: { idle: { timeoutMs: 1500 } } });
  expect(await verdictOf(rig, { ...PLACE, force: undefined })).toMatch(/^1 ACTION_FAILED.*found, but disabled/);
  rig.device.bugs.add("dead-gestures");
  expect(await verdictOf(rig, TERMS)).toMatch(/^1 EXPECT_ELEMENT_FAILED/);
  expect(await verdictOf(rig, PLACE)).toMatch(/^1 EXPECT_ELEMENT_FAILED/);
});

// Not concurrent: the devices of other tests would share this thread, and could hold the two taps apart.
test("a double click reaches a point", async () => {
  await using rig = await shopRig();
  expect(await verdictOf(rig, { action: "doubleClick", at: { x: 0.2, y: 0.4 }, expect: status("Zoomed") })).toBe(
    "passed",
  );
});

test.concurrent("a toast counts from the last action, or from the launch", async () => {
  await using rig = await shopRig();
  const steps = [
    wait(toast("Hello")),
    save([toast("Saved"), toast("fail", { match: "contains", absent: true, timeoutMs: 300 })]),
    wait([toast("s.*D", { match: "regex", ignoreCase: true }), orToast("Saved"), orToast("Saving")]),
    click(id("delivery_map"), [status("Map"), orToast("Saved", { absent: true })]),
    wait(toast("Saved", QUICKLY)),
  ];
  const { verdict, failure } = await rig.verify(onDelivery(steps, "?toast=Hello"));
  expect(verdict).toMatch(/^1 EXPECT_TOAST_FAILED.*since the last action the app has shown no toast/);
  expect(failure.stepIndex).toBe(5);
});

test.concurrent("the wrong toast fails, and so does a forbidden one that comes after the step's proof", async () => {
  await using rig = await shopRig({ bugs: ["wrong-toast"] });
  expect(await verdictOf(rig, save(toast("Saved", QUICKLY)))).toMatch(
    /^1 EXPECT_TOAST_FAILED.*the toast "Save failed"/,
  );
  expect(await verdictOf(rig, save(orToast("Saved", QUICKLY)))).toMatch(/^1 EXPECT_ELEMENT_FAILED/);
  expect(await verdictOf(rig, save(toast("Save failed", { absent: true })))).toMatch(/^1 EXPECT_TOAST_FAILED/);
  expect(await verdictOf(rig, save([status("Saving"), orToast("Save failed", { absent: true })]))).toMatch(
    /^1 EXPECT_ELEMENT_FAILED.*the app showed the toast "Save failed"/,
  );
});

test.concurrent("an element expectation says that its words came as a toast, without the secret in it", async () => {
  await using rig = await shopRig();
  // The secret lies across the place where a long text is cut short.
  const [secret, padding] = ["hunter2-hunter3-hunter4", "x".repeat(182)];
  const journey = onDelivery([
    type("delivery_note", `${padding}\${NOTE}`),
    save(sees({ text: "Saved", match: "startsWith" }, QUICKLY)),
  ]);
  const { verdict, output, report } = await rig.verify(
    { ...journey, variables: { NOTE: { secret: true } } },
    { env: { TAPHOUND_VAR_NOTE: secret } },
  );
  expect(verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED.*those words came as the toast "Saved xxx/);
  expect(rig.device.events("toast")[0].text).toEndWith(secret);
  const files = readdirSync(report.artifacts.directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  expect([output, ...files].join()).not.toContain("hunter2");
});

test.concurrent("a backend that cannot hear toasts gives no verdict that rests on one", async () => {
  await using rig = await shopRig({ backend: "resident" });
  const deaf = /^3 UI_BACKEND_UNAVAILABLE.*cannot hear toasts/;
  expect(await verdictOf(rig, save(toast("Saved")))).toMatch(deaf);
  expect(await verdictOf(rig, save(orToast("Saved", { absent: true })))).toMatch(deaf);
  expect(rig.tapped()).toEqual([]);
  expect(await verdictOf(rig, click(id("delivery_map"), orToast("Map")), save(orToast("Saved", QUICKLY)))).toMatch(
    deaf,
  );
  expect(rig.tapped()).toEqual(["delivery_map", "delivery_save"]);
});

test.concurrent("a toast that came while the driver was down is not held against the app", async () => {
  await using rig = await shopRig();
  rig.device.onEvent = ({ kind, text }) => kind === "toast" && text === "Saved" && rig.device.inject("driver-death");
  expect(await verdictOf(rig, save(toast("Saved")))).toMatch(/^3 UI_BACKEND_UNAVAILABLE.*may have missed a toast/);
});

test.concurrent("a count may be a range", async () => {
  await using rig = await shopRig();
  const buttons = (count) => wait(sees({ className: "Button" }, { count, ...QUICKLY }));
  const within = [{ min: 3 }, { max: 3 }, { min: 1, max: 4 }].map(buttons);
  expect(await verdictOf(rig, ...within, buttons({ min: 4 }))).toMatch(/^1 .*count at least 4: there are 3 elements/);
  expect(await verdictOf(rig, buttons({ max: 2 }))).toMatch(/^1 .*count at most 2: there are 3 elements/);
});

const pinch = (scale, locator) => ({ action: "pinch", locator, scale, expect: status(`Zoom ${scale.toFixed(1)}`) });

test.concurrent.each(["driver", "resident"])(
  "a pinch zooms in and out on %s, unless the app ignores it",
  async (backend) => {
    await using rig = await shopRig({ backend });
    expect(await verdictOf(rig, pinch(0.5, id("delivery_map")), pinch(8))).toBe("passed");
    rig.device.bugs.add("dead-gestures");
    expect(await verdictOf(rig, pinch(2, id("delivery_map")))).toMatch(/^1 EXPECT_ELEMENT_FAILED/);
  },
);

test.concurrent("a backend with one finger sends nothing for a pinch", async () => {
  await using rig = await shopRig({ backend: "system-uiautomator" });
  expect(await verdictOf(rig, pinch(2))).toMatch(/^3 INPUT_UNAVAILABLE.*cannot pinch/);
  expect(rig.device.events("tap", "swipe", "pinch")).toEqual([]);
});
