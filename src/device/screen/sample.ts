import { type Screen, structureKey } from "../../screen/screen.ts";
import type { Component } from "../parse/activities.ts";

/** One good look at the device: the Activity in front, and what its package shows. */
export interface ScreenSample {
  foreground: Component;
  screen: Screen;
  /** When the tree's read began and ended. The screen was seen at some time in between. */
  readFrom: number;
  readUntil: number;
  /** No part of the sample, the Activity included, was asked for before this. */
  begunAt: number;
}

/** How far apart two looks were, taken so that one slow read cannot stretch it. */
export function apart(first: ScreenSample, last: ScreenSample): number {
  return Math.min(last.readFrom - first.readFrom, last.readUntil - first.readUntil);
}

/** A runtime permission prompt belongs to another package, but is part of using the app. */
export function isPermissionPrompt({ packageName }: Component): boolean {
  return /^com\.(google\.)?android\.(permissioncontroller|packageinstaller)$/.test(packageName);
}

/** An Activity is resumed before it draws, and until then the tree is still the last one's, give or take a ticking text. */
export function showsLeftWindow(last: ScreenSample, next: ScreenSample): boolean {
  if (last.foreground.activity === next.foreground.activity) return false;
  if (structureKey(last.screen) !== structureKey(next.screen)) return false;
  const changed = next.screen.nodes.filter(({ text, contentDescription }, at) => {
    const then = last.screen.nodes[at];
    return then?.text !== text || then?.contentDescription !== contentDescription;
  });
  return changed.length <= 1;
}
