import * as v from "valibot";
import { patternProblem } from "../../platform/pattern.ts";
import { describeLocator } from "../../screen/locate.ts";
import { type Locator, MatchSchema, WordsSchema } from "../../screen/locator-schema.ts";
import { auditLocator } from "../audit/locators.ts";
import { defineExpectation } from "./definition.ts";

/** A toast's words are compared as an element's are. */
export function toastLocator({ text, match, ignoreCase }: Locator): Locator {
  return { text, ...(match && { match }), ...(ignoreCase && { ignoreCase }) };
}

export const toast = defineExpectation({
  entries: {
    text: WordsSchema,
    match: v.optional(MatchSchema),
    ignoreCase: v.optional(v.boolean()),
    absent: v.optional(v.boolean()),
  },
  failureCode: "EXPECT_TOAST_FAILED",
  rule({ match, text }) {
    const problem = match === "regex" ? patternProblem(text) : undefined;
    return problem && `text: ${problem}`;
  },
  describe: (expectation) =>
    `${expectation.absent ? "no" : "a"} toast with ${describeLocator(toastLocator(expectation))}`,
  isNegative: ({ absent }) => absent === true,
  hearsToasts: () => true,
  texts: { text: ({ match }) => (match === "regex" ? "pattern" : "text") },
  audit: (path, was, now) =>
    auditLocator(`${path}.text`, toastLocator(was), toastLocator(now), was.absent ? "wider" : "narrower"),
});
