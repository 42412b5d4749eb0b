import { seenAt } from "../../device/screen/sample.ts";
import { NotYet } from "./not-yet.ts";
import type { Timeline } from "./timeline.ts";

/** Android itself takes a window's transition to be over after this long. */
const SLIDE_MS = 500;

/**
 * A window that slides in is reported at the place where it will stop, so no sample shows the slide. The resident
 * helper's taps wait for it on the device, but its gestures do not.
 */
export function maySlide({ latest, pages }: Timeline): NotYet | undefined {
  const inFrontSince = pages.get(latest.foreground.activity)?.inFrontSince ?? latest.readUntil;
  if (latest.touchesWaitForSlide || latest.quietMs > 0 || seenAt(latest) - inFrontSince >= SLIDE_MS) return undefined;
  return new NotYet("ACTION_FAILED", "the window to slide in", "it has only just come", { confirming: true });
}
