import { coverHiding, coversOver } from "./layers/layers.ts";
import { memo } from "./memo.ts";
import { describeNode, maskedText } from "./node.ts";
import { formatRect, isEmpty, overlap, uncovered } from "./rect.ts";
import { isHeadsUp, isSystemDialog, SYSTEM_UI } from "./system-windows.ts";
import type { Rect, UiNode, UiTree, UiWindow } from "./tree.ts";

/** What the user sees of one app, or of a system dialog in front of it. */
export interface Screen {
  tree: UiTree;
  packageName: string;
  /** The app's windows that can be reached, topmost first. Never empty. */
  windows: UiWindow[];
  /** In document order. Leaves out what is off screen, under the keyboard, or behind a dialog or another layer. */
  nodes: UiNode[];
  keyboard?: Rect;
  /** One of the app's windows has focus. */
  hasFocus: boolean;
  /** This is a dialog of Android's, whose package `packageName` then is. What the app shows under it is unknown. */
  systemDialog?: true;
}

export type HiddenReason =
  | "off screen"
  | "under the keyboard"
  | "under a notification"
  | "under a popup"
  | "not visible"
  | "behind a dialog"
  | "behind a drawer"
  | "behind a sheet"
  | "behind another page";

const BEHIND = { drawer: "behind a drawer", sheet: "behind a sheet", page: "behind another page" } as const;

const HINTS: Partial<Record<HiddenReason, string>> = {
  "off screen": "Add a `scrollTo` step before this one.",
  "under the keyboard": "Add a `hideKeyboard` step before this one.",
  "behind a dialog": "Close the dialog first; a `group` handles one that only sometimes shows.",
  "under a popup": "Close the popup first.",
  "behind a drawer": "Close the drawer first, as with a `back` step.",
  "behind a sheet": "Close the sheet first, or add a `scrollTo` step that brings the element out from under it.",
  "behind another page": "Go back to its page first.",
};

/** The element is still on its page, under something that can be closed. It is neither visible nor absent. */
export function isMerelyCovered(why: HiddenReason): boolean {
  return why !== "off screen" && why !== "not visible" && why !== "behind another page";
}

/** What to add to a Journey that needs a hidden element. */
export function hintFor(why: HiddenReason): string | undefined {
  return HINTS[why];
}

/** A note for the report, where the tree does not show that the node's layer is the one on top. */
export function doubtAboutLayer(node: UiNode): string | undefined {
  const cover = coversOver(node).find(({ isInDoubt }) => isInDoubt);
  return (
    cover &&
    `${describeNode(node)} may be hidden by another layer at ${formatRect(cover.area)}: the layout does not say which of the two is on top.`
  );
}

/**
 * The screen while an Activity of `packageName` is in front: that app's windows, or a system dialog that has taken the
 * focus from them. Undefined when the tree lacks them, or has them only behind another app's dialog, as a dump would.
 */
export function screenOf(tree: UiTree, packageName: string): Screen | undefined {
  const owner = tree.windows.find((window) => isSystemDialog(tree, window))?.packageName ?? packageName;
  const screen = windowsOf(tree, owner);
  return screen && owner !== packageName ? { ...screen, systemDialog: true } : screen;
}

function windowsOf(tree: UiTree, packageName: string): Screen | undefined {
  const focusAt = tree.windows.findIndex((window) => window.focused && window.kind !== "keyboard");
  const focus = tree.windows[focusAt];
  const isBehindFocus = (window: UiWindow, at: number): boolean =>
    focus !== undefined && at > focusAt && (focus.packageName === packageName || overlap(focus.bounds, window.bounds));
  const isOwn = (window: UiWindow): boolean => belongsTo(window, packageName) && !isSystemBar(window);
  const windows = tree.windows.filter((window, at) => isOwn(window) && !isBehindFocus(window, at));
  if (windows.length === 0) return undefined;
  const nodes = nodesOf(tree, windows, (node) => !coverHiding(node));
  const keyboard = tree.windows.find(isKeyboard)?.bounds;
  return { tree, packageName, windows, nodes, keyboard, hasFocus: windows.some((window) => window.focused) };
}

function nodesOf(tree: UiTree, windows: UiWindow[], keeps: (node: UiNode) => boolean): UiNode[] {
  return windows.flatMap((window) => {
    const isUnderKeyboard = keyboardTest(tree, window);
    return window.nodes.filter((node) => node.visible && !isUnderKeyboard(node) && keeps(node));
  });
}

/** The screen as the tree lists it: with what its own layers hide, and without what the dump clipped. */
export const asListed = memo(
  (screen: Screen): Screen => ({ ...screen, nodes: nodesOf(screen.tree, screen.windows, (node) => !node.clipped) }),
);

export function belongsTo(window: UiWindow, packageName: string): boolean {
  return window.packageName === packageName && window.kind !== "keyboard" && window.nodes.length > 0;
}

/** System UI's bars lie above its dialogs, and are no part of them. */
function isSystemBar({ packageName, kind, focused }: UiWindow): boolean {
  return packageName === SYSTEM_UI && kind === "system" && !focused;
}

/** A popup of the app is up, and the backend has not read what is in it. */
export function hasUnreadPopup({ tree, packageName }: Screen): boolean {
  return tree.windows.some(
    (window) => window.kind === "app" && window.packageName === packageName && window.nodes.length === 0,
  );
}

export function windowsAbove(tree: UiTree, window: UiWindow): UiWindow[] {
  return tree.windows.slice(0, tree.windows.indexOf(window));
}

/** Where a window or an element takes the touches meant for what lies under it. */
export function regionOf({ region, bounds }: Pick<UiWindow, "region" | "bounds">): Rect[] {
  return region ?? [bounds];
}

function isKeyboard(window: UiWindow): boolean {
  return window.kind === "keyboard" && !isEmpty(window.bounds);
}

function keyboardTest(tree: UiTree, window: UiWindow): (node: UiNode) => boolean {
  const above = windowsAbove(tree, window);
  const keyboard = above.find(isKeyboard)?.bounds;
  if (!keyboard) return () => false;
  // The navigation bar below the keyboard shows nothing of the app either.
  const covers = above.filter(({ kind }) => kind === "keyboard" || kind === "system").flatMap(regionOf);
  return ({ bounds }) => bounds.top >= keyboard.top && uncovered(bounds, covers).length === 0;
}

const shownNodes = memo((screen: Screen) => new Set(screen.nodes));

export function isShown(screen: Screen, node: UiNode): boolean {
  return shownNodes(screen).has(node);
}

/** Why a node of the app is not among `screen.nodes`. */
export function whyHidden(screen: Screen, node: UiNode): HiddenReason {
  const cover = coverHiding(node);
  if (cover?.kind === "page") return BEHIND.page;
  if (!screen.windows.includes(node.window)) return "behind a dialog";
  if (cover && node.visible) return BEHIND[cover.kind];
  if (isEmpty(node.bounds)) return "off screen";
  if (keyboardTest(screen.tree, node.window)(node)) return "under the keyboard";
  // To a backend that reads every window, Android calls what lies wholly under another one not visible.
  const over = windowsAbove(screen.tree, node.window).filter(
    (above) => uncovered(node.bounds, regionOf(above)).length === 0,
  );
  if (over.some((above) => isHeadsUp(screen.tree, above))) return "under a notification";
  return over.some(({ kind }) => kind === "app") ? "under a popup" : "not visible";
}

/** A node's children on the screen. A hidden child gives way to its own. */
export function shownChildren(screen: Screen, node: UiNode): UiNode[] {
  return shownAmong(screen, node.children);
}

export function shownRoots(screen: Screen): UiNode[] {
  return shownAmong(
    screen,
    screen.windows.flatMap((window) => window.nodes.filter((node) => !node.parent)),
  );
}

function shownAmong(screen: Screen, nodes: UiNode[]): UiNode[] {
  return nodes.flatMap((node) => (isShown(screen, node) ? node : shownAmong(screen, node.children)));
}

/** The enabled text fields that have focus, even under the keyboard, where they still take keys. */
export function focusedFields(screen: Screen): UiNode[] {
  const windows = screen.hasFocus ? screen.windows.filter((window) => window.focused) : screen.windows;
  return windows.flatMap((window) => window.nodes.filter((node) => node.focused && node.editable && node.enabled));
}

/** Equal for two screens only if they look alike: elements, text, state, bounds and the keyboard. */
export const layoutKey = memo((screen: Screen): string => {
  const content = screen.nodes.map((node) => [
    // A password shows its last key for a moment, which is no change of the app's.
    maskedText(node),
    node.hint,
    node.contentDescription,
    `${+node.enabled}${+node.clickable}${+node.scrollable}${+node.focused}${+node.selected}${node.checked ?? ""}`,
    formatRect(node.bounds),
  ]);
  return structureKey(screen) + JSON.stringify([content, screen.keyboard && formatRect(screen.keyboard)]);
});

/** Equal for two screens with the same ids, classes and nesting, whatever their text and bounds. */
export const structureKey = memo((screen: Screen): string => {
  const parts: string[] = [];
  const write = (node: UiNode): void => {
    parts.push(`(${node.className ?? ""} ${node.resourceId ?? ""}`);
    shownChildren(screen, node).forEach(write);
    parts.push(")");
  };
  shownRoots(screen).forEach(write);
  return parts.join("");
});
