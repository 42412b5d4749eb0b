import { isRotated, rotate } from "../../device/changes/rotation.ts";
import { now } from "../../platform/time.ts";
import type { AppSession } from "../../replay/index.ts";
import type { DeviceState } from "../session/schema.ts";
import { nextSample, settledSample } from "./look.ts";

/** An Activity that has not turned by then is locked to its orientation. */
const TURN_TIMEOUT_MS = 2_000;

/**
 * Turns the device as the session's steps left it. When UiAutomation disconnects it puts back the rotation that it
 * found, so a helper that has expired between two commands has undone a `rotate`.
 */
export async function keepOrientation(app: AppSession, { orientation }: DeviceState): Promise<void> {
  if (!orientation || (await isRotated(app.device, orientation))) return;
  // This connects the helper. One that connected after the turn would later put back our rotation, not the user's.
  await nextSample(app);
  await app.send(() => rotate(app.device, orientation));
  app.options.progress(`The device had turned back, and is in ${orientation} again.`, "warn");
  for (const deadline = now() + TURN_TIMEOUT_MS; now() < deadline; ) {
    const { width, height } = (await nextSample(app)).screen.tree.display;
    if (width > height === (orientation === "landscape")) break;
  }
  await settledSample(app);
}
