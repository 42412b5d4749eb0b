import { describe, expect, test } from "bun:test";
import { KEYBOARD, node, screenFrom, screenWith, window } from "../../../test/support/screens.ts";
import { DUMP, firstAnswer, IDLE, on, page, row, SLOW, timelines } from "../../../test/support/scripts.ts";
import { focusedFieldIn } from "../actions/text/field.ts";
import { waitFor } from "../step/wait.ts";
import { showsLeftWindow } from "./change.ts";
import { foregroundProblem } from "./foreground-check.ts";
import { NotYet } from "./not-yet.ts";
import { backClosesKeyboard, readyForBack, readyForKey, targetIn } from "./ready.ts";
import { isSettled } from "./settle.ts";
import { touchDoubt } from "./touch-doubt.ts";

const OSLO = { text: "Oslo" };
const button = (text, more = {}) => ({ text, clickable: true, ...more });
const field = (more = {}) => ({ class: "android.widget.EditText", focused: true, ...more });
const sliding = (at) => screenWith(node({ text: "Oslo", at: [0, at % 500, 1000, (at % 500) + 100] }));
const keyboardAt = (top) => window(2, false, { package: "ime", at: [0, top, 1000, 2000] });
const app = (...children) => window(1, true, {}, ...children);

/** Runs the real wait on a script, and says when it was content or why it failed. */
async function waited(script, rule, { timeoutMs = 15_000, ...options } = {}) {
  let at;
  const follow = async function* () {
    for (const seen of timelines(script, options)) {
      at = seen.latest.readFrom;
      yield seen;
    }
  };
  return waitFor({ follow }, timeoutMs, rule).then(
    () => `ready at ${at}`,
    ({ code, message }) => `${code} at ${at}: ${message.slice(message.indexOf(": ") + 2)}`,
  );
}

describe("a row of a list", () => {
  const list = (top, { ends = false, left = 0 } = {}) =>
    screenWith(
      node(
        { scrollable: true, "can-scroll-forward": !ends, "can-scroll-backward": true, at: [left, 0, 1000, 2000] },
        node({ ...button("Oslo"), at: [left, top, 1000, top + 100] }),
      ),
    );
  test.each([
    ["is ready after two frames", { 0: list(0) }, false, "ready at 40"],
    ["that has glided waits out the glide's slow end", { 0: list(9), 20: list(0) }, false, "ready at 120"],
    ["that slid in with its list has not glided", { 0: list(0, { left: 9 }), 20: list(0) }, false, "ready at 60"],
    ["needs no more after a swipe", { 0: list(0) }, true, "ready at 40"],
    ["waits for the stretch after a swipe to the list's end", { 0: list(0, { ends: true }) }, true, "ready at 460"],
  ])("%s", async (_, script, afterStroke, result) => {
    expect(await waited(script, (seen) => targetIn({ ...seen, afterStroke }, OSLO))).toBe(result);
  });
});

describe("a target", () => {
  test.each([
    ["is ready after two frames at the same place", { 0: page("Oslo") }, "ready at 40"],
    ["gets 15 s to come", { 0: page("Bergen") }, "LOCATOR_NOT_FOUND at 15020: no element matches."],
    ["that came in time gets its second look", { 0: page("Bergen"), 15020: page("Oslo") }, "ready at 15060"],
    [
      "gets it even if reads failed until long after",
      { 0: page("Oslo"), 20: null, 20000: page("Oslo") },
      "ready at 20040",
    ],
    ["must be the only match", { 0: page("Oslo", "Oslo") }, "LOCATOR_AMBIGUOUS at 15020: 2 elements match."],
    [
      "must be enabled",
      { 0: page(button("Oslo", { enabled: false })) },
      "ACTION_FAILED at 15020: found, but disabled.",
    ],
    [
      "and so must its row",
      { 0: screenWith(node({ clickable: true, enabled: false }, row(0, OSLO))) },
      "ACTION_FAILED at 15020: found, but disabled.",
    ],
    [
      "must be on the screen",
      { 0: screenWith(row(25, OSLO)) },
      "ACTION_FAILED at 15020: it exists, but is off screen.",
    ],
    [
      "must not be under the keyboard",
      { 0: screenFrom(KEYBOARD, app(row(15, OSLO))) },
      "ACTION_FAILED at 15020: it exists, but is under the keyboard.",
    ],
    ["must have stopped moving", { 0: sliding, 400: page("Oslo") }, "ready at 440"],
    ["that never stops gets no touch", { 0: sliding }, "ACTION_FAILED at 15020: found, but moving."],
    ["is looked at afresh after a failed read", { 0: page("Oslo"), 20: null, 100: page("Oslo") }, "ready at 140"],
  ])("%s", async (_, script, wanted) => expect(await waited(script, (seen) => targetIn(seen, OSLO))).toBe(wanted));

  test("is not touched under a control that is drawn later", async () => {
    const script = {
      0: screenWith(
        row(0, button("Oslo", { "drawing-order": 1 })),
        node({ ...button("Undo"), "drawing-order": 2, at: [0, 0, 1000, 300] }),
      ),
    };
    expect(await waited(script, (seen) => targetIn(seen, OSLO))).toStartWith("ACTION_FAILED");
  });

  test("by index, or with a second match, is judged on a settled screen", async () => {
    const filling = { 0: page("Oslo", "Oslo"), 100: page("Oslo") };
    expect(await waited(filling, (seen) => targetIn(seen, { ...OSLO, index: 0 }))).toBe("ready at 400");
    expect(await waited(filling, (seen) => targetIn(seen, OSLO), { timeoutMs: 10 })).toBe("ready at 140");
  });

  test("that has just loaded keeps its place for the settle time over a slow link", async () => {
    const rule = (seen) => targetIn(seen, OSLO);
    const backend = { readMs: 100, quietMs: 0 };
    expect(await waited({ 0: page("Oslo") }, rule, { backend })).toBe("ready at 100");
    expect(await waited({ 0: page("…"), 100: page("Oslo") }, rule, { backend })).toBe("ready at 400");
    expect(await waited({ 0: page("Oslo") }, rule, { backend: DUMP })).toBe("ready at 0");
  });
});

test("the Activity must be the step's, and the package the app's or a permission prompt's", () => {
  const code = (shown, activity) =>
    foregroundProblem(shown, { packageName: "com.x", activity }, "ACTIVITY_BEFORE_MISMATCH")?.code;
  expect(code(on("Home", page()), "Home")).toBeUndefined();
  expect(code(on("Splash", page()), "Home")).toBe("ACTIVITY_BEFORE_MISMATCH");
  expect(code(on("Launcher", page(), "com.y"))).toBe("PACKAGE_ESCAPE");
  expect(code(on("Grant", page(), "com.android.permissioncontroller"))).toBeUndefined();
});

test("the last Activity's window is not taken for the next one's", () => {
  const home = on("Home", page("Home", "12:00"));
  expect(showsLeftWindow(home, on("Cart", page("Home", "12:01")))).toBe(true);
  expect(showsLeftWindow(home, on("Cart", page("Cart", "Empty")))).toBe(false);
  expect(showsLeftWindow(home, home)).toBe(false);
});

test.each([
  ["one focused field", { 0: page(field()) }, "ready at 40"],
  ["not none", { 0: page(field({ focused: false })) }, "ACTION_FAILED at 15020: none has focus."],
  [
    "that is listed",
    { 0: screenFrom(KEYBOARD, app(row(0, OSLO))) },
    "INPUT_UNAVAILABLE at 15020: the keyboard is up for one that is not listed.",
  ],
  ["and not two", { 0: page(field(), field()) }, "ACTION_FAILED at 15020: several have focus."],
])("typing needs %s", async (_, script, wanted) =>
  expect(await waited(script, (seen) => focusedFieldIn(seen))).toBe(wanted),
);

test("a key needs the window's focus, and a keyboard that is neither coming nor going", async () => {
  const rising = (at) => screenFrom(keyboardAt(1900 - at), app(row(0, field())));
  const up = screenFrom(keyboardAt(1200), app(row(0, field())));
  expect(await waited({ 0: page(field()), 100: rising, 400: up }, readyForKey)).toBe("ready at 440");
  expect(await waited({ 0: screenFrom(window(1, false, {}, row(0, OSLO))), 500: page("Oslo") }, readyForKey)).toBe(
    "ready at 540",
  );
});

describe("while the keyboard's window is stale", () => {
  const focused = screenWith(row(0, field()), row(10, OSLO));
  const under = (top) => screenFrom(keyboardAt(top), app(row(0, field()), row(10, OSLO)));
  const [sliver, up] = [under(1999), under(1200)];
  const told = (keyboardRequested, rule) => (seen) => rule({ ...seen, keyboardRequested });
  const tap = (seen) => targetIn(seen, OSLO);

  test.each([
    ["a tap goes ahead once none is requested", { 0: focused }, false, tap, 300],
    ["but waits for one that is", { 0: focused, 900: sliver, 1220: up }, true, tap, 1400],
    ["for 3 s at most", { 0: focused }, true, tap, 2980],
    ["counted from when the field took the focus", { 0: page("…"), 5000: focused }, true, tap, 7980],
    ["a sliver must stand for 500 ms itself", { 0: focused, 100: sliver, 500: under(1900) }, true, tap, 1000],
    ["a keyboard that was up from the start needs no wait", { 0: up }, undefined, tap, 40],
    ["Back waits for a rising one", { 0: focused, 100: sliver, 420: up }, true, readyForBack, 600],
    ["and for a leaving one", { 0: up, 700: page("Oslo") }, false, readyForBack, 740],
  ])("%s", async (_, script, requested, rule, at) =>
    expect(await waited(script, told(requested, rule))).toBe(`ready at ${at}`),
  );

  test("Back is said to close it only if the input method says that it is to stay", () => {
    const answer = (script, requested) =>
      firstAnswer(script, (seen) => {
        const closes = backClosesKeyboard({ ...seen, keyboardRequested: requested });
        return closes instanceof NotYet ? closes.extra.asksKeyboard && requested === undefined && "asks" : `${closes}`;
      });
    expect(answer({ 0: up }, undefined)).toEqual(["asks", 300]);
    expect(answer({ 0: up }, true)).toEqual(["true", 300]);
    expect(answer({ 0: up }, false)).toEqual(["false", 2980]);
    expect(answer({ 0: page("Oslo") }, undefined)).toEqual(["false", 40]);
  });
});

describe("the screen has settled", () => {
  const still = { 0: page("Home") };
  const at = (strategy, drawing, options = {}) =>
    firstAnswer(still, isSettled, { idle: { ...IDLE, strategy }, drawing, ...options })[1];
  const redrawn = (now) => ({ changedAt: now >= 200 ? 200 : undefined, unchangedFor: Math.max(0, now - 200) });

  test("once its layout is unchanged for the settle time", () => {
    expect(at("layoutDiff")).toBe(300);
    expect(at("layoutDiff", undefined, { backend: SLOW })).toBe(400);
    expect(at("layoutDiff", undefined, { backend: DUMP })).toBe(0);
  });

  test("a redraw starts the time again, but an endless animation does not", () => {
    expect(at("hybrid", redrawn)).toBe(480);
    expect(at("frameStats", redrawn)).toBe(480);
    const endless = (now) => ({ changedAt: now, unchangedFor: 0, endless: true });
    expect(at("hybrid", endless)).toBe(300);
    expect(at("frameStats", endless)).toBeUndefined();
  });
});

describe("a touch is in doubt", () => {
  const stores = page(button("Bergen"), button("Oslo"));
  const pushed = page("Banner", button("Bergen"), button("Oslo"));
  const doubt = (text, after, shownFor = 60) => {
    const seen = [...timelines({ 0: stores }, { until: shownFor })].at(-1);
    const target = targetIn(seen, { text });
    expect(target).not.toBeInstanceOf(NotYet);
    return touchDoubt(target, after.screen ? after : on("Main", after))?.code;
  };

  test("if the target is elsewhere and another control is in its place", () => {
    expect(doubt("Oslo", pushed)).toBe("TARGET_MOVED");
    expect(doubt("Oslo", pushed, 1000)).toBe("TARGET_MOVED");
  });

  test("or anything is, on a screen that had not settled", () => {
    expect(doubt("Bergen", pushed)).toBe("TARGET_MOVED");
    expect(doubt("Bergen", pushed, 1000)).toBeUndefined();
  });

  test("but not if it stayed, went, or has a namesake on the next screen", () => {
    expect(doubt("Oslo", page(button("Bergen"), button("Oslo"), "Store: Oslo"))).toBeUndefined();
    expect(doubt("Oslo", page(button("Bergen"), button("Bodø")))).toBeUndefined();
    expect(doubt("Oslo", on("Store", pushed))).toBeUndefined();
    expect(doubt("Oslo", page({ text: "Oslo", id: "title" }, button("Call")))).toBeUndefined();
  });
});
