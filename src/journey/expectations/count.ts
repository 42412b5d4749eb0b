import * as v from "valibot";
import { WholeNumberSchema } from "../../platform/fields.ts";
import { strict } from "../../platform/validate.ts";
import { type Finding, mustStay } from "../audit/finding.ts";

const RangeSchema = v.pipe(
  strict({ min: v.optional(WholeNumberSchema), max: v.optional(WholeNumberSchema) }),
  v.check(({ min, max }) => !!min || max !== undefined, "needs a min above 0 or a max, or any count would do"),
  v.check(({ min = 0, max = min }) => min <= max, "min must not be above max"),
);

/** How many matches there must be: exactly so many, or a range. */
export const CountSchema = v.union([WholeNumberSchema, RangeSchema]);

export type Count = v.InferOutput<typeof CountSchema>;

/** Without a count, there must be exactly one match. */
export function rangeOf(count: Count = 1): { min: number; max: number } {
  if (typeof count === "number") return { min: count, max: count };
  return { min: count.min ?? 0, max: count.max ?? Number.POSITIVE_INFINITY };
}

export function describeCount(count: Count | undefined): string {
  const { min, max } = rangeOf(count);
  if (min === max) return String(min);
  if (min === 0) return `at most ${max}`;
  return Number.isFinite(max) ? `${min} to ${max}` : `at least ${min}`;
}

/** A range may only narrow. */
export function auditCount(path: string, was: Count | undefined, now: Count | undefined): Finding[] {
  if (now === undefined) return mustStay(path, was, now);
  const [before, after] = [rangeOf(was), rangeOf(now)];
  if (after.min >= before.min && after.max <= before.max) return [];
  if (after.min > before.min || after.max < before.max) return mustStay(path, was, now);
  return [{ kind: "loosened", path, message: `the count ${describeCount(was)} became ${describeCount(now)}` }];
}
