import { installedApp } from "../../device/app.ts";
import { mainThreadHangs } from "../../device/main-thread.ts";
import { Failure, type FailureCode, toFailure } from "../../platform/failure.ts";
import { abortable, now, sleep } from "../../platform/time.ts";
import { coverExcuse } from "../rules/unseen.ts";
import { findObstruction, foreignDialog } from "../watch/obstruction.ts";
import { type AppSession, incidentFailure } from "./app-session.ts";
import type { LastAction } from "./handover.ts";
import { keyboardExcuse } from "./keyboard-excuse.ts";

/** A native crash's backtrace is written by another process, about a second after the signal. */
const BACKTRACE_WAIT_MS = 2_500;
const BACKTRACE_POLL_MS = 100;

/** An app's main thread answers each read of its screen, so a hung app makes reads fail just as a broken device does. */
const UNREADABLE: readonly FailureCode[] = ["UI_SNAPSHOT_FAILED", "UI_BACKEND_UNAVAILABLE"];

/** As `causeOf`, with secrets masked. */
export async function diagnose(app: AppSession, error: unknown): Promise<Failure> {
  return maskFailure(app, await causeOf(app, error));
}

export function maskFailure({ secrets }: AppSession, failure: Failure): Failure {
  const { code, message, hint, details } = secrets.maskData(failure.toJSON());
  return new Failure(code, message, { hint, details });
}

/** Why an action may not have reached the app, if there is a reason. */
export function doubtAbout({ dismissals }: AppSession, action: LastAction | undefined): Failure | undefined {
  const sentIn = action?.before?.latest.foreground.activity;
  const dismissal = action && dismissals.find(({ at, onlyIn = sentIn }) => at >= action.sentAt && onlyIn === sentIn);
  return action?.doubt ?? dismissal?.doubt;
}

/**
 * Finds the real cause behind whatever ended a wait. A crash outranks what it made go wrong. Before the app is blamed
 * for anything else, the device must prove to be there, awake and free of other apps' dialogs, and there must be no
 * `doubt` about the input.
 */
export async function causeOf(app: AppSession, error: unknown, doubt?: Failure): Promise<Failure> {
  const { device, log, packageName, options } = app;
  const failure = toFailure(error);
  if (options.signal.aborted) return toFailure(options.signal.reason);
  if (failure.exitCode === 2 || failure.exitCode === 4 || failure.code === "DEVICE_UNAVAILABLE") return failure;
  try {
    const askedAt = now();
    await abortable(Promise.all([app.confirmProcess(), log.sync().catch(() => {})]), options.signal);
    if (log.incident) {
      const { kind, lines } = log.incident;
      const awaitsBacktrace = (): boolean => kind === "native" && !lines.some((line) => line.includes("#00 pc"));
      while (awaitsBacktrace() && now() < askedAt + BACKTRACE_WAIT_MS) await sleep(BACKTRACE_POLL_MS, options.signal);
      if (kind === "native") await log.sync().catch(() => {});
      return incidentFailure(packageName, log.incident);
    }
    if (app.signal.aborted) return toFailure(app.signal.reason);
    // No app can open another that the device does not have.
    const awaited = failure.details?.awaitedPackageName;
    if (typeof awaited === "string") await abortable(installedApp(device.shell, awaited), options.signal);
    const { dialogOwner } = await abortable(findObstruction(device, packageName), options.signal);
    if (
      UNREADABLE.includes(failure.code) &&
      (await abortable(mainThreadHangs(device.shell, packageName), options.signal))
    ) {
      const message = `${packageName} hangs: the device answers, but the app's main thread does not.`;
      return new Failure("APP_NOT_RESPONDING", `${message} ${failure.message}`);
    }
    const keyboard = !dialogOwner && (await abortable(keyboardExcuse(app, failure), options.signal));
    if (keyboard) return keyboard;
    const excuse = dialogOwner
      ? foreignDialog(dialogOwner, "is in front")
      : (coverExcuse(app.watch.last?.screen, failure) ?? doubt);
    if (!excuse || failure.exitCode !== 1) return failure;
    return new Failure(excuse.code, `${excuse.message} So this is no verdict on the app: ${failure.message}`, excuse);
  } catch (cause) {
    return toFailure(cause);
  }
}
