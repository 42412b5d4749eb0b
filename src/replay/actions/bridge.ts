import { DEFAULT_ESCAPE_TIMEOUT_MS } from "../../journey/actions/bridge.ts";
import type { BridgeStep, Step } from "../../journey/step-schema.ts";
import { Failure, type FailureCode } from "../../platform/failure.ts";
import { now, seconds } from "../../platform/time.ts";
import type { AppSession } from "../step/app-session.ts";
import { InnerFailure } from "../step/inner-steps.ts";
import type { Runner } from "./runner.ts";
import { touchElement } from "./touch/tap.ts";

/** What a failure is called when it happens in the other app. A crash is still the app's own. */
const EXTERNAL_CODES: Partial<Record<FailureCode, FailureCode>> = {
  PACKAGE_ESCAPE: "EXTERNAL_PACKAGE_MISMATCH",
  ACTIVITY_BEFORE_MISMATCH: "EXTERNAL_ACTIVITY_MISMATCH",
  APP_CRASHED: "APP_CRASHED",
  APP_NOT_RESPONDING: "APP_NOT_RESPONDING",
};

/** Clicks the trigger, sees another app open, has steps or a person work that app, and sees this one return. */
export const bridge: Runner<"bridge"> = async (run, runInnerSteps) => {
  const { app, step, options, report } = run;
  const { attended } = app.options;
  const external = step.replayMode === "manual" && attended ? undefined : step.externalSteps;
  if (!external && !attended) {
    const message = `The bridge "${step.description}" needs a person, and there is no terminal.`;
    throw new Failure("MANUAL_STEP_REQUIRED", message);
  }
  await touchElement(run, { locator: step.triggerLocator }, (input, point) => input.tap(point));
  const before = run.handover.lastAction?.before;

  const escaped = await escapedTo(app, step, external ? step.escapedPackageName : undefined);
  report.escapedPackageName = escaped;
  options.onEscape?.(escaped);
  if (external && step.flowPackageName) {
    const message = `The trigger opened ${escaped}, but the bridge's External Flow is for ${step.flowPackageName}.`;
    throw new Failure("EXTERNAL_PACKAGE_MISMATCH", message);
  }
  if (external) {
    const steps = external.map(
      ({ expectedActivity, ...rest }): Step => ({ ...rest, activity: { before: expectedActivity } }),
    );
    await runInnerSteps(steps, escaped).catch((error) => {
      throw asExternalFailure(error, report.steps?.length ?? 0);
    });
  } else {
    app.options.progress(`Finish this in ${escaped} on the device: ${step.description}`, "warn");
  }

  const front = await frontPackage(app, step.returnTimeoutMs, (name) => name === app.packageName);
  if (front !== app.packageName) {
    const message = `${app.packageName} did not return in ${seconds(step.returnTimeoutMs)}; ${front} is in front.`;
    throw new Failure("BRIDGE_NOT_RETURNED", message);
  }
  // The bridge's expectations are about the app, so they are compared with its screen before the trigger.
  app.watch.acted();
  run.changeLastAction({ before, proven: false });
};

async function escapedTo(app: AppSession, step: BridgeStep, expected: string | undefined): Promise<string> {
  const timeoutMs = step.escapeTimeoutMs ?? DEFAULT_ESCAPE_TIMEOUT_MS;
  const front = await frontPackage(app, timeoutMs, (name) => (expected ? name === expected : name !== app.packageName));
  if (front === app.packageName) {
    // Only a tree shows whether the trigger had moved from under the touch.
    await app.watch.current();
    const message = `${front} was still in front ${seconds(timeoutMs)} after the trigger was clicked.`;
    throw new Failure("BRIDGE_NO_ESCAPE", message);
  }
  if (!expected || front === expected) return front;
  throw new Failure("EXTERNAL_PACKAGE_MISMATCH", `The trigger opened ${front}, not ${expected}.`);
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

function asExternalFailure(error: unknown, stepNumber: number): unknown {
  if (!(error instanceof InnerFailure) || error.failure.exitCode !== 1) return error;
  const { code, message, details } = error.failure;
  const external = EXTERNAL_CODES[code] ?? "EXTERNAL_STEP_FAILED";
  if (external === code) return error;
  return new InnerFailure(new Failure(external, `External step ${stepNumber}: ${message}`, { details }));
}
