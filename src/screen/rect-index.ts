import { boxAround, centerOf, heightOf, overlap, widthOf } from "./rect.ts";
import type { Rect, UiNode } from "./tree.ts";

const LEAF_SIZE = 8;

/** Nodes grouped by place, so that finding those in an area does not look at all of them. */
export class RectIndex {
  readonly #box: Rect;
  readonly #nodes: readonly UiNode[];
  #halves: RectIndex[] | undefined;

  constructor(nodes: readonly UiNode[]) {
    this.#nodes = nodes;
    this.#box = boxAround(nodes.map(({ bounds }) => bounds));
  }

  /** Up to `limit` of the nodes that overlap `area`, in no useful order. */
  overlapping(area: Rect, limit: number, found: UiNode[] = []): UiNode[] {
    if (found.length >= limit || !overlap(this.#box, area)) return found;
    if (this.#nodes.length > LEAF_SIZE) {
      this.#halves ??= this.#split();
      for (const half of this.#halves) half.overlapping(area, limit, found);
    } else {
      for (const node of this.#nodes) if (found.length < limit && overlap(node.bounds, area)) found.push(node);
    }
    return found;
  }

  /** Splits along the axis on which the centres lie further apart: the rows of a list differ only in height. */
  #split(): RectIndex[] {
    const placed = this.#nodes.map((node) => ({ node, ...centerOf(node.bounds) }));
    const spread = boxAround(placed.map(({ x, y }) => ({ left: x, top: y, right: x + 1, bottom: y + 1 })));
    const axis = widthOf(spread) > heightOf(spread) ? "x" : "y";
    const sorted = placed.sort((a, b) => a[axis] - b[axis]).map(({ node }) => node);
    const middle = sorted.length >> 1;
    return [new RectIndex(sorted.slice(0, middle)), new RectIndex(sorted.slice(middle))];
  }
}
