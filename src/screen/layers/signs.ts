import { areaOf, encloses, heightOf, widthOf } from "../rect.ts";
import { toolkitIn } from "../toolkit.ts";
import type { UiNode } from "../tree.ts";
import { type Panel, panelOf } from "./panel.ts";
import { frameOf, LAYER, sizeOf } from "./size.ts";
import { textsUnder } from "./texts.ts";

const STRENGTH = { none: 0, likely: 1, popup: 2 };

/**
 * Where the tree gives no order: whether a panel shows more sign of lying on top than a sibling of its root does.
 * Undefined where neither does.
 */
export function signsOver(panel: Panel): (other: UiNode) => boolean | undefined {
  const strength = strengthOf(panel);
  return (other) => {
    if (sizeOf(other) < LAYER || areaOf(other.bounds) < areaOf(panel.area) / 2) {
      return strength > STRENGTH.none && !mayFloatOver(other, panel, strength) ? true : undefined;
    }
    const theirs = panelOf(other);
    if (!theirs) return undefined;
    const lead = strength - strengthOf(theirs);
    const [upper, lower] = lead > 0 ? [panel, theirs] : [theirs, panel];
    // The shape of a sheet or a drawer says nothing of two parts that both have it.
    if (lead !== 0 && (upper.takesTouches || upper.isPopup || !encloses(upper.area, lower.root.bounds)))
      return lead > 0;
    if (isListOver(panel, theirs)) return true;
    return isListOver(theirs, panel) ? false : undefined;
  };
}

/** A bar or a button may float over any layer. A bare text does not, nor what a web page has before its dialog. */
function mayFloatOver(small: UiNode, { root }: Panel, strength: number): boolean {
  if (toolkitIn(root) === "web") return strength < STRENGTH.popup || small.order > root.order;
  return !small.text || small.clickable || strength < STRENGTH.popup;
}

function strengthOf(panel: Panel): number {
  const isWebDialog = panel.path.some(({ className = "" }) => className.endsWith("Dialog"));
  if (isWebDialog || (panel.isPopup && panel.shape)) return STRENGTH.popup;
  if (panel.takesTouches && sizeOf(panel.root) >= LAYER) return STRENGTH.likely;
  return panel.shape && !isTiled(panel) ? STRENGTH.likely : STRENGTH.none;
}

/** Whether a neighbour ends where the panel begins. The two are then laid out side by side, as parts of one page. */
function isTiled({ root, path, area, shape }: Panel): boolean {
  const meets = ({ bounds }: UiNode): boolean => {
    if (shape === "sheet") return Math.abs(bounds.bottom - area.top) <= 2 && widthOf(bounds) >= widthOf(area) / 2;
    const gap = Math.min(Math.abs(bounds.left - area.right), Math.abs(bounds.right - area.left));
    return gap <= 2 && heightOf(bounds) >= heightOf(frameOf(root)) / 2;
  };
  return path.some((box) => box.parent?.children.some((sibling) => sibling.visible && meets(sibling)));
}

/** Suggestions and results open in a list that begins under the toolbar of the page that they cover. */
function isListOver({ node, area }: Panel, page: Panel): boolean {
  const isLater = node.order > page.node.order && node.bounds.top > page.node.bounds.top;
  return isLater && /(Recycler|List)View$/.test(node.className ?? "") && textsUnder(area, [page.node]).length >= 3;
}
