import { expect, test } from "bun:test";
import { fillVariables } from "../journey/variables.ts";
import { conceal, holdsSecret } from "./conceal.ts";
import { Secrets } from "./secrets.ts";

const VARIABLES = new Map(Object.entries({ TOKEN: "to.ken 1", PIN: "4711" }));

const stepWith = (text, pattern) => ({
  action: "group",
  when: { locator: { resourceId: `row_${text}`, within: { label: text } } },
  steps: [
    { action: "relaunch", url: `shop://${text}`, extras: { token: text, count: 1 } },
    { action: "screenshot", name: text, expect: { type: "logcat", tag: text, pattern, match: "regex" } },
    { action: "bridge", description: text, triggerLocator: { text }, externalSteps: [{ action: "inputText", text }] },
  ],
  expect: [{ type: "element", locator: { text: pattern, match: "regex" }, text }],
});

test("a value becomes its variable in all of a step's text, and filling it in gives the step back", () => {
  const step = stepWith("to.ken 1", "to\\.ken 1");
  const concealed = conceal(step, VARIABLES);
  expect(concealed).toEqual(stepWith("${TOKEN}", "${TOKEN}"));
  expect(fillVariables(concealed, VARIABLES)).toEqual(step);
  expect(holdsSecret(concealed, new Secrets(VARIABLES))).toBe(false);
});

test("a variable's own name is left alone", () => {
  expect(conceal("${PASSWORD} PASS", new Map([["PASSWORD", "PASS"]]))).toBe("${PASSWORD} ${PASSWORD}");
});

test.each([[{ action: "openLink", url: "shop://x?t=to.ken%201" }], [{ action: "relaunch", extras: { pin: 4711 } }]])(
  "a spelling that no variable can stand for is noticed: %j",
  (step) => {
    expect(holdsSecret(conceal(step, VARIABLES), new Secrets(VARIABLES))).toBe(true);
  },
);
