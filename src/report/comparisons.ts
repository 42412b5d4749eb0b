import { Failure } from "../platform/failure.ts";
import type { Comparison, StepReport } from "./report.ts";
import { allSteps } from "./steps.ts";

/** The screenshots, in a step or the steps inside it, that have no baseline or differ from it. */
export function failedComparisons(step: StepReport): Comparison[] {
  return allSteps([step]).flatMap(({ comparisons = [] }) => comparisons.filter(({ status }) => status !== "same"));
}

export function failureOfComparison({ name, baseline, status, share = 1, tolerance, sizes }: Comparison): Failure {
  if (status === "missing")
    return new Failure("BASELINE_MISSING", `The screenshot "${name}" has no baseline at ${baseline}.`);
  const how = sizes
    ? `is ${sizes[1]} pixels, and ${baseline} is ${sizes[0]}`
    : `differs from ${baseline} in ${percent(share)} of its pixels${tolerance ? `, where ${percent(tolerance)} may` : ""}`;
  return new Failure("EXPECT_SCREENSHOT_FAILED", `The screenshot "${name}" ${how}.`);
}

function percent(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}
