import type { BridgeStep, ExternalStep, Step } from "../../journey/step-schema.ts";
import { DEFAULT_ESCAPE_TIMEOUT_MS } from "../../journey/step-schema.ts";
import { Failure, type FailureCode } from "../../platform/failure.ts";
import { now, seconds } from "../../platform/time.ts";
import type { AppSession } from "../step/app-session.ts";
import type { StepRun } from "../step/step-run.ts";
import { tap } from "./gestures.ts";

/** Runs a list of steps as part of `run`, and throws what the first to fail threw. */
export type RunNested = (run: StepRun, steps: readonly Step[], externalPackage?: string) => Promise<void>;

const EXTERNAL_CODES: Partial<Record<FailureCode, FailureCode>> = {
  PACKAGE_ESCAPE: "EXTERNAL_PACKAGE_MISMATCH",
  ACTIVITY_BEFORE_MISMATCH: "EXTERNAL_ACTIVITY_MISMATCH",
};

/** Clicks the trigger, sees another app open, has it worked by steps or by a person, and sees the app return. */
export async function bridge(run: StepRun<BridgeStep>, runNested: RunNested): Promise<void> {
  const { app, step, options } = run;
  const external = externalStepsOf(app, step);
  if (!external && !app.options.attended) {
    throw new Failure(
      "MANUAL_STEP_REQUIRED",
      `The bridge "${step.description}" needs a person, and there is no terminal.`,
    );
  }
  await tap(run, step.triggerLocator);

  const escaped = await escapedTo(app, step, external ? step.escapedPackageName : undefined);
  run.report.escapedPackageName = escaped;
  options.onEscape?.(escaped);
  if (external) {
    const steps = external.map(
      ({ expectedActivity, ...rest }): Step => ({ ...rest, activity: { before: expectedActivity } }),
    );
    await runNested(run, steps, escaped).catch((error) => {
      throw asExternalFailure(app, error, run.report.steps?.length ?? 0);
    });
  } else {
    app.options.progress(`Finish this in ${escaped} on the device: ${step.description}`, "warn");
  }

  const last = await frontPackage(app, step.returnTimeoutMs, (front) => front === app.packageName);
  if (last !== app.packageName) {
    throw new Failure(
      "BRIDGE_NOT_RETURNED",
      `${app.packageName} did not return in ${seconds(step.returnTimeoutMs)}; ${last} is in front.`,
    );
  }
  app.watch.forget();
}

function externalStepsOf(
  { options }: AppSession,
  { replayMode, flow, externalSteps }: BridgeStep,
): readonly ExternalStep[] | undefined {
  if (replayMode === "manual" && options.attended) return undefined;
  return externalSteps ?? (flow === undefined ? undefined : options.externalFlows?.get(flow));
}

async function escapedTo(app: AppSession, step: BridgeStep, expected: string | undefined): Promise<string> {
  const timeoutMs = step.escapeTimeoutMs ?? DEFAULT_ESCAPE_TIMEOUT_MS;
  const front = await frontPackage(app, timeoutMs, (name) => (expected ? name === expected : name !== app.packageName));
  if (front === app.packageName) {
    throw new Failure(
      "BRIDGE_NO_ESCAPE",
      `${front} was still in front ${seconds(timeoutMs)} after the trigger was clicked.`,
    );
  }
  if (expected && front !== expected)
    throw new Failure("EXTERNAL_PACKAGE_MISMATCH", `The trigger opened ${front}, not ${expected}.`);
  return front;
}

/** The package in front, as soon as it is acceptable, or else from a look begun after the time is up. */
async function frontPackage(
  { watch, packageName }: AppSession,
  timeoutMs: number,
  accepts: (name: string) => boolean,
): Promise<string> {
  const deadline = now() + timeoutMs;
  let front: string | undefined;
  for (;;) {
    const late = now() >= deadline;
    front = (await watch.foreground())?.packageName ?? front;
    if (late || (front && accepts(front))) return front ?? packageName;
  }
}

function asExternalFailure(app: AppSession, error: unknown, stepNumber: number): unknown {
  if (!(error instanceof Failure) || error.exitCode !== 1 || app.signal.aborted) return error;
  const code = EXTERNAL_CODES[error.code] ?? "EXTERNAL_STEP_FAILED";
  return new Failure(code, `External step ${stepNumber}: ${error.message}`, { details: error.details });
}
