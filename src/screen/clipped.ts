import { takesTaps } from "./node.ts";
import { isEmpty, widthOf } from "./rect.ts";
import { lastOrderIn } from "./search.ts";
import { toolkitIn } from "./toolkit.ts";
import type { Point, Rect, UiNode, UiTree, UiWindow } from "./tree.ts";

/** A clipped node is placed in so much of the foot of the display. */
const FOOT = 0.1;

/**
 * Up to API 33, `uiautomator dump` clips bounds to a height that lacks the cutout but is counted from the top. A node in
 * the strip that is lost above the navigation bar gets empty bounds, though a dump lists only what is visible.
 * It is given the foot of its nearest ancestor, if that reaches the clip's edge.
 */
export function restoreClipped(window: UiWindow, display: UiTree["display"]): void {
  const [root] = window.nodes as [UiNode];
  const edge = root.bounds.bottom;
  if (edge >= display.height || edge < (1 - 2 * FOOT) * display.height) return;
  for (const node of window.nodes) {
    const { parent } = node;
    // A WebView also lists what has scrolled out of sight.
    if (!isEmpty(node.bounds) || !parent?.visible || parent.bounds.bottom !== edge || toolkitIn(parent) === "web")
      continue;
    node.bounds = { ...parent.bounds, top: Math.max(parent.bounds.top, Math.round(edge - FOOT * display.height)) };
    node.visible = true;
    node.clipped = true;
  }
}

/** The nearest ancestor that has a place of its own. */
export function holderOf(node: UiNode): UiNode {
  return node.clipped && node.parent ? holderOf(node.parent) : node;
}

/**
 * Where a control lies that the dump has cut off whole: between the clip's edge and the navigation bar, which is among
 * `covers`. Undefined where a tap there could hit another control.
 */
export function pointInLostStrip(control: UiNode, covers: Rect[], display: UiTree["display"]): Point | undefined {
  const holder = holderOf(control);
  const { left, bottom: edge } = holder.bounds;
  const isOwn = (node: UiNode): boolean => holdsNode(node, control) || holdsNode(control, node);
  const others = control.window.nodes.filter(
    (node) => takesTaps(node) && node.visible && node.bounds.bottom === edge && !isOwn(node) && !isInList(node),
  );
  const share = others.length === 0 ? 0.5 : shareAmongTabs(control, others);
  if (share === undefined || isInList(control)) return undefined;
  const x = Math.round(left + share * widthOf(holder.bounds));
  const below = covers.filter((cover) => cover.left <= x && x < cover.right && cover.bottom > edge);
  const foot = Math.min(display.height, ...below.map(({ top }) => top));
  return foot > edge ? { x, y: Math.floor((edge + foot) / 2) } : undefined;
}

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** Tabs share their bar's width evenly, and one of them is selected. They are listed in reading order. */
function shareAmongTabs(tab: UiNode, others: UiNode[]): number | undefined {
  const tabs = [tab, ...others].sort((a, b) => a.order - b.order);
  const isBar = tabs.every(({ parent, clipped }) => clipped && parent === tab.parent) && tabs.some((at) => at.selected);
  const isMirrored = tab.window.nodes.some(({ text, contentDescription }) =>
    RIGHT_TO_LEFT.test(text ?? contentDescription ?? ""),
  );
  return isBar && !isMirrored ? (tabs.indexOf(tab) + 0.5) / tabs.length : undefined;
}

function holdsNode(outer: UiNode, inner: UiNode): boolean {
  return outer.order <= inner.order && inner.order <= lastOrderIn(outer);
}

/** A row can be scrolled out of the strip, and a bar lies over it. */
function isInList({ parent }: UiNode): boolean {
  return !!parent && (parent.scrollable || isInList(parent));
}
