import { expect, test } from "bun:test";
import { screenFromLayout } from "../screen/layout.ts";
import { whenHolds } from "./actions/when.ts";
import { parseJourney } from "./schema.ts";
import { hasEvidence, leavesApp, locatorsOf, policyNamesOf, withLocator } from "./steps.ts";

const parsed = (step) => parseJourney({ version: 1, name: "x", steps: [step] }, "x").steps[0];
const [A, B] = [{ text: "A" }, { text: "B" }];
const group = (...steps) => ({ action: "group", when: { locator: A }, steps });
const HOME = { action: "pressKey", key: "home" };

test.each([
  [{ action: "drag", locator: A, to: B }, ["locator press", "to press"]],
  [{ action: "swipe", from: { x: 0, y: 0 }, to: { x: 1, y: 1 } }, []],
  [{ action: "scrollTo", locator: A, container: B }, ["locator goal", "container container"]],
  [
    { ...group(HOME), expect: { type: "element", locator: B } },
    ["when.locator condition", "expect.locator expectation"],
  ],
  [
    {
      action: "back",
      expect: [
        { type: "activity", value: "a.B" },
        { type: "element", locator: B },
      ],
    },
    ["expect.1.locator expectation"],
  ],
])("the locators of %j can be listed and replaced", (given, expected) => {
  const step = parsed(given);
  expect(locatorsOf(step).map(({ path, role }) => `${path} ${role}`)).toEqual(expected);
  const replaced = locatorsOf(step).reduce((copy, { path }) => withLocator(copy, path, { text: path }), step);
  expect(locatorsOf(parsed(replaced)).map(({ locator, role }) => `${locator.text} ${role}`)).toEqual(expected);
  expect(step).toEqual(parsed(given));
});

test("a group leaves the app if its last step does", () => {
  const steps = [HOME, group(group(HOME)), group(HOME, { action: "relaunch" }), { action: "back" }];
  expect(steps.map((step) => leavesApp(parsed(step)))).toEqual([true, true, false, false]);
});

test("a policy must allow both the clearing and the link of a relaunch", () => {
  expect(policyNamesOf(parsed({ action: "relaunch", clearState: true, url: "a://b" }))).toEqual([
    { restricts: ["clearState", "relaunch"], allows: ["clearState"] },
    { restricts: ["openLink", "relaunch"], allows: ["openLink"] },
  ]);
});

test("evidence is found at any depth, and not in typed text", () => {
  const evidence = { semanticSha256: "0".repeat(64), version: 1 };
  const locator = { ...A, within: { ...B, index: 0, evidence } };
  const steps = [parsed(group({ action: "wait", expect: { type: "element", locator } }))];
  expect([hasEvidence(steps, 1), hasEvidence(steps, 2)]).toEqual([true, false]);
  expect(hasEvidence([parsed({ action: "inputText", text: JSON.stringify({ evidence }) })], 1)).toBe(false);
});

test("an element that matches twice is there, for a group", () => {
  const element = (top) => ({
    id: "",
    ...A,
    enabled: true,
    bounds: { left: 0, top, right: 9, bottom: top + 9 },
    children: [],
  });
  const screen = screenFromLayout([element(0), element(10)], "a.b", { width: 100, height: 100, rotation: 0 });
  const conditions = [{ locator: A }, { locator: A, absent: true }, { locator: B }, { locator: B, absent: true }];
  expect(conditions.map((when) => whenHolds(screen, when))).toEqual([true, false, false, true]);
});
