import { heightOf, widthOf } from "./rect.ts";
import type { UiTree, UiWindow } from "./tree.ts";

export const SYSTEM_UI = "com.android.systemui";

/** No status or navigation bar is thicker than this share of the display's long side. */
const THICKEST_BAR = 0.09;

function isBar({ display }: UiTree, { bounds }: UiWindow): boolean {
  return Math.min(widthOf(bounds), heightOf(bounds)) <= Math.max(display.width, display.height) * THICKEST_BAR;
}

/** The status bar, the navigation bar or a tablet's taskbar. */
export function isDisplayBar(tree: UiTree, window: UiWindow): boolean {
  return window.kind === "system" && !window.focused && isBar(tree, window);
}

/** A window of Android's own that has taken the focus, such as "Save password?". The app stays resumed under it. */
export function isSystemDialog(tree: UiTree, window: UiWindow): boolean {
  if (!window.focused || window.nodes.length === 0) return false;
  return window.packageName === "android" || (window.packageName === SYSTEM_UI && !isBar(tree, window));
}

/** A heads-up notification takes touches near the top of the display, and no focus. */
export function isHeadsUp(tree: UiTree, window: UiWindow): boolean {
  const isAtTop = window.bounds.top < tree.display.height * 2 * THICKEST_BAR;
  return window.packageName === SYSTEM_UI && !window.focused && isAtTop && !isBar(tree, window);
}
