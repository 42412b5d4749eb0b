import { isRotated, rotate } from "../../device/changes/rotation.ts";
import { flattenSteps, type Step } from "../../journey/step-schema.ts";
import { now } from "../../platform/time.ts";
import type { AppSession } from "../../replay/index.ts";
import { settle } from "../../replay/index.ts";

/** An Activity that has not turned by then is locked to its orientation. */
const TURN_TIMEOUT_MS = 2_000;

/**
 * Turns the device as the session's steps left it. UiAutomation puts back the rotation that it found when it
 * disconnects, so a helper that has expired between two commands has undone a `rotate`.
 */
export async function keepOrientation(app: AppSession, steps: readonly Step[]): Promise<void> {
  const { device, watch } = app;
  const last = steps.findLast((step) => flattenSteps([step]).some(({ action }) => action === "rotate"));
  // Whether a group ran is not stored.
  if (last?.action !== "rotate" || (await isRotated(device, last.orientation))) return;
  // Read first: a helper that connected afterwards would give back our rotation instead of the user's.
  await watch.read();
  await rotate(device, last.orientation);
  app.options.progress(`The device had turned back, and is in ${last.orientation} again.`, "warn");
  for (const deadline = now() + TURN_TIMEOUT_MS; now() < deadline; ) {
    const { width, height } = (await watch.read()).screen.tree.display;
    if (width > height === (last.orientation === "landscape")) break;
  }
  await settle(watch);
}
