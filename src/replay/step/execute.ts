import { isPermissionPrompt, type ScreenSample } from "../../device/screen/sample.ts";
import { expectationsOf, isNegative } from "../../journey/expectation-schema.ts";
import { type GroupStep, locatorOf, type Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { now } from "../../platform/time.ts";
import type { StepReport } from "../../report/report.ts";
import { locate } from "../../screen/locate.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { bridge, type RunNested } from "../actions/bridge.ts";
import { hideKeyboard, openLink, pressKey, relaunch, rotate, screenshot } from "../actions/device-actions.ts";
import { drag, swipe, tap } from "../actions/gestures.ts";
import { clearText, inputText } from "../actions/input-text.ts";
import { scrollTo } from "../actions/scroll-to.ts";
import { PERMISSION_HINT } from "../rules/foreground-check.ts";
import { prove } from "../rules/prove.ts";
import { ready } from "../rules/ready.ts";
import { saveLayout } from "../run/evidence.ts";
import type { AppSession } from "./app-session.ts";
import { diagnose } from "./diagnose.ts";
import { blankReport, type StepOptions, StepRun } from "./step-run.ts";
import { NotYet, settle, waitFor } from "./wait.ts";

export interface StepOutcome {
  /** With secrets masked. */
  report: StepReport;
  failure?: Failure;
  /** Something was sent to the device, so the step may have had an effect even if it failed. */
  acted: boolean;
  /** Milliseconds spent waiting to act, acting, and proving. */
  timing: { readyMs: number; actionMs: number; proofMs: number };
}

/** The one step executor: Ready, Act, Prove and Settle. It never throws; a failure comes back diagnosed. */
export async function executeStep(app: AppSession, step: Step, options: StepOptions): Promise<StepOutcome> {
  const run = new StepRun(app, step, options);
  const begun = now();
  const actionsBefore = app.actions;
  const failure = await runStep(run).then(
    () => undefined,
    (error) => diagnose(app, withPromptHint(app, error), actionsBefore),
  );
  const { acted, actedFrom = begun, actedUntil = begun } = run;
  const timing = { readyMs: actedFrom - begun, actionMs: actedUntil - actedFrom, proofMs: now() - actedUntil };
  return { report: app.secrets.maskData(run.report), failure, acted, timing };
}

/** What the step after `steps[index]` looks for first. */
export function targetAfter(steps: readonly Step[], index: number): Locator | undefined {
  const next = steps[index + 1];
  if (next?.action !== "wait") return next && locatorOf(next);
  return expectationsOf(next)
    .filter((expectation) => expectation.type === "element")
    .find((element) => !isNegative(element))?.locator;
}

async function runStep(run: StepRun): Promise<void> {
  const { app, step, options, report } = run;
  try {
    await perform(run);
    if (!options.externalPackage) {
      app.leadsTo = { activity: step.activity?.after, away: step.action === "pressKey" && step.key === "home" };
    }
    const patienceMs = step.action === "wait" ? step.giveUpAfterMs : undefined;
    await prove(run, {
      mustRest: step.action === "wait" && !step.expect && !patienceMs,
      patienceMs,
      alwaysSettle: options.alwaysSettle,
    });
    if (report.status !== "skipped") report.status = "passed";
  } catch (error) {
    report.status = error instanceof Failure && error.code === "MANUAL_STEP_REQUIRED" ? "manualRequired" : "failed";
    if (report.locator?.status === "failed" && error instanceof Error) report.locator.message = error.message;
    throw error;
  } finally {
    run.logs.stop();
    if (run.acted) report.acted = true;
    const shown = app.watch.last;
    if (shown) report.layoutPath ??= saveLayout(app, shown, `steps/${run.id}-layout.json`);
    report.finishedAtMs = now() - app.startedAt;
    report.durationMs = report.finishedAtMs - report.startedAtMs;
  }
}

async function perform(run: StepRun): Promise<void> {
  const { step } = run;
  const narrowed = <S extends Step>(_: S): StepRun<S> => run as StepRun<S>;
  switch (step.action) {
    case "click":
    case "longClick":
    case "doubleClick":
      return tap(run, step.locator);
    case "inputText":
      return inputText(narrowed(step));
    case "clearText":
      return clearText(narrowed(step));
    case "swipe":
      return swipe(narrowed(step));
    case "scrollTo":
      return scrollTo(narrowed(step));
    case "drag":
      return drag(narrowed(step));
    case "back":
      return pressKey(run, "back");
    case "pressKey":
      return pressKey(run, step.key);
    case "hideKeyboard":
      return hideKeyboard(run);
    case "openLink":
      return openLink(narrowed(step));
    case "rotate":
      return rotate(narrowed(step));
    case "relaunch":
      return relaunch(narrowed(step));
    case "screenshot":
      return screenshot(narrowed(step));
    case "bridge":
      return bridge(narrowed(step), runNested);
    case "group":
      return group(narrowed(step));
    case "wait":
      await run.begin(undefined);
      await ready(run, (sample) => sample);
  }
}

const runNested: RunNested = async (parent, steps, externalPackage = parent.options.externalPackage) => {
  const { app } = parent;
  const before = app.beforeLastAction;
  const beforeInner = externalPackage ? undefined : parent.options.beforeInner;
  const reports: StepReport[] = [];
  parent.report.steps = reports;
  for (const [index, step] of steps.entries()) {
    const id = `${parent.id}${externalPackage ? "-external" : ""}-${String(index + 1).padStart(3, "0")}`;
    const run = new StepRun(app, step, {
      index,
      id,
      externalPackage,
      nextTarget: targetAfter(steps, index),
      beforeInner,
      beforeAct: beforeInner && ((sample) => beforeInner(step, sample)),
    });
    reports.push(run.report);
    await runStep(run).finally(() => {
      parent.acted ||= run.acted;
    });
  }
  // A bridge's expectation is about the app, so it is measured against the app's screen before the trigger.
  if (externalPackage) app.beforeLastAction = before;
};

async function group(run: StepRun<GroupStep>): Promise<void> {
  const { app, step, report } = run;
  const { locator, absent = false, timeoutMs = 0 } = step.when;
  const holds = ({ screen }: ScreenSample): boolean =>
    ["found", "ambiguous"].includes(locate(screen, locator).status) !== absent;
  await ready(run, (sample) => sample);
  const deadline = now() + timeoutMs;
  await waitFor(app.watch, Number.POSITIVE_INFINITY, (sample) =>
    holds(sample) || timeoutMs === 0 || sample.begunAt >= deadline
      ? sample
      : new NotYet("LOCATOR_NOT_FOUND", "the condition", "not yet"),
  );
  const { sample, settled } = await settle(app.watch);
  if (!settled) run.note("The screen did not come to rest, so `when` was judged on a moving one.");
  await run.begin(sample);
  if (holds(sample)) return runNested(run, step.steps);
  report.status = "skipped";
  report.steps = step.steps.map((inner, index) => blankReport(app, inner, index, "skipped"));
}

function withPromptHint({ watch }: AppSession, error: unknown): unknown {
  const front = watch.recent.at(-1)?.foreground;
  if (!(error instanceof Failure) || error.exitCode !== 1 || !front || !isPermissionPrompt(front)) return error;
  const message = `${error.message} A permission prompt is in front, which launch.permissions would avoid.`;
  return new Failure(error.code, message, { hint: PERMISSION_HINT, details: error.details });
}
