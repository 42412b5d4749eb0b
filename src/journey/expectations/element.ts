import * as v from "valibot";
import { WholeNumberSchema } from "../../platform/fields.ts";
import { quote, shorten } from "../../platform/text.ts";
import { describeLocator } from "../../screen/locate.ts";
import { LocatorSchema, STATES } from "../../screen/locator-schema.ts";
import { mayArrive, mayGo, mustStay } from "../audit/finding.ts";
import { auditLocator } from "../audit/locators.ts";
import { defineExpectation } from "./definition.ts";

function isAbsence({ absent, count }: { absent?: boolean; count?: number }): boolean {
  return absent === true || count === 0;
}

export const element = defineExpectation({
  entries: {
    locator: LocatorSchema,
    absent: v.optional(v.boolean()),
    text: v.optional(v.string()),
    count: v.optional(WholeNumberSchema),
    ...v.entriesFromList(STATES, v.optional(v.boolean())),
    /** The element may say something else by the end of the run, as a progress message does. */
    transient: v.optional(v.boolean()),
  },
  failureCode: "EXPECT_ELEMENT_FAILED",
  rule(expectation) {
    const other =
      expectation.absent && (["text", "count", ...STATES] as const).find((key) => expectation[key] !== undefined);
    return other ? `an absent element has no ${other}; put the condition in the locator` : undefined;
  },
  describe(expectation) {
    const conditions = [
      expectation.text === undefined ? [] : `text ${quote(shorten(expectation.text, 200))}`,
      expectation.count === undefined ? [] : `count ${expectation.count}`,
      STATES.flatMap((state) => (expectation[state] === undefined ? [] : `${state}=${expectation[state]}`)),
    ].flat();
    const subject = `${expectation.absent ? "no " : ""}${describeLocator(expectation.locator)}`;
    return conditions.length > 0 ? `${subject} with ${conditions.join(", ")}` : subject;
  },
  isNegative: isAbsence,
  onScreen: true,
  locators: { locator: "expectation" },
  texts: { text: "text" },
  audit(path, was, now) {
    const transience = mayGo(`${path}.transient`, was.transient, now.transient);
    if (isAbsence(was)) return [...auditLocator(`${path}.locator`, was.locator, now.locator, "wider"), ...transience];
    return [
      ...auditLocator(`${path}.locator`, was.locator, now.locator, (was.count ?? 1) > 1 ? "same" : "narrower"),
      // Without a count, there must be exactly one.
      ...(was.count === undefined && now.count === 1 ? [] : mustStay(`${path}.count`, was.count, now.count)),
      ...(["text", ...STATES] as const).flatMap((key) => mayArrive(`${path}.${key}`, was[key], now[key])),
      ...transience,
    ];
  },
});
