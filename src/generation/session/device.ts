import { type Device, openDevice } from "../../device/open.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { abortable } from "../../platform/time.ts";
import type { OpenSession } from "./with-session.ts";

/** Opens the session's device. Its backend starts in the background, so `requireBoundBackend` must follow. */
export function openBoundDevice(open: OpenSession, { keepWarm }: { keepWarm: boolean }): Promise<Device> {
  const { id, target, bindings } = open.session;
  return openDevice({
    ...open.context,
    root: open.root,
    serial: target.deviceSerial,
    backend: bindings.uiBackend.id,
    config: open.project().config,
    label: `taphound generation --session ${id}`,
    keepWarm,
  });
}

/** Waits for the backend, which must be exactly the one that the session bound. */
export async function requireBoundBackend({ session, context }: OpenSession, device: Device): Promise<void> {
  const bound = session.bindings.uiBackend;
  const { descriptor: found } = await abortable(device.ui, context.signal);
  if (canonicalHash(found) === canonicalHash(bound)) return;
  const message = `${device.serial} does not have the backend that made the session's evidence.`;
  throw new Failure("UI_BACKEND_UNAVAILABLE", message, {
    hint: "The device's Android version or TapHound has changed. Start a new session.",
    details: { bound, found },
  });
}
