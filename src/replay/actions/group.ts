import { readyScreen } from "../step/await-ready.ts";
import { conditionHolds } from "../step/condition.ts";
import { skippedReports } from "../step/inner-steps.ts";
import type { Runner } from "./runner.ts";

export const group: Runner<"group"> = async (run, runInnerSteps) => {
  const { app, step, report } = run;
  const needsNoScreen = !step.when?.locator && !step.activity?.before;
  if (!needsNoScreen) await readyScreen(run);
  if (!step.when || (await conditionHolds(run, step.when))) {
    await runInnerSteps(step.steps);
  } else {
    report.status = "skipped";
    report.steps = skippedReports(app, step.steps);
  }
  return { carriesOn: true, needsNoScreen };
};
