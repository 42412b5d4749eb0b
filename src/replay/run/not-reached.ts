import type { AnyStep, Step } from "../../journey/step-schema.ts";
import { innerStepsOf } from "../../journey/steps.ts";
import type { Report, StepReport } from "../../report/report.ts";
import type { AppSession } from "../step/app-session.ts";
import { blankReport } from "../step/step-run.ts";

/** The steps that come after the last one attempted: those inside it, and then those beside it. */
export function stepsNotReached(
  app: AppSession,
  planned: readonly AnyStep[],
  attempted: readonly StepReport[],
  above = "",
): NonNullable<Report["notReached"]> {
  const last = attempted.at(-1);
  // The rounds of a loop are numbered on from each other, and only the rest of the last one counts.
  const earlierRounds = last ? last.index - (last.index % planned.length) : 0;
  return planned.flatMap((step, at) => {
    const index = earlierRounds + at;
    const number = `${above}${index + 1}`;
    const inside = (reports: readonly StepReport[] = []): NonNullable<Report["notReached"]> =>
      stepsNotReached(app, innerStepsOf(step), reports, `${number}.`);
    if (index < attempted.length) return index === last?.index && last.status !== "passed" ? inside(last.steps) : [];
    const { description } = blankReport(app, app.values.preview(step as Step), index, "notRun");
    return [{ number, description }, ...inside()];
  });
}
