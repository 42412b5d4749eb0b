import { TouchWithheld } from "../../device/backends/backend.ts";
import { isPermissionPrompt } from "../../device/screen/sample.ts";
import { appsAfter, awaitedApp } from "../../journey/apps.ts";
import { expectationsOf } from "../../journey/expectation-schema.ts";
import type { Step } from "../../journey/step-schema.ts";
import { leavesApp } from "../../journey/steps.ts";
import { Failure } from "../../platform/failure.ts";
import { now } from "../../platform/time.ts";
import { failedComparisons, failureOfComparison } from "../../report/comparisons.ts";
import type { StepReport } from "../../report/report.ts";
import { runnerOf } from "../actions/index.ts";
import type { Performed } from "../actions/runner.ts";
import { comparesPixels } from "../expectations/index.ts";
import { oneOf, type WantedForeground } from "../rules/foreground-check.ts";
import { stillExpected } from "../rules/run-end.ts";
import { isProven } from "../rules/step-end.ts";
import type { AppSession } from "./app-session.ts";
import { awaitProof } from "./await-proof.ts";
import { causeOf, doubtAbout, maskFailure } from "./diagnose.ts";
import type { Handover } from "./handover.ts";
import { InnerFailure, innerStepRunner } from "./inner-steps.ts";
import { type StepOptions, StepRun } from "./step-run.ts";

export interface StepOutcome {
  report: StepReport;
  failure?: Failure;
  /** Something was sent to the device, so the step may have had an effect even if it failed. */
  acted: boolean;
  /** What the next step needs. */
  handover: Handover;
  /** Milliseconds spent waiting to act, acting, and proving. */
  timing: { readyMs: number; actionMs: number; proofMs: number };
}

/** Runs one step by itself, and gives its report and its failure with secrets masked. */
export async function executeStep(
  app: AppSession,
  step: Step,
  previous: Handover,
  options: StepOptions,
): Promise<StepOutcome> {
  const { report, failure: cause, ...rest } = await runStep(app, step, previous, options);
  const failure = cause ?? failedComparisons(report).map(failureOfComparison)[0];
  return { ...rest, report: app.secrets.maskData(report), failure: failure && maskFailure(app, failure) };
}

/**
 * The one executor: Ready, Act, Prove and Settle. It fills in the step's variables itself. It never throws; a failure
 * comes back diagnosed, and not yet masked.
 */
export async function runStep(
  app: AppSession,
  step: Step,
  previous: Handover,
  options: StepOptions,
): Promise<StepOutcome> {
  using run = new StepRun(app, step, previous, options);
  const { report } = run;
  const begun = now();
  let failure: Failure | undefined;
  try {
    if (run.unfilled) throw run.unfilled;
    const performed = await perform(run);
    await run.approval();
    const endsAtOnce = performed.needsNoScreen && !step.expect && !step.activity?.after && !options.alwaysSettle;
    if (!endsAtOnce) await prove(run, performed);
    if (report.status !== "skipped") report.status = failedComparisons(report).length > 0 ? "failed" : "passed";
  } catch (error) {
    if (report.locator?.status === "failed" && error instanceof Error) report.locator.message = error.message;
    const doubt = doubtAbout(app, run.handover.lastAction) ?? doubtAbout(app, previous.lastAction);
    failure = error instanceof InnerFailure ? error.failure : await causeOf(app, withPromptHint(app, error), doubt);
    report.status = failure.code === "MANUAL_STEP_REQUIRED" ? "manualRequired" : "failed";
  }
  if (app.watch.last) report.layoutPath ??= app.evidence.addLayout(app.watch.last, `steps/${run.id}-layout.json`);
  app.pictures?.after(report, run.id);
  report.finishedAtMs = now() - app.startedAt;
  report.durationMs = report.finishedAtMs - report.startedAtMs;
  const { from, until } = run.sending ?? { from: begun, until: begun };
  const timing = { readyMs: from - begun, actionMs: until - from, proofMs: now() - until };
  return { report, failure, acted: !!report.acted, handover: run.handover, timing };
}

/** Ready and Act. A touch that the backend withheld was not sent, so both begin again, for as long as Ready may take. */
async function perform(run: StepRun): Promise<Performed> {
  let deadline: number | undefined;
  for (;;) {
    try {
      return (await runnerOf(run.step)(run, innerStepRunner(run, runStep))) ?? {};
    } catch (error) {
      if (!(error instanceof TouchWithheld)) throw error;
      deadline ??= now() + (run.options.readyTimeoutMs ?? run.app.timeoutMs);
      if (now() < deadline) continue;
      throw new Failure("TARGET_MOVED", `The target was not touched: by the time of each try, ${error.message}.`);
    }
  }
}

/** Prove and Settle. Afterwards the run's handover says where the step led and what it met. */
async function prove(run: StepRun, { carriesOn, readBack = false, settle, giveUpAfterMs }: Performed): Promise<void> {
  const { app, step, options, handover, expectations: checks } = run;
  const activity = step.activity?.after;
  const leftApp = !awaitedApp(step) && (carriesOn ? handover.leftApp : leavesApp(step) || !!options.mayLeaveApp);
  const apps = appsAfter(step, {
    own: app.packageName,
    other: run.otherApp,
    ahead: options.nextApps ?? [],
    ledTo: carriesOn ? (handover.apps ?? []) : undefined,
  });
  const goal = {
    foreground: wantedAfter(run, leftApp ? [] : apps),
    afterTimeoutMs: app.timeoutMs,
    escapeTimeoutMs: options.escapeTimeoutMs ?? app.timeoutMs,
    checks,
    before: handover.lastAction?.before,
  };
  const ending = {
    acted: run.actedItself,
    provenEarlier: handover.lastAction?.proven ?? false,
    readBack,
    nextTarget: app.values.preview(options.nextTarget),
    settle: settle ?? (options.alwaysSettle || comparesPixels(checks) ? ("wanted" as const) : undefined),
    giveUpAfterMs,
  };
  const { proof, seen } = await awaitProof(run, goal, ending);
  if (comparesPixels(checks)) await (await import("./compare-screenshots.ts")).compareScreenshots(run);
  const earlier = run.actedItself ? [] : stillExpected(handover.met, checks.length > 0 && !carriesOn, seen);
  const met = [...earlier, ...checks.map((check) => ({ check, sample: seen.latest }))];
  run.changeLastAction({ proven: isProven(ending, proof) });
  run.handOn({
    leftApp,
    apps,
    activity: activity ?? (carriesOn ? handover.activity : undefined),
    met,
  });
}

function wantedAfter({ app, step, options }: StepRun, apps: readonly string[]): WantedForeground {
  const activity = step.activity?.after;
  // An external step may end the other app's task, so any package will do unless an expectation names one.
  if (options.externalPackage)
    return { packageName: expectationsOf(step).find(({ packageName }) => packageName)?.packageName, activity };
  // An expectation that names the app waits for it itself, for its own time and with its own failure.
  return oneOf(awaitedApp(step) ? [] : apps, app.packageName, activity);
}

function withPromptHint({ watch }: AppSession, error: unknown): unknown {
  const front = watch.last?.foreground;
  if (!(error instanceof Failure) || error.exitCode !== 1 || !front || !isPermissionPrompt(front)) return error;
  return new Failure(
    error.code,
    `${error.message} A permission prompt is in front, which launch.permissions would avoid.`,
    {
      hint: "A permission prompt is in front. Grant the permission under `launch.permissions`, or add a step that answers the prompt.",
      details: error.details,
    },
  );
}
