import type { When } from "../../journey/actions/group.ts";
import { whenHolds } from "../../journey/steps.ts";
import { now } from "../../platform/time.ts";
import { timedOut } from "../rules/not-yet.ts";
import { whenUnseen } from "../rules/unseen.ts";
import type { AppSession } from "../step/app-session.ts";
import { readyScreen } from "../step/await-ready.ts";
import { blankReport } from "../step/step-run.ts";
import { settle, waitFor, watchUntil } from "../step/wait.ts";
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
  const { sample, settled } = await settleInView(app, step.when);
  if (!settled) run.note("The screen did not settle, so `when` was judged on a moving one.");
  if (whenHolds(sample.screen, step.when)) {
    await runInnerSteps(step.steps);
  } else {
    report.status = "skipped";
    report.steps = step.steps.map((inner, index) => blankReport(app, inner, index, "skipped"));
  }
  return { carriesOn: true };
};

/** Settles on a screen on which `when` can be judged. What hides its element gets the step's time to go. */
async function settleInView({ watch, timeoutMs }: AppSession, when: When): ReturnType<typeof settle> {
  const deadline = now() + timeoutMs;
  for (;;) {
    const outcome = await settle(watch);
    const problem = whenUnseen(outcome.seen, when);
    if (!problem) return outcome;
    if (now() >= deadline) throw timedOut(problem, timeoutMs, []);
    await waitFor(watch, deadline - now(), (seen) => whenUnseen(seen, when) ?? seen);
  }
}
