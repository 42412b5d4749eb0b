import { describe, expect, test } from "bun:test";
import { APP, KEYBOARD, node, screenFrom, screenWith, window } from "../../../test/support/screens.ts";
import {
  absent,
  beforeAction,
  checkOf,
  DUMP,
  dialog,
  on,
  page,
  row,
  SLOW,
  sees,
  timelines,
} from "../../../test/support/scripts.ts";
import { advance, beginProof, overdue } from "./prove.ts";
import { stepEnd } from "./step-end.ts";

const BEFORE = -4000;
const logs = (more = {}) => ({ type: "logcat", tag: "App", pattern: "done", ...more });
const video = (at) => page("Home", `frame ${at}`);
const clock = (seconds) => `Ends in 10:${seconds}`;

/** How a step ends, and when the sample that decided it was begun. */
async function outcome({ script, expect: expectations = [], after, logAt, backend, launched, ...ending }) {
  const before = launched ? undefined : beforeAction(script, backend);
  const checks = await Promise.all([expectations].flat().map(checkOf));
  const goal = {
    foreground: { packageName: APP, activity: after },
    afterTimeoutMs: 15_000,
    escapeTimeoutMs: 15_000,
    checks,
    before,
  };
  let proof;
  for (const seen of timelines(script, { backend, previous: before })) {
    const { readFrom, readUntil } = seen.latest;
    if (readUntil >= logAt) for (const check of checks) check.log("done", logAt);
    proof = advance(goal, proof ?? beginProof(goal, readUntil), seen);
    const end = overdue(goal, proof, seen.latest)?.code ?? stepEnd(goal, { acted: true, ...ending }, proof, seen);
    if (end) return `${end} at ${readFrom}`;
  }
  return "never";
}

function table(rows) {
  test.each(rows)("%s", async (_, step, wanted) => expect(await outcome(step)).toBe(wanted));
}

describe("Prove", () => {
  const home = page("Home");
  table([
    ["`after` gets 15 s", { script: { [BEFORE]: home }, after: "Cart" }, "ACTIVITY_AFTER_MISMATCH at 15020"],
    [
      "another app in front is an escape",
      { script: { [BEFORE]: home, 0: on("Other", home, "com.y") } },
      "PACKAGE_ESCAPE at 15020",
    ],
    ["`expect` gets 10 s", { script: { [BEFORE]: home }, expect: sees("Done") }, "EXPECT_ELEMENT_FAILED at 10020"],
    [
      "`expect` is timed from when `after` holds",
      {
        script: { [BEFORE]: home, 14000: on("Cart", page("Cart")), 23000: on("Cart", page("Done")) },
        after: "Cart",
        expect: sees("Done"),
      },
      "arrived at 23000",
    ],
    [
      "`expect` does not count under the wrong Activity",
      { script: { [BEFORE]: home, 0: page("Done") }, after: "Cart", expect: sees("Done") },
      "ACTIVITY_AFTER_MISMATCH at 15020",
    ],
    [
      "to fail takes a read begun after the deadline",
      { script: { [BEFORE]: home, 100: null, 5000: page("Done") }, expect: sees("Done", { timeoutMs: 500 }) },
      "arrived at 5000",
    ],
    [
      "what held only before the action does not count",
      { script: { [BEFORE]: page("Done"), 0: home }, expect: sees("Done", { timeoutMs: 500 }) },
      "EXPECT_ELEMENT_FAILED at 520",
    ],
    [
      "a list must hold in one sample",
      { script: { [BEFORE]: home, 100: page("A"), 200: page("B") }, expect: [sees("A"), sees("B")] },
      "EXPECT_ELEMENT_FAILED at 10020",
    ],
    [
      "the keyboard's suggestions are not the app's",
      {
        script: { [BEFORE]: home, 0: screenFrom(KEYBOARD, window(1, true, {}, row(0, { text: "Home" }))) },
        expect: sees("Suggestion"),
      },
      "EXPECT_ELEMENT_FAILED at 10020",
    ],
    [
      "a missing log line fails on time",
      { script: { [BEFORE]: home }, expect: logs({ timeoutMs: 500 }) },
      "EXPECT_LOGCAT_FAILED at 520",
    ],
    [
      "an unwanted log line fails at once",
      { script: { [BEFORE]: home }, expect: logs({ absent: true }), logAt: 300 },
      "EXPECT_LOGCAT_FAILED at 280",
    ],
  ]);
});

describe("proof is fast", () => {
  const saved = { [BEFORE]: page("Draft", "Title"), 100: page("Saved", "Title") };
  table([
    ["an element that turned true ends the step", { script: saved, expect: sees("Saved") }, "arrived at 100"],
    [
      "and vouches for the rest of its list",
      { script: saved, expect: [absent("Error"), sees("Title"), sees("Saved")] },
      "arrived at 100",
    ],
    [
      "but not for an absent log line",
      { script: saved, expect: [sees("Saved"), logs({ absent: true })] },
      "arrived at 2000",
    ],
    ["after a launch everything is new", { script: saved, launched: true, expect: sees("Title") }, "arrived at 0"],
    ["typed text was read back", { script: saved, readBack: true }, "arrived at 0"],
    ["the next target appeared", { script: saved, nextTarget: { text: "Saved" } }, "arrived at 100"],
    [
      "a count needs a settled screen",
      { script: { ...saved, 300: page("Saved", "Saved") }, expect: sees("Saved", { count: 1, timeoutMs: 500 }) },
      "EXPECT_ELEMENT_FAILED at 520",
    ],
    [
      "so does an index",
      { script: saved, expect: { type: "element", locator: { text: "Saved", index: 0 } } },
      "settled at 400",
    ],
    ["and a snapshot", { script: saved, expect: sees("Saved"), settle: "wanted" }, "settled at 400"],
  ]);
});

describe("no proof is slow", () => {
  const home = page("Home");
  const changes = { [BEFORE]: home, 100: page("Home", "More") };
  table([
    ["a changed screen settles", { script: changes }, "settled at 400"],
    [
      "a failed read starts the settle again",
      { script: { ...changes, 300: null, 340: page("Home", "More") } },
      "settled at 640",
    ],
    ["an unchanged screen gets 1 s", { script: { [BEFORE]: home } }, "settled at 1000"],
    ["so a late reaction is seen", { script: { [BEFORE]: home, 800: page("Next") } }, "settled at 1100"],
    [
      "a next target that was there before shows nothing",
      { script: { [BEFORE]: home }, nextTarget: { text: "Home" } },
      "settled at 1000",
    ],
    ["a clock's tick is no change", { script: { [BEFORE]: page(clock(59)), 100: page(clock(58)) } }, "settled at 1000"],
    [
      "nor is what was seen to change by itself",
      { script: { [BEFORE]: page("a"), [-2000]: page("b"), [-1000]: page("c"), 100: page("d") } },
      "settled at 1000",
    ],
    [
      "but a count that the action raised is one",
      { script: { [BEFORE]: page("Cart: 0"), [-1000]: page("Cart: 1"), 100: page("Cart: 2") } },
      "settled at 400",
    ],
    [
      "the rest of an earlier change is not the action's",
      { script: { [BEFORE]: home, [-20]: page("Home", "A"), 100: page("Home", "A", "B") } },
      "settled at 1000",
    ],
    ["a video that played before does not hold the step", { script: { [BEFORE]: video } }, "unchanged at 1000"],
    [
      "a new Activity is no proof",
      { script: { [BEFORE]: home, 100: on("Cart", page("Cart")) }, after: "Cart" },
      "settled at 400",
    ],
    ["a log line is no proof", { script: { [BEFORE]: home }, expect: logs(), logAt: 10 }, "settled at 1000"],
    ["and the settle counts from it", { script: changes, expect: logs(), logAt: 2000 }, "settled at 2300"],
    ["what held before must hold for 1 s", { script: changes, expect: sees("Home") }, "settled at 1000"],
    [
      "even if the next target appeared",
      { script: changes, expect: sees("Home"), nextTarget: { text: "More" } },
      "arrived at 1000",
    ],
    [
      "so it is caught when it breaks",
      { script: { [BEFORE]: page("Draft"), 600: page("Failed") }, expect: sees("Draft") },
      "EXPECT_ELEMENT_FAILED at 10020",
    ],
    [
      "a break starts that second again",
      { script: { [BEFORE]: home, 600: page("…"), 700: home }, expect: sees("Home") },
      "settled at 1700",
    ],
    [
      "slow reads cannot shorten it",
      { script: { [BEFORE]: home }, expect: sees("Home"), backend: SLOW },
      "settled at 1200",
    ],
    [
      "a dump has waited that long itself",
      { script: { [BEFORE]: home }, expect: sees("Home"), backend: DUMP },
      "settled at 0",
    ],
  ]);
});

describe("an absence", () => {
  const [list, empty] = [page("Cart", "Item"), page("Cart")];
  const sheet = screenFrom(window(1, true, {}, node({ id: "com.x:id/touch_outside" }), row(15, { text: "Share" })));
  const scrim = node({ desc: "Close navigation menu", clickable: true, at: [800, 0, 1000, 2000] });
  const menu = node({ text: "Inbox", at: [0, 0, 800, 100] });
  const failed = "EXPECT_ELEMENT_FAILED at 10020";
  const item = (script, more = {}) => ({ script: { [BEFORE]: list, ...script }, expect: absent("Item"), ...more });
  table([
    ["of what went must last 1 s", item({ 100: empty }), "settled at 1100"],
    ["so a reload does not pass", item({ 100: empty, 700: list }), failed],
    ["of what was never seen lasts 2 s", item({ [BEFORE]: empty }), "settled at 2000"],
    [
      "or its own time-out",
      item({ [BEFORE]: empty }, { expect: absent("Item", { timeoutMs: 5000 }) }),
      "settled at 5000",
    ],
    [
      "but at least 1 s",
      item({ [BEFORE]: empty, 0: page("Other") }, { expect: absent("Item", { timeoutMs: 100 }) }),
      "settled at 1000",
    ],
    ["`count: 0` is one", item({ [BEFORE]: empty, 600: list }, { expect: sees("Item", { count: 0 }) }), failed],
    [
      "is not cut short by what held before",
      item({ [BEFORE]: empty, 1600: list }, { expect: [absent("Item"), sees("Cart")] }),
      failed,
    ],
    [
      "nor by a log line",
      item({ [BEFORE]: empty, 1600: list }, { expect: [absent("Item"), logs()], logAt: 10 }),
      failed,
    ],
    ["does not hold under a dialog", item({ 100: dialog("Delete?") }), failed],
    ["even one that an earlier step opened", item({ [-1000]: dialog("Delete?"), 100: dialog("Really?") }), failed],
    ["nor under a menu", item({ 100: dialog("Sort", [600, 0, 1000, 400]) }), failed],
    ["nor under a sheet that fills the display", item({ 100: sheet }), failed],
    [
      "nor under the keyboard",
      item({ 100: screenFrom(KEYBOARD, window(1, true, {}, row(15, { text: "Item" }))) }),
      failed,
    ],
    [
      "nor under a permission prompt",
      item({ 100: on("Grant", dialog("Allow"), "com.android.permissioncontroller") }),
      failed,
    ],
    [
      "nor under a drawer that takes the page out of the tree",
      item({
        100: screenWith(row(0, { text: "Cart" }), row(1, { text: "Item" }), scrim),
        200: screenWith(scrim, menu),
      }),
      failed,
    ],
    [
      "holds beside a drawer that leaves the page in it",
      item({
        [BEFORE]: page("Cart", "Item", "Total"),
        100: screenWith(row(0, { text: "Cart" }), row(2, { text: "Total" }), scrim),
      }),
      "settled at 1100",
    ],
    ["holds once the dialog has closed on it", item({ [-1000]: dialog("Delete?"), 100: empty }), "settled at 1100"],
    ["holds for what the covered page never had", item({ [BEFORE]: empty, 100: dialog("Hello") }), "settled at 2000"],
    ["holds under a whole new page", item({ 100: page("Checkout") }), "settled at 1100"],
    ["and under another Activity's dialog", item({ 100: on("Home", dialog("Rate us")) }), "settled at 1100"],
  ]);
});

describe("a step that sends nothing", () => {
  const script = { [BEFORE]: page("Draft", "Title"), 0: page("Saved", "Title") };
  const waits = (more) => ({ script, acted: false, ...more });
  table([
    ["is judged against the screen before the last action", waits({ expect: sees("Saved") }), "arrived at 0"],
    ["has no proof in what held before that", waits({ expect: sees("Title") }), "arrived at 1000"],
    [
      "takes over an earlier step's proof",
      waits({ expect: [sees("Title"), absent("Error")], provenEarlier: true }),
      "arrived at 0",
    ],
    [
      "unless an absence names its own time",
      waits({ expect: absent("Error", { timeoutMs: 3000 }), provenEarlier: true }),
      "arrived at 3000",
    ],
    ["or it had to wait for something", waits({ expect: logs(), logAt: 500, provenEarlier: true }), "settled at 800"],
    ["ends at once if it asks for nothing", waits({}), "arrived at 0"],
  ]);
});

describe("a screen that never settles", () => {
  const script = { [BEFORE]: page("Home"), 0: video };
  table([
    ["fails a bare wait", { script, acted: false, settle: "required" }, "neverSettled at 17320"],
    ["and a count", { script, expect: sees("Home", { count: 1 }) }, "neverSettled at 17320"],
    [
      "is not one that could not be read",
      { script: { ...script, 100: null, 20000: page("Home") }, settle: "required" },
      "settled at 20300",
    ],
    ["holds any other step for 2 s", { script }, "gaveUp at 2300"],
    ["or for its giveUpAfterMs", { script, acted: false, settle: "wanted", giveUpAfterMs: 500 }, "gaveUp at 500"],
  ]);
});
