import { apart, type ScreenSample } from "../../device/screen/sample.ts";
import { focusedFields, type Screen } from "../../screen/screen.ts";
import { NotYet } from "./not-yet.ts";
import { GIVE_UP_SETTLING_MS, isSettled } from "./settle.ts";
import type { Timeline } from "./timeline.ts";

/**
 * From API 33 Android lists a sliding keyboard where the slide began: a rising one as a sliver or not at all, and a
 * leaving one whole. The list is right again this long after it first had the window.
 */
const STALE_MS = 500;

/** A keyboard that takes more of the display's height than this is no sliver. */
const TALL_SHARE = 0.25;

/** A keyboard that has not followed a request in this time never will. Some have no window at all. */
export const KEYBOARD_LIMIT_MS = 3_000;

/** What the samples have shown of the keyboard, across actions. */
export interface KeyboardHistory {
  /** `awaited`: a field has the focus, and no keyboard is listed. */
  state: "none" | "awaited" | "listed";
  /** The first sample in that state, unless the timeline began in it. */
  since: ScreenSample | undefined;
  /** The first sample with the keyboard at its present place. */
  placedSince: ScreenSample;
}

export function keyboardAfter(previous: KeyboardHistory | undefined, sample: ScreenSample): KeyboardHistory {
  const { screen } = sample;
  const state = screen.keyboard ? "listed" : focusedFields(screen).length > 0 ? "awaited" : "none";
  if (!previous) return { state, since: undefined, placedSince: sample };
  const samePlace = JSON.stringify(previous.placedSince.screen.keyboard) === JSON.stringify(screen.keyboard);
  return {
    state,
    since: previous.state === state ? previous.since : sample,
    placedSince: samePlace ? previous.placedSince : sample,
  };
}

/** How long the keyboard has had to follow the last action, or the last change of focus. */
export function keyboardWaitedMs({ latest, actedAt, keyboard }: Timeline): number {
  return latest.readUntil - Math.max(actedAt, keyboard.since?.readFrom ?? 0);
}

/** A problem while a keyboard may be on its way up, or may reach higher than it is listed. */
export function keyboardMayRise(seen: Timeline, wanted: string): NotYet | undefined {
  const { state } = seen.keyboard;
  if (state === "listed") return hasRisen(seen) ? undefined : waiting(wanted, "the keyboard is rising");
  if (state === "none") return undefined;
  const coming = "the keyboard may be about to show";
  // An app asks for the keyboard some frames after a field takes the focus, so an earlier "no" would mean nothing.
  if (!isSettledOrNeverWill(seen)) return waiting(wanted, coming);
  if (seen.keyboardRequested === false || keyboardWaitedMs(seen) >= KEYBOARD_LIMIT_MS) return undefined;
  return waiting(wanted, coming, true);
}

/** A problem until the input method has said that a listed keyboard is to stay. */
export function keyboardMayLeave(seen: Timeline, wanted: string): NotYet | undefined {
  const { keyboard, keyboardRequested } = seen;
  if (keyboard.state !== "listed" || keyboardRequested) return undefined;
  if (keyboardRequested === false && keyboardWaitedMs(seen) >= KEYBOARD_LIMIT_MS) return undefined;
  return waiting(wanted, "the keyboard may be leaving", true);
}

export function isSettledOrNeverWill(seen: Timeline): boolean {
  return isSettled(seen) || seen.latest.readUntil - seen.actedAt >= GIVE_UP_SETTLING_MS;
}

function hasRisen({ latest, keyboard: { since, placedSince } }: Timeline): boolean {
  const from = isTall(latest.screen) ? since : placedSince;
  return !from || apart(from, latest) + latest.quietMs >= STALE_MS;
}

function isTall({ keyboard, tree }: Screen): boolean {
  return !!keyboard && keyboard.bottom - keyboard.top > tree.display.height * TALL_SHARE;
}

function waiting(wanted: string, why: string, asksKeyboard = false): NotYet {
  return new NotYet("ACTION_FAILED", wanted, why, { confirming: true, asksKeyboard });
}
