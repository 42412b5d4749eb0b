import { memo } from "../memo.ts";
import { takesTaps } from "../node.ts";
import { heightOf, intersect, overlap, shareIn, widthOf } from "../rect.ts";
import type { UiNode } from "../tree.ts";
import { coverHiding, liesOver } from "./layers.ts";
import { filledShare } from "./panel.ts";
import { countTexts } from "./texts.ts";

/** Something of the same window that lies, or may lie, over a list. */
export interface Floating {
  node: UiNode;
  /** It is surely on top, and a drag that begins on it never reaches the list. */
  takesDrag: boolean;
}

/** What lies over a node from outside it. A small box counts whole: a bar keeps the touches between its buttons too. */
export const floatingOver = memo((list: UiNode): Floating[] => {
  const found: Floating[] = [];
  const visit = (node: UiNode, isOver: boolean | undefined): void => {
    if (!node.visible || node.clipped || !overlap(node.bounds, list.bounds) || coverHiding(node)) return;
    const takesDrag = isOver === true && takesTaps(node);
    const isSmall = shareIn(list.bounds, node.bounds) < 0.5;
    if (isSmall || takesDrag || (isOver && node.scrollable)) {
      found.push({ node, takesDrag });
    } else if (!node.scrollable) {
      for (const child of node.children) visit(child, isOver);
    }
  };
  for (let at = list; at.parent; at = at.parent) {
    for (const sibling of at.parent.children) {
      const isOver = sibling !== at && overlap(sibling.bounds, list.bounds) && liesOver(sibling, at);
      if (isOver !== false) visit(sibling, isOver);
    }
  }
  return found;
});

/** The floating things that span a list and have content, so that the rows under them are out of sight. */
export const barsOver = memo((list: UiNode): UiNode[] =>
  floatingOver(list).flatMap(({ node }) => (shareIn(list.bounds, node.bounds) < 0.5 && isBar(node, list) ? node : [])),
);

function isBar(node: UiNode, { bounds }: UiNode): boolean {
  const part = intersect(node.bounds, bounds);
  if (widthOf(part) < 0.8 * widthOf(bounds) && heightOf(part) < 0.8 * heightOf(bounds)) return false;
  if (takesTaps(node)) return true;
  return countTexts(node) > 0 && filledShare(node) >= 0.4;
}
