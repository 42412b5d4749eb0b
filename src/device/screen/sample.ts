import { layoutKey, type Screen } from "../../screen/screen.ts";
import type { Component } from "../parse/activities.ts";

/** The time between two frames of a 60 Hz display. Nothing on a screen changes faster. */
export const DISPLAY_FRAME_MS = 17;

/** Something that moves is elsewhere after two display frames. */
export const SAME_PLACE_MS = 2 * DISPLAY_FRAME_MS;

const SLOW_READ_MS = 45;

/** One good look at the device: the Activity in front, and what its package shows. */
export interface ScreenSample {
  foreground: Component;
  screen: Screen;
  /** When the tree's read began and ended. The screen was seen at some time in between. */
  readFrom: number;
  readUntil: number;
  /** No part of the sample, the Activity included, was asked for before this. */
  begunAt: number;
  /** A dump waits until the screen has been unchanged this long, and only then reads. 0 for a read taken at once. */
  quietMs: number;
  /** The backend holds every touch back until its window has slid in. */
  touchesWaitForSlide?: boolean;
  /** Just before a touch, and `SAME_PLACE_MS` or more after a slow read, the backend reads its target's place once more. */
  rechecksTargets?: boolean;
  /** What the backend had heard by then. Undefined on one that cannot hear toasts. */
  toasts?: Toasts;
}

/** A toast is in no tree. Android only says that it has come, and never that it has gone. */
export interface Toast {
  packageName: string;
  text: string;
  at: number;
}

export interface Toasts {
  /** The latest ones, oldest first. */
  heard: readonly Toast[];
  /** One that came before this may be missing, because the backend was started again or the list was full. */
  missedUntil?: number;
}

/** The earliest time at which the screen can have been seen. */
export function seenAt({ readFrom, readUntil, quietMs }: ScreenSample): number {
  return Math.min(readFrom + quietMs, readUntil);
}

export function isSlowRead({ readFrom, readUntil }: Pick<ScreenSample, "readFrom" | "readUntil">): boolean {
  return readUntil - readFrom > SLOW_READ_MS;
}

/** How far apart two samples were, taken so that one slow read cannot stretch it. */
export function apart(first: ScreenSample, last: ScreenSample): number {
  return Math.min(last.readFrom - first.readFrom, last.readUntil - first.readUntil);
}

export function looksSame(a: ScreenSample, b: ScreenSample): boolean {
  return a.foreground.activity === b.foreground.activity && layoutKey(a.screen) === layoutKey(b.screen);
}

/** The package installer asks up to API 28. Vendors move the prompt to packages of their own, most often under its old name. */
const PROMPT_PACKAGE =
  /^com\.((google\.|samsung\.)?android\.(permissioncontroller|packageinstaller)|lbe\.security\.miui)$/;
const PROMPT_ACTIVITY = /^com\.android\.\w+\.permission\.ui\.GrantPermissionsActivity$/;

/** A runtime permission prompt belongs to another package, but is part of using the app. */
export function isPermissionPrompt({ packageName, activity }: Component): boolean {
  return PROMPT_PACKAGE.test(packageName) || PROMPT_ACTIVITY.test(activity);
}
