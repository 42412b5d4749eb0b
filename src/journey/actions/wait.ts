import * as v from "valibot";
import { MillisecondsSchema } from "../../platform/fields.ts";
import { mayGo, mayShrink } from "../audit/finding.ts";
import { describeExpectation, expectationsOf } from "../expectation-schema.ts";
import { defineAction } from "./definition.ts";

export const wait = defineAction({
  summary: "wait for the screen to settle",
  entries: { giveUpAfterMs: v.optional(MillisecondsSchema) },
  describe(step) {
    const [first] = expectationsOf(step);
    return first && `for ${describeExpectation(first)}`;
  },
  policy: "allow",
  onlyLooks: true,
  needsNoTarget: true,
  audit: { giveUpAfterMs: (path, was, now) => (was && now ? mayShrink(path, was, now) : mayGo(path, was, now)) },
});
