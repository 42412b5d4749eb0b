import { describe, expect, test } from "bun:test";
import { parseJourney } from "../schema.ts";
import { auditDocument } from "./documents.ts";

const element = (locator, more) => ({ type: "element", locator, ...more });
const BASE = {
  version: 1,
  name: "Cart",
  tags: ["smoke"],
  launch: { clearState: true },
  variables: { QUERY: { default: "shoes" }, PIN: { secret: true } },
  steps: [
    {
      action: "click",
      locator: { resourceId: "add", text: "Add" },
      activity: { before: "a.Home", after: "a.Cart" },
      expect: [
        element({ text: "Items", match: "startsWith" }, { text: "Items: 1", enabled: true, timeoutMs: 5000 }),
        { type: "logcat", tag: "Cart", level: "I", pattern: "added id=1" },
        { type: "logcat", tag: "Cart", pattern: "failed", absent: true, timeoutMs: 3000 },
      ],
    },
    { action: "inputText", text: "${QUERY}${PIN}", expect: element({ resourceId: "row" }, { count: 8 }) },
    {
      action: "back",
      expect: element(
        { text: "Error", match: "contains", within: { resourceId: "row" } },
        { absent: true, timeoutMs: 4000 },
      ),
    },
    {
      action: "group",
      when: { locator: { text: "Rate" } },
      steps: [{ action: "click", locator: { text: "No" } }, { action: "wait" }],
    },
    { action: "scrollTo", locator: { text: "End" } },
  ],
};

/** Sets, or with undefined deletes, the value at a dotted path; a function is given the whole Journey. */
function audit(path, value) {
  const now = structuredClone(BASE);
  if (typeof value === "function") value(now);
  else {
    const keys = path.split(".");
    const last = keys.pop();
    const parent = keys.reduce((at, key) => at[key], now);
    if (value === undefined && Array.isArray(parent)) parent.splice(Number(last), 1);
    else parent[last] = value;
  }
  const [before, after] = [BASE, now].map((journey) => parseJourney(JSON.parse(JSON.stringify(journey)), "x"));
  return auditDocument(before, after, ["nightly"]).map(({ kind, path }) => `${kind} ${path}`);
}

const group = (text, ...steps) => ({ action: "group", when: { locator: { text } }, steps });

describe("is caught", () => {
  test.each([
    ["steps.1", undefined, "removed steps.1"],
    ["steps.0.expect.1", undefined, "removed steps.0.expect.1"],
    ["steps.1.expect", undefined, "removed steps.1.expect"],
    ["steps.0.activity.after", undefined, "removed steps.0.activity.after"],
    ["steps.0.locator.text", undefined, "loosened steps.0.locator"],
    ["steps.0.locator.ignoreCase", true, "loosened steps.0.locator"],
    ["steps.0.locator.index", 0, "loosened steps.0.locator"],
    ["steps.0.locator.pick", "first", "loosened steps.0.locator"],
    ["steps.0.fallback", { type: "annotatedLabel", label: "#1" }, "loosened steps.0.fallback"],
    ["steps.0.expect.0.locator.match", "contains", "loosened steps.0.expect.0.locator"],
    ["steps.0.expect.0.locator", { text: "Items.*|.*", match: "regex" }, "changed steps.0.expect.0.locator"],
    ["steps.0.expect.0.text", "Items: 2", "changed steps.0.expect.0.text"],
    ["steps.0.expect.0.enabled", undefined, "removed steps.0.expect.0.enabled"],
    ["steps.0.expect.0.timeoutMs", 5001, "loosened steps.0.expect.0.timeoutMs"],
    ["steps.0.expect.0.timeoutMs", undefined, "loosened steps.0.expect.0.timeoutMs"],
    ["steps.0.expect.1.pattern", "added", "changed steps.0.expect.1.pattern"],
    ["steps.0.expect.1.level", undefined, "removed steps.0.expect.1.level"],
    ["steps.0.expect.2.pattern", "failed badly", "changed steps.0.expect.2.pattern"],
    ["steps.0.expect.2.level", "F", "changed steps.0.expect.2.level"],
    ["steps.0.expect.2.timeoutMs", 1, "loosened steps.0.expect.2.timeoutMs"],
    ["steps.1.text", "hat", "changed steps.1.text"],
    ["steps.1.expect.count", 0, "changed steps.1.expect"],
    ["steps.1.expect.locator.enabled", true, "changed steps.1.expect.locator"],
    ["steps.2.expect.locator.match", "exact", "loosened steps.2.expect.locator"],
    ["steps.2.expect.locator.resourceId", "never", "loosened steps.2.expect.locator"],
    ["steps.2.expect.locator.within.pick", "first", "loosened steps.2.expect.locator"],
    ["steps.2.expect.timeoutMs", 1, "loosened steps.2.expect.timeoutMs"],
    ["steps.2.expect.timeoutMs", 9000, "loosened steps.2.expect.timeoutMs"],
    ["steps.2.expect", [BASE.steps[2].expect, element({ text: "Home" })], "loosened steps.2.expect"],
    ["steps.0.expect.0.transient", true, "loosened steps.0.expect.0.transient"],
    ["steps.3.when.locator.text", "Never", "changed steps.3.when.locator"],
    ["steps.3.when.absent", true, "changed steps.3.when.absent"],
    ["steps.3.steps.1.giveUpAfterMs", 1, "loosened steps.3.steps.1.giveUpAfterMs"],
    ["steps.4.optional", true, "loosened steps.4.optional"],
    ["steps.4.maxSwipes", 99, "loosened steps.4.maxSwipes"],
    ["steps.1", group("Never", BASE.steps[1]), "conditional steps.1"],
    [
      "a group split in two",
      (now) => now.steps.splice(3, 1, ...BASE.steps[3].steps.map((step) => group("Rate", step))),
      "removed steps.3.steps.1",
    ],
    ["steps swapped", (now) => now.steps.push(now.steps.shift()), "moved steps.0"],
    ["variables.QUERY.default", "hat", "changed variables.QUERY.default"],
    ["variables.QUERY", undefined, "changed variables.QUERY"],
    ["variables.PIN.secret", false, "removed variables.PIN.secret"],
    ["launch", undefined, "removed launch.clearState"],
    ["launch.extras", { fakeCart: true }, "changed launch.extras"],
    ["tags", [], "removed tags"],
    ["tags.1", "flaky", "loosened tags"],
    ["tags.1", "nightly", "loosened tags"],
  ])("%s = %j", (path, value, finding) => {
    expect(audit(path, value)).toEqual([finding]);
  });
});

describe("passes", () => {
  test.each([
    ["name", "Basket"],
    ["tags.1", "cart"],
    ["variables.NEW", { default: "x" }],
    ["a step inserted", (now) => now.steps.splice(1, 0, { action: "click", locator: { text: "Other" } })],
    ["a weaker twin in front", (now) => now.steps.splice(2, 0, { action: "back" })],
    ["a list reordered", (now) => now.steps[0].expect.reverse()],
    ["a group made unconditional", (now) => now.steps.splice(3, 1, ...now.steps[3].steps)],
    ["steps.0.expect.3", { type: "activity", value: "a.Cart" }],
    ["steps.1.expect", [BASE.steps[1].expect]],
    ["steps.2.expect", [BASE.steps[2].expect, { type: "activity", value: "a.Home" }]],
    ["steps.0.expect.0.transient", false],
    ["steps.1.activity", { after: "a.Cart" }],
    ["steps.0.locator.within", { resourceId: "form" }],
    ["steps.0.locator.resourceId", "com.x:id/add"],
    ["steps.0.expect.0.locator", { text: "Items: 1" }],
    ["steps.0.expect.0.checked", true],
    ["steps.0.expect.0.timeoutMs", 1000],
    ["steps.0.expect.1.pattern", "added id=1 count=1"],
    ["steps.0.expect.2.timeoutMs", 9000],
    ["steps.2.expect.locator.ignoreCase", true],
    ["steps.3.steps.0.expect", { type: "activity", value: "a.Home" }],
    ["steps.4.maxSwipes", 5],
    ["steps.4.direction", "up"],
  ])("%s = %j", (path, value) => {
    expect(audit(path, value)).toEqual([]);
  });
});

describe("an absence", () => {
  const [gone, field, title] = [
    element({ text: "Row" }, { absent: true }),
    element({ text: "Field" }),
    element({ text: "Title" }),
  ];
  const back = (...expect) => ({ action: "back", ...(expect.length > 0 && { expect }) });
  const wait = (...expect) => ({ action: "wait", expect });
  const findings = (...versions) => {
    const [was, now] = versions.map((steps) => parseJourney({ version: 1, name: "x", steps }, "x"));
    return auditDocument(was, now).map(({ kind, path }) => `${kind} ${path}`);
  };

  test.each([
    ["beside it", [back(gone)], [back(gone, field)], "steps.0.expect.0"],
    ["beside it and another", [back(gone, field)], [back(gone, field, title)], "steps.0.expect.0"],
    ["on the action before its wait", [back(), wait(gone)], [back(field), wait(gone)], "steps.1.expect.0"],
    ["in a wait before its wait", [back(), wait(gone)], [back(), wait(field), wait(gone)], "steps.1.expect.0"],
  ])("is loosened by a new element expectation %s", (_, was, now, path) => {
    expect(findings(was, now)).toEqual([`loosened ${path}`]);
  });

  test.each([1000, 2000, 20_000])("is loosened when a wait loses its time-out of %d", (timeoutMs) => {
    const versions = [{ ...gone, timeoutMs }, gone].map((absence) => [back(field), wait(absence)]);
    expect(findings(...versions)).toEqual(["loosened steps.1.expect.0.timeoutMs"]);
  });

  test("is not loosened by one that belongs to an earlier action", () => {
    expect(findings([back(), back(gone)], [back(field), back(gone)])).toEqual([]);
  });

  test("is loosened by a shorter time-out even beside an element, which may have been there all along", () => {
    expect(findings([back(gone, field)], [back({ ...gone, timeoutMs: 1 }, field)])).toEqual([
      "loosened steps.0.expect.0.timeoutMs",
    ]);
  });
});
