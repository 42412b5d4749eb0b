import * as v from "valibot";
import { TextSchema, VariableNameSchema } from "../../platform/fields.ts";
import { patternProblem } from "../../platform/pattern.ts";
import { describeLocator } from "../../screen/locate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { defineAction } from "./definition.ts";

export const read = defineAction({
  summary: "keep an element's text in a variable",
  entries: { locator: LocatorSchema, into: VariableNameSchema, pattern: v.optional(TextSchema) },
  rule({ pattern }) {
    const problem = pattern && patternProblem(pattern);
    return problem && `pattern is not a regular expression: ${problem}`;
  },
  describe: ({ locator, into }) => `${describeLocator(locator)} into ${into}`,
  locators: { locator: "source" },
  texts: { into: "name", pattern: "pattern" },
  sets: ({ into }) => [into],
  policy: "inner",
  onlyLooks: true,
  ask: async (questions) => ({
    locator: await questions.element("The text of which element?"),
    into: await questions.text("Into which variable?"),
  }),
});
