import { KEY_CODES } from "../../journey/actions/press-key.ts";
import { holdsSteps } from "../../journey/step-schema.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { foregroundProblem, oneOf, type WantedForeground } from "../rules/foreground-check.ts";
import { NotYet } from "../rules/not-yet.ts";
import { backClosesKeyboard, type ReachOf, type Target, targetIn } from "../rules/ready.ts";
import type { Timeline } from "../rules/timeline.ts";
import { waitsForApp } from "../rules/unseen.ts";
import { waitAskingKeyboard } from "./await-keyboard.ts";
import type { StepRun } from "./step-run.ts";
import { waitFor } from "./wait.ts";

/** Waits until the step's `activity.before` is in front, and `need` is content with the screen. */
export function ready<T>(run: StepRun, need: (seen: Timeline) => T | NotYet): Promise<T> {
  const { app, step, options, report } = run;
  const wanted = wantedBefore(run);
  // An author has seen only the screen before the step, so what follows its first input gets the usual time.
  const timeoutMs = (report.acted ? undefined : options.readyTimeoutMs) ?? app.timeoutMs;
  return waitAskingKeyboard(app, timeoutMs, (seen) => {
    const problem = foregroundProblem(seen.latest, wanted, "ACTIVITY_BEFORE_MISMATCH");
    if (!report.acted) {
      const actual = seen.latest.foreground.activity;
      report.activity = {
        before: { status: problem ? "failed" : "passed", expected: wanted.activity, actual },
        after: { status: "notRun", expected: step.activity?.after },
      };
    }
    return problem ?? waitsForApp(step, seen.latest.screen) ?? need(seen);
  });
}

function wantedBefore({ app, step, options, otherApp, handover }: StepRun): WantedForeground {
  const [own, activity] = [app.packageName, step.activity?.before];
  if (options.externalPackage) return { packageName: options.externalPackage, activity };
  // That its app is in front is part of a group's condition, so it begins wherever the Journey is.
  if (holdsSteps(step) && step.app) {
    return oneOf(handover.leftApp ? [] : [step.app, own, ...(handover.apps ?? [])], own, activity);
  }
  return oneOf([otherApp ?? own], own, activity);
}

/** For a step that needs only the right Activity. */
export function readyScreen(run: StepRun): Promise<Timeline> {
  return ready(run, (seen) => seen);
}

/** For a step that starts the app. After the Home key, or steps in another app, it does not ask for the app to be in front. */
export function readyToStartApp(run: StepRun): Promise<Timeline> {
  const { leftApp, apps = [] } = run.handover;
  return leftApp || run.step.action === "openApp" || apps.some((name) => name !== run.app.packageName)
    ? waitFor(run.app.watch, run.app.timeoutMs, (seen) => seen)
    : readyScreen(run);
}

/** As `ready`, but if what `need` wants is under the keyboard, closes that first. It does so only once. */
export function readyPastKeyboard<T>(run: StepRun, need: (seen: Timeline) => T | NotYet): Promise<T> {
  return pastKeyboard(run, need, (rule) => ready(run, rule));
}

/** As `readyPastKeyboard`, with any way to `wait` that can ask the keyboard. */
export async function pastKeyboard<T>(
  run: StepRun,
  need: (seen: Timeline) => T | NotYet,
  wait: <R>(rule: (seen: Timeline) => R | NotYet) => Promise<R>,
): Promise<T> {
  const outcome = await wait<{ result: T } | { covered: Timeline }>((seen) => {
    const result = need(seen);
    if (!(result instanceof NotYet)) return { result };
    if (!result.extra.details?.underKeyboard) return result;
    const closes = backClosesKeyboard(seen);
    if (closes === true) return { covered: seen };
    const asksKeyboard = closes instanceof NotYet && closes.extra.asksKeyboard;
    return new NotYet(result.code, result.wanted, result.seen, { ...result.extra, confirming: true, asksKeyboard });
  });
  if ("result" in outcome) return outcome.result;
  await run.prepare(outcome.covered, (input) => input.key(KEY_CODES.back));
  run.note("Closed the keyboard, which covered the target.");
  return wait(need);
}

/** Waits for an element that can be touched now: one match, enabled, uncovered and no longer moving. */
export async function readyTarget(run: StepRun, locator: Locator, reachOf?: ReachOf, force?: boolean): Promise<Target> {
  run.report.locator = { status: "failed", fallbackUsed: false };
  const target = await readyPastKeyboard(run, (seen) => targetIn(seen, locator, { reachOf, force, named: true }));
  run.report.locator = { status: "found", matchedBy: target.matchedBy, fallbackUsed: false };
  if (target.doubt) run.note(target.doubt);
  return target;
}
