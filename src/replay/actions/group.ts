import { whenHolds } from "../../journey/steps.ts";
import { readyScreen } from "../step/await-ready.ts";
import { blankReport } from "../step/step-run.ts";
import { settle, watchUntil } from "../step/wait.ts";
import type { Runner } from "./runner.ts";

export const group: Runner<"group"> = async (run, runInnerSteps) => {
  const { app, step, report } = run;
  const { timeoutMs } = step.when;
  await readyScreen(run);
  if (timeoutMs) {
    await watchUntil(
      app.watch,
      ({ latest }, first) =>
        whenHolds(latest.screen, step.when) || latest.begunAt >= first.readUntil + timeoutMs || undefined,
    );
  }
  const { sample, settled } = await settle(app.watch);
  if (!settled) run.note("The screen did not settle, so `when` was judged on a moving one.");
  if (whenHolds(sample.screen, step.when)) {
    await runInnerSteps(step.steps);
  } else {
    report.status = "skipped";
    report.steps = step.steps.map((inner, index) => blankReport(app, inner, index, "skipped"));
  }
  return { carriesOn: true };
};
