import { type AnyStep, locatorOf } from "../journey/step-schema.ts";
import { editsField, placedSteps } from "../journey/steps.ts";
import { mapStepTexts } from "../journey/texts.ts";
import { TEXT_FIELDS } from "../screen/locator-schema.ts";

export const PASSWORD_WORDS = /passw|passcode|pwd|(?<![a-z])pin(?![a-z])/i;

/** Each text that the steps type. Any of them turns out to be a password if it goes into a password field. */
export function typedTexts(steps: readonly AnyStep[]): string[] {
  const typed = new Set<string>();
  for (const step of steps) {
    mapStepTexts(step, (text, kind) => {
      if (kind === "typed") typed.add(text);
      return text;
    });
  }
  return [...typed];
}

/**
 * Each text that the steps type into a field that their locator calls a password. These are known before the run, and
 * so are masked in its progress lines, in a run that stops short of that step, and in every shard of a suite.
 */
export function evidentPasswords(steps: readonly AnyStep[]): string[] {
  const named = placedSteps(steps).filter(({ step }) => {
    const locator = editsField(step) ? locatorOf(step) : undefined;
    return TEXT_FIELDS.some((field) => PASSWORD_WORDS.test(locator?.[field] ?? ""));
  });
  return typedTexts(named.map(({ step }) => step));
}
