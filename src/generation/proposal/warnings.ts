import type { Step } from "../../journey/step-schema.ts";
import type { ExpectationReport, StepReport } from "../../report/report.ts";
import { allSteps, expectationReports } from "../../report/steps.ts";

/** The expectations, in a step or the steps inside it, that held before their action too. */
export function heldBefore(report: StepReport): ExpectationReport[] {
  return allSteps([report]).flatMap((step) => expectationReports(step).filter((one) => one.heldBefore));
}

/** What makes a step that passed a weak part of a Journey. */
export function warningsOf(step: Step, report: StepReport, changedNothing: boolean): string[] {
  const reports = allSteps([report]);
  const warnings = [
    ...heldBefore(report).map((one) => `${one.description} held before the action too, so it proves nothing about it.`),
    ...reports.flatMap(({ notes = [] }) => notes),
  ];
  if (reports.some(({ status }) => status === "skipped")) {
    warnings.push("The group's `when` does not hold now, so its steps have not been tried.");
  }
  if (step.action === "bridge" && step.replayMode === "manual") {
    warnings.push("This bridge is manual: every replay will need a person at a terminal.");
  }
  if (step.action === "click" && !step.expect && changedNothing) {
    warnings.push(
      "The click changed nothing on the screen. If the app is slow to answer, give the step an `expect` to wait for.",
    );
  }
  return warnings;
}

/** Answers leave out a list that is empty. */
export function unlessEmpty<T>(list: readonly T[]): T[] | undefined {
  return list.length > 0 ? [...list] : undefined;
}
