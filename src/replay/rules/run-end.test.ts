import { expect, test } from "bun:test";
import { absent, checkOf, dialog, firstAnswer, on, page, sees, timelines } from "../../../test/support/scripts.ts";
import { isFinalScreen, recheck, stillExpected } from "./run-end.ts";

const status = (text, more = {}) => ({ id: "status", text, ...more });
const hit = (text) => ({ id: "hit", text });
const byId = (resourceId, more) => ({ type: "element", locator: { resourceId }, ...more });

test.each([
  ["1 s after the last action", { 0: page("Saved") }, 1000],
  ["and settled", { 0: page("Saved"), 900: page("Failed") }, 1200],
  ["or after 2 s of trying", { 0: (at) => page(`frame ${at}`) }, 2300],
])("the final screen is the one %s", (_, script, wanted) => {
  let first;
  const rule = (seen) => {
    first ??= seen.latest;
    return isFinalScreen(first, seen);
  };
  expect(firstAnswer(script, rule)).toEqual([true, wanted]);
});

test.each([
  ["still holds", sees("Saved"), page("Saved"), page("Saved", "Tip"), "fine"],
  ["says something else", byId("status", { text: "Saved" }), page(status("Saved")), page(status("Failed")), "fails"],
  [
    "says something else, and was found by its text",
    sees("Saved"),
    page(status("Saved")),
    page("Tip", status("Failed")),
    "fails",
  ],
  ["says something else, and has no id", sees("Saved"), page("Title", "Saved"), page("Title", "Failed"), "fails"],
  [
    "has another state",
    byId("status", { enabled: true }),
    page(status("Go")),
    page(status("Go", { enabled: false })),
    "fails",
  ],
  ["is transient", sees("Saving", { transient: true }), page(status("Saving")), page(status("Saved")), "note"],
  ["has only gone", sees("Saved"), page("Title", status("Saved")), page("Title"), "note"],
  ["has gone, and the next row took its place", sees("A"), page(hit("A"), hit("B")), page(hit("B")), "note"],
  ["has gone, and so has a row with no id", sees("A"), page("A", "B"), page("B"), "note"],
  ["has gone with its Activity", sees("Saved"), page(status("Saved")), on("Home", page(status("Hello"))), "note"],
  ["is under a dialog", sees("Saved"), page(status("Saved")), dialog("Rate us"), "note"],
  ["has a second match", sees("Saved"), page(status("Saved")), page(status("Saved"), "Saved"), "note"],
  ["was absent, and is back", absent("Item"), page("Cart"), page("Cart", "Item"), "fails"],
  ["was counted, and there is one more", byId("hit", { count: 1 }), page(hit("A")), page(hit("A"), hit("B")), "fails"],
])("an element that met the last expectation and %s", async (_, expectation, met, final, wanted) => {
  const [first, last] = timelines({ 0: met, 20: final }, { until: 40 });
  const check = await checkOf(expectation);
  expect(check.problem(first)).toBeUndefined();
  const finding = recheck({ check, sample: first.latest }, last);
  expect(finding === undefined ? "fine" : typeof finding === "string" ? "note" : "fails").toBe(wanted);
});

test("a wait for something else drops only what it has outlasted", async () => {
  const [first, last] = timelines({ 0: page("Loading", "Title"), 20: page("Done", "Title") }, { until: 40 });
  const checks = await Promise.all([sees("Loading"), sees("Title")].map(checkOf));
  const met = checks.map((check) => ({ check, sample: first.latest }));
  expect(stillExpected(met, true, last)).toEqual([met[1]]);
  expect(stillExpected(met, false, last)).toEqual(met);
});
