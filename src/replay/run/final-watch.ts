import { Failure } from "../../platform/failure.ts";
import { foregroundProblem, oneOf } from "../rules/foreground-check.ts";
import { NotYet } from "../rules/not-yet.ts";
import { isFinalScreen, recheck } from "../rules/run-end.ts";
import { isSettled } from "../rules/settle.ts";
import type { Timeline } from "../rules/timeline.ts";
import { blindSpot } from "../rules/unseen.ts";
import type { AppSession } from "../step/app-session.ts";
import type { Handover } from "../step/handover.ts";
import { waitFor, watchUntil } from "../step/wait.ts";

/**
 * A step can end the moment that it has proof, and the app can still go back on it. So the screen is watched until it
 * has settled and a second has passed since the last action, and must then still show what the last step asked for.
 */
export async function watchFinalScreen(
  app: AppSession,
  last: Handover,
  onSample: (seen: Timeline) => void,
): Promise<void> {
  const wanted = oneOf(last.leftApp ? [] : (last.apps ?? [app.packageName]), app.packageName, last.activity);
  const settled = (): Promise<Timeline> =>
    watchUntil(app.watch, (seen, first) => {
      onSample(seen);
      return isFinalScreen(first, seen) ? seen : undefined;
    });
  const inPlace = (seen: Timeline): Timeline | NotYet =>
    foregroundProblem(seen.latest, wanted, "ACTIVITY_AFTER_MISMATCH") ?? seen;

  let final = await settled();
  if (inPlace(final) instanceof NotYet) {
    // Another Activity may be only passing by, as an autofill service's does. It gets one chance to go again.
    await waitFor(app.watch, app.timeoutMs, inPlace);
    final = await settled();
    const problem = inPlace(final);
    if (problem instanceof NotYet) {
      throw new Failure(problem.code, `The final screen is not ${problem.wanted}: ${problem.seen}.`, problem.extra);
    }
  }
  if (!isSettled(final)) app.notes.push("The final screen did not settle.");
  const spot = blindSpot(final.latest.screen);
  if (spot) app.notes.push(`The final screen was not all in view: ${spot.seen}.`);
  for (const met of last.met) {
    const finding = recheck(met, final);
    if (finding instanceof Failure) throw finding;
    if (finding) app.notes.push(finding);
  }
}
