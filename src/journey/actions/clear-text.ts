import * as v from "valibot";
import { PositiveSchema } from "../../platform/fields.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { defineAction } from "./definition.ts";

export const clearText = defineAction({
  summary: "empty a field",
  entries: {
    locator: v.optional(LocatorSchema),
    count: v.optional(v.pipe(PositiveSchema, v.maxValue(10_000, "must be at most 10000"))),
  },
  locators: { locator: "field" },
  policy: "allow",
  ask: async (questions) => ({ locator: await questions.element("Which field?", "field") }),
});
