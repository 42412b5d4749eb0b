import type { Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import type { AppSession, StepOptions } from "../../replay/index.ts";
import {
  diagnose,
  executeStep,
  isPermissionPrompt,
  looksSame,
  type ScreenSample,
  type StepOutcome,
} from "../../replay/index.ts";
import type { StepReport } from "../../report/report.ts";
import { expectationReports } from "../../report/steps.ts";
import type { Screen } from "../../screen/screen.ts";
import { arrive } from "../commands/observe.ts";
import { withoutPasswords, withTypedPasswords } from "../secrets/passwords.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { leavesApp } from "../session/attach.ts";
import { checkScenario } from "./bridges.ts";
import { parseStep } from "./parse.ts";
import { withTargetEvidence } from "./targets.ts";

/** The screen has just been seen, so a target that is not ready by then will not be. */
const READY_TIMEOUT_MS = 3_000;

/** Another app that flashes by, as an autofill service does, is gone by then. */
const ESCAPE_TIMEOUT_MS = 1_500;

/** The step as it may be stored before it runs: its passwords as variables, its indexes with evidence. */
export function storable(step: Step, screen: Screen, variables: JourneyVariables): Step {
  const hidden = withoutPasswords(step, screen, variables);
  return withTargetEvidence(hidden, variables.fill(hidden), screen);
}

/** The step with its variables' values. One of them may leave a locator empty, so it is checked again. */
export function runnable(step: Step, variables: JourneyVariables): Step {
  return parseStep(variables.fill(step), "The step, with its variables filled in");
}

export interface Performance extends StepOutcome {
  /** The step as a Journey holds it, with what was seen of its Activities and its bridge. */
  step: Step;
  /** The settled screen after a step that passed. */
  sample?: ScreenSample;
  warnings: string[];
}

/** Runs a new step on the executor that `verify` uses, up to a settled screen. Its failure comes back diagnosed. */
export async function perform(
  app: AppSession,
  step: Step,
  variables: JourneyVariables,
  options: Pick<StepOptions, "index" | "beforeAct" | "beforeInner">,
): Promise<Performance> {
  const filled = runnable(step, variables);
  const outcome = await executeStep(app, filled, {
    ...options,
    alwaysSettle: true,
    readyTimeoutMs: READY_TIMEOUT_MS,
    escapeTimeoutMs: ESCAPE_TIMEOUT_MS,
    onEscape: (packageName) => filled.action === "bridge" && checkScenario(filled, packageName),
  });
  const recorded = withTypedPasswords(step, app, variables);
  if (outcome.failure) return { ...outcome, step: recorded, warnings: [] };
  try {
    const launches = (step.action === "relaunch" || step.action === "openLink") && !step.activity?.after;
    const sample = launches || !app.watch.last ? await arrive(app) : app.watch.last;
    app.signal.throwIfAborted();
    // Which launcher is in front after the Home key says nothing about the app.
    const after = leavesApp(step) ? undefined : sample.foreground.activity;
    const { escapedPackageName } = outcome.report;
    const seen = { activity: { ...step.activity, after }, ...(escapedPackageName && { escapedPackageName }) };
    const warnings = [...warningsOf(outcome.report), ...cautionsFor(step, app.beforeLastAction, sample)];
    return { ...outcome, step: { ...recorded, ...seen }, sample, warnings };
  } catch (error) {
    return { ...outcome, step: recorded, warnings: [], failure: await diagnose(app, error) };
  }
}

/** The step with the Activity that it begins on. After the Home key that is a launcher's, which binds nothing. */
export function beginningOn(step: Step, { packageName, leadsTo }: AppSession, { foreground }: ScreenSample): Step {
  const comesBack = leadsTo.away && (step.action === "relaunch" || step.action === "openLink");
  if (comesBack) return { ...step, activity: { ...step.activity, before: undefined } };
  if (foreground.packageName === packageName || isPermissionPrompt(foreground)) {
    return { ...step, activity: { before: foreground.activity, ...step.activity } };
  }
  throw new Failure("PACKAGE_ESCAPE", `${foreground.packageName} is in front, not ${packageName}.`, {
    hint: leadsTo.away
      ? "After the Home key, only `relaunch` and `openLink` bring the app back."
      : "Bring the app back; in a session, `taphound generation undo --steps 0` replays the steps so far.",
  });
}

function cautionsFor(step: Step, before: ScreenSample | undefined, after: ScreenSample): string[] {
  if (step.action === "bridge" && step.replayMode === "manual") {
    return ["This bridge is manual: every replay will need a person at a terminal."];
  }
  if (step.action !== "click" || step.expect || !before || !looksSame(before, after)) return [];
  return [
    "The click changed nothing on the screen. If the app is slow to answer, give the step an `expect` to wait for.",
  ];
}

/** What the executor noted about a step that passed. */
function warningsOf(report: StepReport): string[] {
  const expectations = expectationReports(report);
  return [
    ...expectations
      .filter(({ heldBefore }) => heldBefore)
      .map(({ description }) => `${description} held before the action too, so it proves nothing about it.`),
    ...(report.status === "skipped" ? ["The group's `when` does not hold now, so its steps have not been tried."] : []),
    ...(report.notes ?? []),
    ...(report.status === "skipped" ? [] : (report.steps ?? []).flatMap(warningsOf)),
  ];
}
