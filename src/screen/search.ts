import { DIRECTIONS, type Locator, namesItself, STATES, TEXT_FIELDS } from "./locator-schema.ts";
import { memo, remembered } from "./memo.ts";
import { normalize, stateOf } from "./node.ts";
import { centerOf, isEmpty } from "./rect.ts";
import { type Source, sourceOf, textTest, valuesOf } from "./text-match.ts";
import type { Rect, UiNode } from "./tree.ts";

type Direction = (typeof DIRECTIONS)[number];

const sameRow = (a: Rect, b: Rect): boolean => a.top < b.bottom && b.top < a.bottom;

const BEYOND_EDGE: Record<Direction, (rect: Rect, anchor: Rect) => boolean> = {
  below: (rect, anchor) => centerOf(rect).y >= anchor.bottom && rect.top > anchor.top,
  above: (rect, anchor) => centerOf(rect).y < anchor.top && rect.bottom < anchor.bottom,
  rightOf: (rect, anchor) => centerOf(rect).x >= anchor.right && rect.left > anchor.left && sameRow(rect, anchor),
  leftOf: (rect, anchor) => centerOf(rect).x < anchor.left && rect.right < anchor.right && sameRow(rect, anchor),
};

const BEYOND_CORNER: typeof BEYOND_EDGE = {
  below: (rect, anchor) => rect.top > anchor.top,
  above: (rect, anchor) => rect.top < anchor.top,
  rightOf: (rect, anchor) => rect.left > anchor.left,
  leftOf: (rect, anchor) => rect.left < anchor.left,
};

/**
 * Finds locators among nodes that are in document order. Values are indexed and answers kept, so that trying a few
 * locators for each node of a large screen stays linear.
 */
export class Search {
  readonly #nodes: UiNode[];
  readonly #indexes = new Map<Source, Map<string, UiNode[]>>();
  readonly #answers = new Map<string, UiNode[]>();

  constructor(nodes: UiNode[]) {
    this.#nodes = nodes;
  }

  /** The matches that are left once `index` or `pick` has chosen. */
  find(locator: Locator): UiNode[] {
    const { index, order, pick } = locator;
    const all = this.matches(locator);
    if (index === undefined && !pick) return all;
    const counted = (order || pick) && namesItself(locator) ? innermost(all) : all;
    const chosen = pick
      ? (counted.find((node) => node.clickable) ?? counted[0])
      : (order ? counted.toSorted(byPosition) : counted).at(index ?? 0);
    return chosen ? [chosen] : [];
  }

  /** All matches, in document order. The list is shared: do not change it. */
  matches({ index: _index, order: _order, pick: _pick, evidence: _evidence, ...filter }: Locator): UiNode[] {
    return remembered(this.#answers, JSON.stringify(filter), () => {
      const tests = this.#tests(filter);
      const found = this.#candidates(filter).filter((node) => tests.every((test) => test(node)));
      return filter.has ? innermost(found) : found;
    });
  }

  /** The shortest list known to hold every match. It settles `has`, which no test looks at again. */
  #candidates(locator: Locator): UiNode[] {
    if (locator.has) {
      const ancestors = [...ancestorsOf(this.find(locator.has))].sort((a, b) => a.order - b.order);
      return ancestors.filter((node) => this.#nodes[rankOf(this.#nodes, node.order)] === node);
    }
    let shortest = this.#nodes;
    const isExact = (locator.match ?? "exact") === "exact" && !locator.ignoreCase;
    for (const field of isExact ? TEXT_FIELDS : []) {
      const wanted = locator[field];
      if (wanted === undefined) continue;
      const nodes = this.#index(sourceOf(locator, field)).get(normalize(wanted)) ?? [];
      if (nodes.length < shortest.length) shortest = nodes;
    }
    const [container, another] = locator.within ? this.find(locator.within) : [];
    if (!container || another) return shortest;
    return shortest.slice(rankOf(shortest, container.order), rankOf(shortest, lastOrderIn(container) + 1));
  }

  #index(source: Source): Map<string, UiNode[]> {
    return remembered(this.#indexes, source, () => {
      const index = new Map<string, UiNode[]>();
      for (const node of this.#nodes) {
        for (const value of valuesOf(node, source)) {
          const nodes = value ? remembered(index, normalize(value), (): UiNode[] => []) : undefined;
          if (nodes && nodes.at(-1) !== node) nodes.push(node);
        }
      }
      return index;
    });
  }

  #tests(locator: Locator): ((node: UiNode) => boolean)[] {
    const tests: ((node: UiNode) => boolean)[] = [];
    for (const field of TEXT_FIELDS) {
      const wanted = locator[field];
      if (wanted === undefined) continue;
      const source = sourceOf(locator, field);
      const test = textTest(wanted, locator);
      tests.push((node) => valuesOf(node, source).some((value) => value !== undefined && test(value)));
    }
    for (const state of STATES) {
      if (locator[state] !== undefined) tests.push((node) => stateOf(node, state) === locator[state]);
    }
    if (locator.within) {
      const containers = new Set(this.find(locator.within));
      tests.push((node) => {
        let above = locator.orSelf ? node : node.parent;
        while (above && !containers.has(above)) above = above.parent;
        return above !== undefined;
      });
    }
    for (const direction of DIRECTIONS) {
      const anchor = locator[direction];
      if (!anchor) continue;
      const lies = (locator.compare ? BEYOND_CORNER : BEYOND_EDGE)[direction];
      const all = this.find(anchor).flatMap(({ bounds }) => (isEmpty(bounds) ? [] : [bounds]));
      // What is beyond any corner is beyond the hindmost one.
      const anchors = locator.compare && all.length > 1 ? [all.reduce((a, b) => (lies(a, b) ? b : a))] : all;
      tests.push(({ bounds }) => !isEmpty(bounds) && anchors.some((rect) => lies(bounds, rect)));
    }
    return tests;
  }
}

/** The search over a list of nodes, such as a screen's, kept for as long as the list lives. */
export const searchIn = memo((nodes: UiNode[]) => new Search(nodes));

/** How many of `nodes`, which are in document order, come before `order`. */
export function rankOf(nodes: readonly UiNode[], order: number): number {
  let low = 0;
  let high = nodes.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((nodes[middle] as UiNode).order < order) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The order of a node's last descendant, or its own. */
export const lastOrderIn = memo(({ children, order }: UiNode): number => {
  const last = children.at(-1);
  return last ? lastOrderIn(last) : order;
});

function ancestorsOf(nodes: readonly UiNode[]): Set<UiNode> {
  const ancestors = new Set<UiNode>();
  for (const node of nodes) {
    for (let above = node.parent; above && !ancestors.has(above); above = above.parent) ancestors.add(above);
  }
  return ancestors;
}

/** Leaves out each node that holds another of them. */
function innermost(nodes: UiNode[]): UiNode[] {
  if (nodes.length < 2) return nodes;
  const ancestors = ancestorsOf(nodes);
  return nodes.filter((node) => !ancestors.has(node));
}

function byPosition(a: UiNode, b: UiNode): number {
  return a.bounds.top - b.bounds.top || a.bounds.left - b.bounds.left;
}
