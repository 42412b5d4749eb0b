import { toolkitIn } from "../toolkit.ts";
import type { UiNode } from "../tree.ts";

/**
 * Whether `node` is drawn over its sibling, or undefined where the tree does not say. Document order does not say for
 * Views, which `ViewGroup.addChildrenForAccessibility` sorts by position, nor for web content, which has its z-index.
 */
export function isDrawnOver(node: UiNode, sibling: UiNode): boolean | undefined {
  // Views count from 1. Web content has 0, and Compose has 0 or counts from 0.
  const gap = node.drawingOrder && sibling.drawingOrder ? node.drawingOrder - sibling.drawingOrder : 0;
  if (gap !== 0) return gap > 0;
  // Compose lists its nodes in the order that it draws them.
  return node.parent && toolkitIn(node.parent) === "compose" ? node.order > sibling.order : undefined;
}

/** The two siblings under which the nodes lie, or undefined if one node holds the other or they share no root. */
export function branchesOf(a: UiNode, b: UiNode): [UiNode, UiNode] | undefined {
  let left: UiNode | undefined = a;
  let right: UiNode | undefined = b;
  while (left && right && left !== right) {
    if (left.parent === right.parent) return left.parent && [left, right];
    // Of two parents, the later in document order cannot be an ancestor of both nodes.
    if ((left.parent?.order ?? -1) > (right.parent?.order ?? -1)) left = left.parent;
    else right = right.parent;
  }
  return undefined;
}
