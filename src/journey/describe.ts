import { describeLocator } from "../screen/locate.ts";
import { type AnyStep, definitionOf, locatorOf } from "./step-schema.ts";

/** One line for people. It never holds typed text, which may be a password. */
export function describeStep(step: AnyStep): string {
  const { describe } = definitionOf(step);
  const locator = locatorOf(step);
  const details = describe ? describe(step) : locator && describeLocator(locator);
  return details ? `${step.action} ${details}` : step.action;
}
