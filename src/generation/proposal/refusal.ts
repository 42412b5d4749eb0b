import { Failure } from "../../platform/failure.ts";

export function stale(message: string): Failure {
  return new Failure("SNAPSHOT_STALE", message);
}

/** Before the device is touched, the engine's failures mean that the proposal does not fit the screen. */
export function asRefusal(failure: Failure): Failure {
  const { code, message, hint, details } = failure;
  if (/^(APP_CRASHED|ACTIVITY_BEFORE_MISMATCH)$/.test(code)) return new Failure("SNAPSHOT_STALE", message, { details });
  if (/^(LOCATOR_|ACTION_FAILED)/.test(code)) return new Failure("ACTION_UNSUPPORTED", message, { hint, details });
  return failure;
}
