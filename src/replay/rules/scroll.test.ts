import { expect, test } from "bun:test";
import * as v from "valibot";
import { node, screenWith } from "../../../test/support/screens.ts";
import { DUMP, FAST, firstAnswer } from "../../../test/support/scripts.ts";
import { StepSchema } from "../../journey/step-schema.ts";
import { NotYet } from "./not-yet.ts";
import { NO_SWIPES, nextMove } from "./scroll.ts";

const progress = (at) => node({ class: "android.widget.ProgressBar", at });
const SPINNER = progress([450, 1850, 550, 1950]);

/** Nine rows of 200 pixels, from the one with this number. */
function rows(first, inside = "", outside = "") {
  const items = Array.from({ length: 9 }, (_, at) =>
    node({ text: `Row ${first + at}`, clickable: true, at: [0, at * 200, 1000, at * 200 + 200] }),
  );
  return screenWith(node({ class: "android.widget.ListView", scrollable: true }, items, inside), outside);
}
const page = (text, className) =>
  screenWith(node({ class: className, scrollable: true }, node({ text, at: [0, 0, 1000, 200] })));

/** What the step does and when. It sees the first script before any swipe, and one more after each. */
function moves(scripts, { backend = FAST, ...fields } = {}) {
  const step = v.parse(StepSchema, { action: "scrollTo", locator: { text: "Row 30" }, ...fields });
  let scroll = NO_SWIPES;
  return scripts.map((script) => {
    const rule = (seen) => {
      const move = nextMove(seen, step, scroll, { ms: seen.latest.readFrom, limitMs: 15_000 });
      return !(move instanceof NotYet) && move;
    };
    const [move, at] = firstAnswer(script.nodes ? { 0: script } : script, rule, { backend });
    if (move.next !== "swipe") return `${at}: ${move.why ?? move.next}`;
    scroll = move.scroll;
    const { point, to } = move.path;
    return `${at}: ${point.x === to.x ? `from ${point.y}` : `across ${Math.abs(point.x - to.x)}`}`;
  });
}

const [TOP, MORE, THERE] = [rows(1), rows(7), rows(28)];
const LOADING = rows(7, SPINNER);
/** The first swipe waits until a window that may be new has slid in. */
const [FIRST, NEXT] = ["520: from 1599", "20: from 1599"];
const THE_END = ["1000: from 1000", "1000: from 700", "1000: reached the end, where the list stops moving"];

test.each([
  ["a row in view needs no swipe", [THERE], ["40: stop"]],
  ["a list that moves is swiped again once two reads agree", [TOP, MORE, THERE], [FIRST, NEXT, "20: stop"]],
  ["the end takes a miss at each of three places", [TOP, TOP, TOP, TOP], [FIRST, ...THE_END]],
  ["a list that moves 800 ms late has not missed", [TOP, { 0: TOP, 800: MORE }], [FIRST, "820: from 1599"]],
  [
    "a place that works is kept, and left when it no longer does",
    [TOP, TOP, MORE, rows(11), rows(11), rows(11)],
    [FIRST, "1000: from 1000", "20: from 1000", "20: from 1000", "1000: from 700", "1000: from 1599"],
  ],
  [
    "a row is brought out of the stretch where something kept a drag",
    [TOP, TOP, rows(23), THERE],
    [FIRST, "1000: from 1000", "20: from 1000", "20: stop"],
  ],
  [
    "but stays there at the end of the list",
    [TOP, TOP, rows(23), rows(23)],
    [FIRST, "1000: from 1000", "20: from 1000", "1000: stop"],
  ],
  [
    "a list that loads more is waited for",
    [TOP, LOADING, { 0: LOADING, 4000: MORE }],
    [FIRST, "300: from 1599", "4300: from 1599"],
  ],
  [
    "a spinner that never goes is waited for once",
    [TOP, LOADING, LOADING, LOADING, LOADING],
    [
      FIRST,
      "300: from 1599",
      "15000: from 1000",
      "1000: from 700",
      "1000: the list does not move, and shows that it is still loading",
    ],
  ],
  [
    "a spinner does not hold up the search for a place, and its end proves none",
    [LOADING, LOADING, LOADING, { 0: LOADING, 5000: MORE }],
    [FIRST, "1000: from 1000", "1000: from 700", "5300: from 1599"],
  ],
  [
    "a spinner that each pull brings back is no movement",
    [TOP, MORE, { 0: LOADING, 2000: MORE }, { 0: LOADING, 600: MORE }, { 0: LOADING, 2000: MORE }],
    [FIRST, NEXT, "2300: from 1000", "1000: from 700", "2300: reached the end, where the list stops moving"],
  ],
  [
    "a row's own progress bar is no spinner",
    Array(4).fill(rows(1, progress([100, 1750, 900, 1760]))),
    [FIRST, ...THE_END],
  ],
])("%s", (_, scripts, expected) => {
  expect(moves(scripts)).toEqual(expected);
});

test("a dump has itself waited long enough for a late list", () => {
  expect(moves([TOP, TOP], { backend: DUMP })).toEqual(["0: from 1599", "0: from 1000"]);
});

test("what the last swipe has begun to load is still waited for", () => {
  expect(moves([TOP, { 0: LOADING, 3000: THERE }], { maxSwipes: 1 })).toEqual([FIRST, "3020: stop"]);
});

test("a miss with no swipes left is not called the end", () => {
  expect(moves([TOP, TOP], { maxSwipes: 1 })).toEqual([FIRST, "1000: the last swipe did not move the list"]);
});

test.each([
  ["androidx.viewpager.widget.ViewPager", "520: across 799"],
  ["android.widget.HorizontalScrollView", "520: across 599"],
])("the length of a sideways drag on %s", (className, expected) => {
  expect(moves([page("One", className)], { direction: "left" })).toEqual([expected]);
});
