import { mostRounds } from "../../journey/actions/repeat.ts";
import { describeWhen } from "../../journey/actions/when.ts";
import type { RepeatStep } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { count } from "../../platform/text.ts";
import { readyScreen } from "../step/await-ready.ts";
import { conditionHolds } from "../step/condition.ts";
import { skippedReports } from "../step/inner-steps.ts";
import type { Runner } from "./runner.ts";

export const repeat: Runner<"repeat"> = async (run, runInnerSteps) => {
  const { app, step, report } = run;
  const needsNoScreen = !step.while?.locator && !step.activity?.before;
  if (!needsNoScreen) await readyScreen(run);
  const limit = mostRounds(step);
  for (report.rounds = 0; !step.times || report.rounds < limit; ) {
    // A round may set a variable that the condition uses.
    const { while: condition } = app.values.fillStep(run.written) as RepeatStep;
    if (condition && !(await conditionHolds(run, condition))) break;
    if (condition && report.rounds === limit) {
      const message = `After ${count(limit, "round")}, still ${describeWhen(condition)}.`;
      throw new Failure("REPEAT_LIMIT_REACHED", message);
    }
    report.rounds++;
    await runInnerSteps(step.steps);
  }
  if (report.rounds === 0) {
    report.status = "skipped";
    report.steps = skippedReports(app, step.steps);
  }
  return { carriesOn: true, needsNoScreen };
};
