import { isEmpty } from "./rect.ts";
import { toolkitIn } from "./toolkit.ts";
import type { UiNode, UiTree, UiWindow } from "./tree.ts";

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
