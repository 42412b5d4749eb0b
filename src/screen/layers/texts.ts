import { memo } from "../memo.ts";
import { isList, normalize } from "../node.ts";
import { shareIn } from "../rect.ts";
import { RectIndex } from "../rect-index.ts";
import { lastOrderIn, rankOf } from "../search.ts";
import type { Rect, UiNode, UiWindow } from "../tree.ts";
import { sizeOf } from "./size.ts";

/** A text's box that takes more of the window than this is mostly empty, and says nothing of where the words are. */
const LARGEST_TEXT = 0.25;

/** Boxes of neighbours overlap a little. Two collide when this much of one lies on the other. */
const COLLISION = 0.3;
const MAX_COLLISIONS = 16;

const textsOf = memo((window: UiWindow) => {
  const showing = (wordsOf: (node: UiNode) => string | undefined): UiNode[] =>
    window.nodes.filter(
      (node) => node.visible && !node.clipped && normalize(wordsOf(node) ?? "") && sizeOf(node) < LARGEST_TEXT,
    );
  const texts = showing((node) => node.text ?? node.hint);
  // Flutter reports its texts as descriptions.
  return texts.length > 0 ? texts : showing((node) => (node.children.length > 0 ? "" : node.contentDescription));
});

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

export function textsUnder(area: Rect, branches: readonly UiNode[]): UiNode[] {
  return branches.flatMap(textsIn).filter(({ bounds }) => shareIn(bounds, area) >= 0.5);
}

export function collide(a: UiNode, b: UiNode): boolean {
  return Math.max(shareIn(a.bounds, b.bounds), shareIn(b.bounds, a.bounds)) >= COLLISION;
}

const indexOf = memo((window: UiWindow) => new RectIndex(textsOf(window)));

const collisionsOf = memo((text: UiNode): UiNode[] =>
  indexOf(text.window)
    .overlapping(text.bounds, MAX_COLLISIONS)
    .filter((other) => other !== text && collide(text, other)),
);

/** Two texts in one place. No app shows both, so something opaque lies between them. */
export interface Collision {
  upper: UiNode;
  lower: UiNode;
  /** The branch that holds `lower`. */
  branch: UiNode;
}

/** The collisions of the texts in `uppers` with those in `branches`, which are siblings. */
export function collisionsBetween(uppers: readonly UiNode[], branches: readonly UiNode[]): Collision[] {
  const parent = branches[0]?.parent;
  if (!parent) return [];
  const wanted = new Set(branches);
  return uppers.flatMap(textsIn).flatMap((upper) =>
    collisionsOf(upper).flatMap((lower) => {
      const branch = parent.children[rankOf(parent.children, lower.order + 1) - 1];
      return branch && wanted.has(branch) && lower.order <= lastOrderIn(branch) ? { upper, lower, branch } : [];
    }),
  );
}

/** Whether a list between the node and `top`, or `top` itself, moves it. */
export function scrollsIn(node: UiNode, top: UiNode): boolean {
  for (let at = node.parent; at && at !== top.parent; at = at.parent) if (isList(at)) return true;
  return false;
}
