import { now, sleep } from "../../../platform/time.ts";
import type { Running } from "./start.ts";

/** A transition that lasts longer is taken to be stuck, as some are for good. */
const STUCK_AFTER_MS = 2_000;

/** Longer than Android's own transitions between Activities, and its dialogs'. */
const TRANSITION_MS = 500;

/**
 * A sliding window reports the place where it will stop, and a touch before then may be lost. Gives how long the driver
 * is to wait for that. Below API 29 it cannot, so this waits until the newest window has had the time.
 */
export async function awaitTransitions({ waitsForTransitions, watch }: Running): Promise<number> {
  if (waitsForTransitions) return STUCK_AFTER_MS;
  const left = watch.windowsChangedAt + TRANSITION_MS - now();
  if (left > 0) await sleep(left);
  return 0;
}
