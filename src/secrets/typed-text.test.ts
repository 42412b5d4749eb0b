import { expect, test } from "bun:test";
import { evidentPasswords } from "./typed-text.ts";

test.each([
  ["password", true],
  ["card_pin", true],
  ["PIN", true],
  ["shipping_address", false],
  ["spinner", false],
])("text for the field %s is known as a password before the run: %p", (resourceId, isPassword) => {
  const steps = [{ action: "inputText", locator: { resourceId }, text: "4711" }] as const;
  expect(evidentPasswords(steps)).toEqual(isPassword ? ["4711"] : []);
});
