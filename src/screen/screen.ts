import { memo } from "./memo.ts";
import { formatRect, isEmpty, overlap, uncovered } from "./rect.ts";
import type { Rect, UiNode, UiTree, UiWindow } from "./tree.ts";

/** What the user sees of one app. */
export interface Screen {
  tree: UiTree;
  packageName: string;
  /** The app's windows that can be reached, topmost first. Never empty. */
  windows: UiWindow[];
  /** In document order. Leaves out what is off screen, under the keyboard or behind a dialog. */
  nodes: UiNode[];
  keyboard?: Rect;
  /** One of the app's windows has focus. */
  hasFocus: boolean;
}

export type HiddenReason = "off screen" | "under the keyboard" | "not visible" | "behind a dialog";

const HINTS: Partial<Record<HiddenReason, string>> = {
  "off screen": "Add a `scrollTo` step before this one.",
  "under the keyboard": "Add a `hideKeyboard` step before this one.",
  "behind a dialog": "Close the dialog first; a `group` handles one that only sometimes shows.",
};

/** The element is still on its page, under something that can be closed. It is neither visible nor absent. */
export function isMerelyCovered(why: HiddenReason): boolean {
  return why === "under the keyboard" || why === "behind a dialog";
}

/** What to add to a Journey that needs a hidden element. */
export function hintFor(why: HiddenReason): string | undefined {
  return HINTS[why];
}

/** A note for the report, where the tree does not show that the node's layer is the one on top. */
export function doubtAbout(_screen: Screen, _node: UiNode): string | undefined {
  return undefined;
}

/** Undefined when the tree lacks the app's window, or has it only behind another app's dialog, as a dump would. */
export function screenOf(tree: UiTree, packageName: string): Screen | undefined {
  const focusAt = tree.windows.findIndex((window) => window.focused && window.kind !== "keyboard");
  const focus = tree.windows[focusAt];
  const isBehindFocus = (window: UiWindow, at: number): boolean =>
    focus !== undefined && at > focusAt && (focus.packageName === packageName || overlap(focus.bounds, window.bounds));
  const windows = tree.windows.filter((window, at) => belongsTo(window, packageName) && !isBehindFocus(window, at));
  if (windows.length === 0) return undefined;
  const nodes = windows.flatMap((window) => {
    const isUnderKeyboard = keyboardTest(tree, window);
    return window.nodes.filter((node) => node.visible && !isUnderKeyboard(node));
  });
  const keyboard = tree.windows.find(isKeyboard)?.bounds;
  return { tree, packageName, windows, nodes, keyboard, hasFocus: windows.some((window) => window.focused) };
}

export function belongsTo(window: UiWindow, packageName: string): boolean {
  return window.packageName === packageName && window.kind !== "keyboard" && window.nodes.length > 0;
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
  if (!screen.windows.includes(node.window)) return "behind a dialog";
  if (isEmpty(node.bounds)) return "off screen";
  return keyboardTest(screen.tree, node.window)(node) ? "under the keyboard" : "not visible";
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
    node.text,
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
