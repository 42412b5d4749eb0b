import * as v from "valibot";
import { PositiveSchema } from "../../platform/fields.ts";
import { count } from "../../platform/text.ts";
import { mayShrink } from "../audit/finding.ts";
import type { RepeatStep } from "../step-schema.ts";
import type { ActionDefinition } from "./definition.ts";
import { askSteps } from "./group.ts";
import { auditWhen, conditionKeys, describeWhen, WhenSchema } from "./when.ts";

const DEFAULT_MAX = 20;
const MAX_ROUNDS = 1_000;

const RoundsSchema = v.pipe(PositiveSchema, v.maxValue(MAX_ROUNDS, `must be at most ${MAX_ROUNDS}`));

/** Its keys but `steps`, which a Journey and a proposal each check in their own way. */
export const repeatEntries = {
  action: v.literal("repeat"),
  times: v.optional(RoundsSchema),
  while: v.optional(WhenSchema),
  max: v.optional(RoundsSchema),
};

/** How often a loop runs its steps at most. */
export function mostRounds({ times, max }: RepeatStep): number {
  return times ?? max ?? DEFAULT_MAX;
}

export const repeat: ActionDefinition<RepeatStep> = {
  summary: "steps to do again and again",
  inner: "steps",
  rule(step) {
    if (step.times === undefined && !step.while) return "needs times, while or both";
    return step.times && step.max && step.times > step.max ? "times is over max" : undefined;
  },
  describe: (step) =>
    [step.times && count(step.times, "time"), step.while && `while ${describeWhen(step.while)}`]
      .filter(Boolean)
      .join(" "),
  ...conditionKeys("while"),
  tests: (step) => (step.while?.variable ? [step.while.variable] : []),
  policy: "inner",
  onlyLooks: true,
  audit: {
    steps: () => [],
    while: auditWhen,
    max: (path, was, now) => mayShrink(path, was ?? DEFAULT_MAX, now ?? DEFAULT_MAX),
  },
  ask: async (questions) => ({
    while: { locator: await questions.element("For as long as which element shows?") },
    steps: await askSteps(questions, "loop"),
  }),
};
