import * as v from "valibot";
import { PositiveSchema } from "../../platform/fields.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { mayGo, mayShrink } from "../audit/finding.ts";
import { auditLocator } from "../audit/locators.ts";
import { defineAction } from "./definition.ts";
import { askDirection, DirectionSchema, STROKE_ENTRIES } from "./gesture-keys.ts";

export const scrollTo = defineAction({
  summary: "scroll until a text shows",
  entries: {
    locator: LocatorSchema,
    container: v.optional(LocatorSchema),
    direction: v.optional(DirectionSchema, "up"),
    ...STROKE_ENTRIES,
    optional: v.optional(v.boolean()),
    maxSwipes: v.optional(v.pipe(PositiveSchema, v.maxValue(100, "must be at most 100")), 20),
  },
  locators: { locator: "goal", container: "container" },
  policy: "allow",
  seconds: 4,
  audit: {
    // An optional step passes when it finds nothing, so a narrower locator makes it do less.
    locator: (path, was, now, { optional }) => auditLocator(path, was, now, optional ? "same" : "narrower"),
    container: (path, was, now, { optional }) => auditLocator(path, was, now, optional ? "same" : "narrower"),
    optional: mayGo,
    maxSwipes: mayShrink,
  },
  ask: async (questions) => ({
    container: await questions.container("Scroll what?"),
    direction: await askDirection(questions),
    locator: { text: await questions.text("Until which text shows?") },
  }),
});
