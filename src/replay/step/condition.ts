import type { ScreenSample } from "../../device/screen/sample.ts";
import { valueHolds, type When, whenHolds } from "../../journey/actions/when.ts";
import { appOf } from "../../journey/apps.ts";
import { now } from "../../platform/time.ts";
import { timedOut } from "../rules/not-yet.ts";
import { whenUnseen } from "../rules/unseen.ts";
import type { AppSession } from "./app-session.ts";
import type { StepRun } from "./step-run.ts";
import { settle, waitFor, watchUntil } from "./wait.ts";

/** Judges a group's `when` or a loop's `while`. One about a variable needs no screen, and one about an `app` needs that in front. */
export async function conditionHolds(run: StepRun, when: When): Promise<boolean> {
  const { app } = run;
  const { timeoutMs, variable } = when;
  if (variable) return valueHolds(app.values.all.get(variable), when);
  const holds = ({ foreground, screen }: ScreenSample): boolean =>
    foreground.packageName === (appOf(run.step) ?? foreground.packageName) && whenHolds(screen, when);
  if (timeoutMs) {
    await watchUntil(
      app.watch,
      ({ latest }, first) => holds(latest) || latest.begunAt >= first.readUntil + timeoutMs || undefined,
    );
  }
  const { sample, settled } = await settleInView(app, when);
  if (!settled) run.note("The screen did not settle, so `when` was judged on a moving one.");
  return holds(sample);
}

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
