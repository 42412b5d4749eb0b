import type { ExpectationReport, Report, StepReport } from "./report.ts";

export interface NumberedStep {
  /** From 1, as people count: "3", or "3.2" inside a group or a bridge. */
  number: string;
  step: StepReport;
}

/** Every step in order, each followed by those inside it. */
export function numberedSteps(steps: readonly StepReport[], above = ""): NumberedStep[] {
  return steps.flatMap((step) => {
    const number = `${above}${step.index + 1}`;
    return [{ number, step }, ...numberedSteps(step.steps ?? [], `${number}.`)];
  });
}

export function allSteps(steps: readonly StepReport[]): StepReport[] {
  return numberedSteps(steps).map(({ step }) => step);
}

/** The innermost step that the run's failure is about, if it is about one. */
export function failedStep({
  steps,
  primaryFailure,
}: Pick<Report, "steps"> & { primaryFailure?: { stepIndex?: number } }): NumberedStep | undefined {
  // A run goes on after a screenshot that differs, so several steps may have failed.
  const blamed = steps.filter(({ index }) => index === primaryFailure?.stepIndex);
  return numberedSteps(blamed).findLast(({ step }) => ["failed", "manualRequired"].includes(step.status));
}

export function expectationReports(step: StepReport): ExpectationReport[] {
  return step.expectations ?? (step.expectation ? [step.expectation] : []);
}
