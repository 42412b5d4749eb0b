import { shorten } from "../platform/text.ts";
import { describeLocator } from "../screen/locate.ts";
import { appOf } from "./apps.ts";
import { type AnyStep, definitionOf, locatorOf } from "./step-schema.ts";

const MAX_DESCRIPTION_LENGTH = 200;

/** One line for people. It never holds typed text, which may be a password. */
export function describeStep(step: AnyStep): string {
  const { describe } = definitionOf(step);
  const locator = locatorOf(step);
  const details = describe ? describe(step) : locator && describeLocator(locator);
  const app = appOf(step);
  return [step.action, details, app && `in ${app}`].filter(Boolean).join(" ");
}

/** As `describeStep`, after the author's own words for it. A bridge's are for the person who works the other app. */
export function titleOf(step: AnyStep): string {
  const words = step.action !== "bridge" && step.description?.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return words ? `${shorten(words, MAX_DESCRIPTION_LENGTH)}: ${describeStep(step)}` : describeStep(step);
}
