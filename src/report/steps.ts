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

/** The innermost step that ended the run, if a step did. */
export function failedStep(report: Pick<Report, "steps">): NumberedStep | undefined {
  return numberedSteps(report.steps).findLast(({ step }) => ["failed", "manualRequired"].includes(step.status));
}

export function expectationReports(step: StepReport): ExpectationReport[] {
  return step.expectations ?? (step.expectation ? [step.expectation] : []);
}
