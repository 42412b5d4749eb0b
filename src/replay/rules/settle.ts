import { apart, type ScreenSample } from "../../device/screen/sample.ts";
import type { Config } from "../../workspace/config.ts";
import { NotYet } from "./not-yet.ts";
import type { Timeline } from "./timeline.ts";

/** A settle that no verdict depends on gives up after this long, so that a Journey can run beside a video. */
export const GIVE_UP_SETTLING_MS = 2_000;

/** How long the screen must stay unchanged to count as settled. */
export function settleTime({ stablePolls, pollIntervalMs }: Config["idle"]): number {
  return stablePolls * pollIntervalMs;
}

/** Whether the screen has settled since the last action, by the config's strategy. */
export function isSettled({ latest, unchangedSince, idle, drawing }: Timeline): boolean {
  const needed = settleTime(idle);
  const byLayout = latest.screen.hasFocus && apart(unchangedSince, latest) + latest.quietMs >= needed;
  if (!drawing) return byLayout;
  if (idle.strategy === "frameStats") return drawing.unchangedFor >= needed;
  // A single redraw starts the wait again. An endless animation would never let it end, so then the layout decides.
  const justRedrawn = drawing.changedAt !== undefined && latest.readUntil - drawing.changedAt < needed;
  return byLayout && (drawing.endless || !justRedrawn);
}

/** `purpose` ends the sentence "Waited for the screen to settle". */
export function notSettled(purpose = ""): NotYet {
  return new NotYet("IDLE_TIMEOUT", `the screen to settle ${purpose}`.trim(), "it keeps changing", {
    confirming: true,
  });
}

/** Whether a settle that began with `first`, and that no verdict depends on, has had its time. */
export function givesUpSettling(first: ScreenSample, { latest, idle }: Timeline): boolean {
  return apart(first, latest) >= GIVE_UP_SETTLING_MS + settleTime(idle);
}
