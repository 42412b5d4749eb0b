import { memo } from "../memo.ts";
import { isList, normalize } from "../node.ts";
import { areaOf, shareIn } from "../rect.ts";
import { RectIndex } from "../rect-index.ts";
import { lastOrderIn, rankOf } from "../search.ts";
import type { UiNode, UiWindow } from "../tree.ts";

/** A text's box that takes more of the window than this is mostly empty, and says nothing of where the words are. */
const LARGEST_TEXT = 0.25;

/** Boxes of neighbouring texts overlap a little. Two texts collide when this much of one lies on the other. */
const COLLISION = 0.3;
const MAX_COLLISIONS = 16;

/** The box that a window's shares are measured against. */
export function frameOf({ window }: UiNode): UiNode["bounds"] {
  return (window.nodes[0] ?? window).bounds;
}

/** How much of its window a node takes, from 0 to 1. */
export function sizeOf(node: UiNode): number {
  return areaOf(node.bounds) / (areaOf(frameOf(node)) || 1);
}

const textsOf = memo((window: UiWindow) =>
  window.nodes.filter(
    (node) => node.visible && !node.clipped && normalize(node.text ?? node.hint ?? "") && sizeOf(node) < LARGEST_TEXT,
  ),
);

/** The nodes that show words, among `node` and all that it holds. */
export function textsIn(node: UiNode): UiNode[] {
  return textsOf(node.window).slice(...rangeOf(node));
}

export function countTexts(node: UiNode): number {
  const [first, end] = rangeOf(node);
  return end - first;
}

function rangeOf(node: UiNode): [number, number] {
  const texts = textsOf(node.window);
  return [rankOf(texts, node.order), rankOf(texts, lastOrderIn(node) + 1)];
}

const indexOf = memo((window: UiWindow) => new RectIndex(textsOf(window)));

/** The other texts that lie in the same place. No app shows both, so one of them is under something opaque. */
export const collisionsOf = memo((text: UiNode): UiNode[] =>
  indexOf(text.window)
    .overlapping(text.bounds, MAX_COLLISIONS)
    .filter(
      (other) =>
        other !== text && Math.max(shareIn(text.bounds, other.bounds), shareIn(other.bounds, text.bounds)) >= COLLISION,
    ),
);

/** Whether a list between the node and `top`, or `top` itself, moves it. */
export function scrollsIn(node: UiNode, top: UiNode): boolean {
  for (let at = node.parent; at && at !== top.parent; at = at.parent) if (isList(at)) return true;
  return false;
}
