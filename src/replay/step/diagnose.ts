import { Failure, toFailure } from "../../platform/failure.ts";
import { abortable, now, sleep } from "../../platform/time.ts";
import { findObstruction, foreignDialog } from "../watch/obstruction.ts";
import { type AppSession, incidentFailure } from "./app-session.ts";

/** A native crash's backtrace is written by another process, about a second after the signal. */
const BACKTRACE_WAIT_MS = 2_500;

/**
 * Finds the real cause behind whatever ended a wait, with secrets masked. Before the app is blamed, the device must
 * prove to be there, awake and free of other apps' dialogs; and a crash outranks what it made go wrong.
 */
export async function diagnose(app: AppSession, error: unknown, actionsBefore = app.actions): Promise<Failure> {
  const { code, message, hint, details } = app.secrets.maskData(
    (await causeOf(app, toFailure(error), actionsBefore)).toJSON(),
  );
  return new Failure(code, message, { hint, details });
}

async function causeOf(app: AppSession, failure: Failure, actionsBefore: number): Promise<Failure> {
  const { device, log, packageName, options } = app;
  if (options.signal.aborted) return toFailure(options.signal.reason);
  if (failure.exitCode === 2 || failure.exitCode === 4 || failure.code === "DEVICE_UNAVAILABLE") return failure;
  try {
    const askedAt = now();
    await abortable(Promise.all([app.confirmProcess(), log.sync().catch(() => {})]), options.signal);
    if (log.incident) {
      const { kind, lines } = log.incident;
      const awaitsBacktrace = (): boolean => kind === "native" && !lines.some((line) => line.includes("#00 pc"));
      while (awaitsBacktrace() && now() < askedAt + BACKTRACE_WAIT_MS) await sleep(100, options.signal);
      if (kind === "native") await log.sync().catch(() => {});
      return incidentFailure(packageName, log.incident);
    }
    if (app.signal.aborted) return toFailure(app.signal.reason);
    const { dialogOwner } = await abortable(findObstruction(device.shell, packageName), options.signal);
    const mishap = app.mishap && app.mishap.action >= actionsBefore ? app.mishap.failure : undefined;
    const doubt = dialogOwner ? foreignDialog(dialogOwner, "is in front") : mishap;
    if (!doubt || failure.exitCode !== 1) return failure;
    return new Failure(doubt.code, `${doubt.message} So this is no verdict on the app: ${failure.message}`, doubt);
  } catch (cause) {
    return toFailure(cause);
  }
}
