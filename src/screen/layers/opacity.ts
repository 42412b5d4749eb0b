import { boxAround, centerOf, heightOf } from "../rect.ts";
import type { Rect, UiNode } from "../tree.ts";
import { filledShare, hasRows, type Panel } from "./panel.ts";
import { LAYER, SMALLEST_BAR, SMALLEST_PANEL, sizeOf } from "./size.ts";
import { type Collision, collisionsBetween, scrollsIn, textsIn, textsUnder } from "./texts.ts";

/** The tree says nothing of backgrounds, so this goes by what no app would show through a transparent panel. */
export function isOpaque(panel: Panel, below: readonly UiNode[]): boolean {
  const { node, area, shape, isPopup, takesTouches } = panel;
  const size = sizeOf(node, area);
  if (size < (shape ? SMALLEST_BAR : SMALLEST_PANEL)) return false;
  const under = textsUnder(area, below);
  if (under.length === 0) return false;
  if (shape ? isPopup || takesTouches : isPopup && size < 0.75) return true;
  const texts = textsIn(node);
  const collisions = collisionsBetween([node], below);
  const isLarge = size >= LAYER;
  if (collisions.length > 0) {
    if (hasRows(node) || (takesTouches && isLarge)) return true;
    if (texts.length < 2) return false;
    if (shape && (isLarge || filledShare(node) >= 0.3)) return true;
    return filledShare(node) >= 0.8 || isNoAccident(collisions, area);
  }
  // A header may show through the gap above a panel's content.
  const { top } = boxAround(texts.map(({ bounds }) => bounds));
  const spansTexts = isLarge && under.filter(({ bounds }) => bounds.bottom > top).length >= 3;
  if (hasRows(node)) return spansTexts || (shape !== undefined && isLarge);
  if (shape) return size >= 0.15 && texts.length >= 2 && filledShare(node) >= 0.5;
  return spansTexts && texts.length >= 3 && filledShare(node) >= 0.8;
}

/**
 * A list moves its texts under floating bars and buttons, and that says nothing of the space between those. It is
 * different if the lower text stands still, if the upper one has no box of its own, or if they meet mid-panel.
 */
export function isNoAccident(collisions: readonly Collision[], area: Rect): boolean {
  const isBare = ({ clickable, parent }: UiNode): boolean => !clickable && sizeOf(parent as UiNode) >= 0.35;
  if (collisions.some(({ upper, lower, branch }) => isBare(upper) || !scrollsIn(lower, branch))) return true;
  const uppers = [...new Set(collisions.map(({ upper }) => upper))];
  return uppers.length >= 2 && uppers.some((text) => isInMiddle(text, area));
}

/** Away from the top and the foot, where bars and floating buttons are. */
export function isInMiddle({ bounds }: UiNode, area: Rect): boolean {
  const place = (centerOf(bounds).y - area.top) / heightOf(area);
  return place > 0.2 && place < 0.7;
}
