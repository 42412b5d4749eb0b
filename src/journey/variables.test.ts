import { expect, test } from "bun:test";
import { parseJourney } from "./schema.ts";
import { fillVariables } from "./variables.ts";

const filled = (step, launch) =>
  fillVariables(parseJourney({ version: 1, name: "x", launch, steps: [step] }, "x"), new Map([["V", "Shop.Net"]]));

test("a value is escaped in a log line's pattern, but not in its tag", () => {
  const line = { type: "logcat", tag: "${V}", pattern: "${V} fail(ed|ure)", match: "regex" };
  expect(filled({ action: "wait", expect: line }).steps[0].expect).toEqual({
    ...line,
    tag: "Shop.Net",
    pattern: "Shop\\.Net fail(ed|ure)",
  });
});

test("each locator escapes by its own `match`, and an expected text never does", () => {
  const locator = { text: "${V}", match: "regex", within: { text: "${V}" } };
  expect(filled({ action: "wait", expect: [{ type: "element", locator, text: "${V}" }] }).steps[0].expect).toEqual([
    { type: "element", locator: { ...locator, text: "Shop\\.Net", within: { text: "Shop.Net" } }, text: "Shop.Net" },
  ]);
});

test("extras are text, whatever they are called", () => {
  const extras = { match: "regex", action: "click", text: "${V}", count: 2 };
  const { launch, steps } = filled({ action: "relaunch", extras }, { extras });
  expect([launch.extras, steps[0].extras]).toEqual(Array(2).fill({ ...extras, text: "Shop.Net" }));
});
