import * as v from "valibot";
import { quote, shorten } from "../../platform/text.ts";
import { describeLocator } from "../../screen/locate.ts";
import { type Locator, LocatorSchema, STATES } from "../../screen/locator-schema.ts";
import { mayArrive, mayGo } from "../audit/finding.ts";
import { auditLocator } from "../audit/locators.ts";
import { auditCount, type Count, CountSchema, describeCount, rangeOf } from "./count.ts";
import { defineExpectation } from "./definition.ts";

function isAbsence({ absent, count }: { absent?: boolean; count?: Count }): boolean {
  return absent === true || rangeOf(count).max === 0;
}

/** A toast has words and nothing else, so these are the only keys of a locator that it can meet. */
const TOAST_KEYS: readonly (keyof Locator)[] = ["text", "label", "match", "ignoreCase", "pick"];

function isOnlyWords(locator: Locator): boolean {
  const keys = Object.keys(locator) as (keyof Locator)[];
  return (
    keys.every((key) => locator[key] === undefined || TOAST_KEYS.includes(key)) && !locator.text !== !locator.label
  );
}

export const element = defineExpectation({
  entries: {
    locator: LocatorSchema,
    absent: v.optional(v.boolean()),
    text: v.optional(v.string()),
    count: v.optional(CountSchema),
    ...v.entriesFromList(STATES, v.optional(v.boolean())),
    /** The element may say something else by the end of the run, as a progress message does. */
    transient: v.optional(v.boolean()),
    /** A toast with the locator's words counts as the element. */
    orToast: v.optional(v.boolean()),
  },
  failureCode: "EXPECT_ELEMENT_FAILED",
  rule(expectation) {
    const { absent, orToast, locator } = expectation;
    const other = (["text", "count", ...STATES] as const).find((key) => expectation[key] !== undefined);
    if (absent && other) return `an absent element has no ${other}; put the condition in the locator`;
    if (orToast && other) return `a toast has only the locator's words, so orToast excludes ${other}`;
    if (!orToast || isOnlyWords(locator)) return undefined;
    return "orToast needs a locator with text or label, and at most match, ignoreCase and pick beside it";
  },
  describe(expectation) {
    const conditions = [
      expectation.text === undefined ? [] : `text ${quote(shorten(expectation.text, 200))}`,
      expectation.count === undefined ? [] : `count ${describeCount(expectation.count)}`,
      STATES.flatMap((state) => (expectation[state] === undefined ? [] : `${state}=${expectation[state]}`)),
    ].flat();
    const subject = `${expectation.absent ? "no " : ""}${describeLocator(expectation.locator)}`;
    if (expectation.orToast) return `${subject} on the screen or as a toast`;
    return conditions.length > 0 ? `${subject} with ${conditions.join(", ")}` : subject;
  },
  isNegative: isAbsence,
  onScreen: true,
  hearsToasts: ({ orToast }) => orToast === true,
  locators: { locator: "expectation" },
  texts: { text: "text" },
  audit(path, was, now) {
    const transience = mayGo(`${path}.transient`, was.transient, now.transient);
    if (isAbsence(was)) {
      return [
        ...auditLocator(`${path}.locator`, was.locator, now.locator, "wider"),
        ...mayArrive(`${path}.orToast`, was.orToast || undefined, now.orToast),
        ...transience,
      ];
    }
    const { min, max } = rangeOf(was.count);
    return [
      ...auditLocator(`${path}.locator`, was.locator, now.locator, min === 1 && max === 1 ? "narrower" : "same"),
      ...auditCount(`${path}.count`, was.count, now.count),
      ...mayGo(`${path}.orToast`, was.orToast, now.orToast),
      ...(["text", ...STATES] as const).flatMap((key) => mayArrive(`${path}.${key}`, was[key], now[key])),
      ...transience,
    ];
  },
});
