import type { Step } from "../../journey/step-schema.ts";
import { bringsAppBack } from "../../journey/steps.ts";
import type { Failure } from "../../platform/failure.ts";
import type { FileContent } from "../../platform/files.ts";
import { now } from "../../platform/time.ts";
import {
  type AppSession,
  checkTools,
  executeStep,
  firstHandover,
  type Handover,
  isPermissionPrompt,
  looksSame,
  type ScreenSample,
} from "../../replay/index.ts";
import type { StepReport } from "../../report/report.ts";
import { checkScenario } from "../proposal/bridges.ts";
import { runnable } from "../proposal/prepare.ts";
import { warningsOf } from "../proposal/warnings.ts";
import { withTypedPasswords } from "../secrets/passwords.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { deviceStateAfter, stepsThatRan } from "../session/device-state.ts";
import type { DeviceState } from "../session/schema.ts";
import { explain, lastSample, sampleAfterSplash } from "./look.ts";

/** The screen has just been seen, so a target that is not ready by then will not be. */
const READY_TIMEOUT_MS = 3_000;

/** Another app that shows for a moment, as an autofill service does, is gone by then. */
const ESCAPE_TIMEOUT_MS = 1_500;

export interface PerformOptions {
  index: number;
  variables: JourneyVariables;
  /** As the steps before this one left it. */
  deviceState: DeviceState;
  /** Another app may be in front afterwards. */
  mayLeaveApp?: boolean;
  /** Called once, just before the device is touched. Throwing refuses the step. */
  beforeAct?(sample: ScreenSample): void | Promise<void>;
  /** Likewise for each step inside a group. */
  beforeInner?(step: Step, sample: ScreenSample): void | Promise<void>;
  /** What the step before it handed on, if that ran in this command. */
  previous?: Handover;
  /** For a step whose screen the caller has not seen. */
  readyTimeoutMs?: number;
}

export type PerformedStep = {
  /** As a Journey holds it: with variables for its passwords, and the Activity and the other app that it led to. */
  step: Step;
  report: StepReport;
  /** Something was sent to the device. */
  acted: boolean;
  /** In milliseconds, under the names that answers give them. */
  timing: Record<"preActionObservationMs" | "actionExecutionMs" | "expectationMs" | "idleWaitMs", number>;
  /** The app's log and the layouts that the step saved, masked. */
  files: Map<string, FileContent>;
} & (
  | { failure: Failure }
  | { failure?: never; sample: ScreenSample; deviceState: DeviceState; handover: Handover; warnings: string[] }
);

/** Runs a new step on the executor that `verify` uses, up to a settled screen. */
export async function perform(app: AppSession, step: Step, options: PerformOptions): Promise<PerformedStep> {
  const { index, variables, beforeAct, beforeInner } = options;
  const filled = runnable(step, variables);
  await checkTools([step], { root: app.options.project.root, tools: app.options.tools, values: app.values });
  const previous = options.previous ?? firstHandover({ leftApp: options.deviceState.outsideApp });
  const { report, acted, failure, timing, handover } = await executeStep(app, step, previous, {
    index,
    beforeAct,
    beforeInner,
    alwaysSettle: true,
    mayLeaveApp: options.mayLeaveApp,
    readyTimeoutMs: options.readyTimeoutMs ?? READY_TIMEOUT_MS,
    escapeTimeoutMs: ESCAPE_TIMEOUT_MS,
    onEscape: (packageName) => filled.action === "bridge" && checkScenario(filled, packageName),
  });
  const executedAt = now();
  const recorded = withTypedPasswords(step, variables);
  const outcome = (): Omit<PerformedStep, "failure"> => {
    const settleMs = report.idle?.durationMs ?? 0;
    const files = new Map([["logcat.txt", app.secrets.mask(app.log.text())], ...app.evidence.files(app.secrets)]);
    app.evidence.clear();
    const phases = {
      preActionObservationMs: timing.readyMs,
      actionExecutionMs: timing.actionMs,
      expectationMs: Math.max(0, timing.proofMs - settleMs),
      idleWaitMs: settleMs + now() - executedAt,
    };
    return { step: recorded, report, acted, timing: phases, files };
  };
  if (failure) return { ...outcome(), failure };
  try {
    const last = stepsThatRan([step], [report]).at(-1);
    const mayShowSplash = last && bringsAppBack(last) && !(step.activity?.after ?? last.activity?.after);
    const sample = (!mayShowSplash && lastSample(app)) || (await sampleAfterSplash(app));
    app.signal.throwIfAborted();
    const outsideApp = sample.foreground.packageName !== app.packageName && !isPermissionPrompt(sample.foreground);
    const deviceState = { ...deviceStateAfter(options.deviceState, [step], [report]), outsideApp };
    // Each device has its own launcher and its own version of a browser, so another app's Activity is not stored.
    const activity = { ...step.activity, after: deviceState.outsideApp ? undefined : sample.foreground.activity };
    const { escapedPackageName } = report;
    const before = handover.lastAction?.before;
    const changedNothing = !!before && looksSame(before.latest, sample);
    return {
      ...outcome(),
      step: { ...recorded, activity, ...(escapedPackageName && { escapedPackageName }) },
      sample,
      deviceState,
      handover,
      warnings: warningsOf(step, report, changedNothing),
    };
  } catch (error) {
    const cause = await explain(app, error);
    return { ...outcome(), failure: cause };
  }
}
