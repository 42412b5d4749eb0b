import { barsOver, floatingOver } from "./layers/floating.ts";
import { coversOver, frontCovers } from "./layers/layers.ts";
import { sizeOf } from "./layers/size.ts";
import { isList } from "./node.ts";
import { areaOf, EMPTY_RECT, overlap, uncovered, widthOf } from "./rect.ts";
import { regionOf, type Screen, windowsAbove } from "./screen.ts";
import { modalScrim, wordsBox } from "./scrim.ts";
import type { Rect, UiNode, UiWindow } from "./tree.ts";

export type Axis = "vertical" | "horizontal";
export type Direction = "up" | "down" | "left" | "right";

export function axisOfMove(direction: Direction): Axis {
  return direction === "up" || direction === "down" ? "vertical" : "horizontal";
}

/** Of a screen's scrollables, only so many of the largest are weighed. */
const MAX_LISTS = 16;

/**
 * The largest part of the node that lies under no other window, layer or bar. It may be empty. Without a node it is
 * that of an open drawer or a modal sheet, or else of the app's window.
 */
export function freeArea(screen: Screen, node: UiNode | undefined): Rect {
  const window = node?.window ?? (screen.windows.at(-1) as UiWindow);
  const covers = windowsAbove(screen.tree, window).flatMap(regionOf);
  if (!node) {
    const modal = frontCovers(window).findLast(({ scrim }) => scrim);
    // A drag on a scrim counts as a tap, and closes what it belongs to.
    const panel = modal?.area ?? (modalScrim(window) && wordsBox(window));
    return uncovered(panel ?? (window.nodes[0] ?? window).bounds, covers)[0] ?? EMPTY_RECT;
  }
  const layers = coversOver(node).flatMap(({ area, isInDoubt }) => (isInDoubt ? [] : area));
  const bars = barsOver(node).map(({ bounds }) => bounds);
  const largest = (more: Rect[]): Rect | undefined => uncovered(node.bounds, [...covers, ...layers, ...more])[0];
  return largest(bars) ?? largest([]) ?? EMPTY_RECT;
}

const HORIZONTAL_CLASS = /Horizontal|ViewPager|Gallery|TabLayout/;
const VERTICAL_CLASS = /(?<!Horizontal)ScrollView$|ListView$|GridView$/;

/** The list in front that may move along `axis`. Of several, the one that shows most; of equals, the innermost. */
export function mainScrollable(screen: Screen, axis: Axis): UiNode | undefined {
  const lists = screen.nodes
    .filter((node) => node.scrollable && isList(node) && (axisOf(node) ?? axis) === axis)
    .sort((a, b) => areaOf(b.bounds) - areaOf(a.bounds) || b.order - a.order)
    .slice(0, MAX_LISTS)
    .filter((node) => !coversOver(node).some(({ scrim }) => scrim) && !isBlocked(node));
  const inFront = lists.filter((node) => sizeOf(node) >= 0.15 && isInFrontOfAnother(node, lists));
  const weighed = (inFront.length > 0 ? inFront : lists).map((node) => ({
    node,
    size: areaOf(freeArea(screen, node)),
  }));
  const [best] = weighed.sort((a, b) => b.size - a.size || b.node.order - a.node.order);
  return best?.size ? best.node : undefined;
}

function isBlocked(list: UiNode): boolean {
  const blockers = floatingOver(list).flatMap(({ node, takesDrag }) => (takesDrag ? node.bounds : []));
  return uncovered(list.bounds, blockers).length === 0;
}

/** Whether the list is part of a sheet that lies over another list. */
function isInFrontOfAnother(list: UiNode, lists: UiNode[]): boolean {
  const roots = new Set<UiNode>();
  for (let at: UiNode | undefined = list; at; at = at.parent) roots.add(at);
  return lists.some((other) => coversOver(other).some(({ root, isInDoubt }) => !isInDoubt && roots.has(root)));
}

/** The tree does not say which way a list scrolls, so this goes by its class or the way its items line up. */
export function axisOf({ className = "", children, bounds }: UiNode): Axis | undefined {
  if (HORIZONTAL_CLASS.test(className)) return "horizontal";
  if (VERTICAL_CLASS.test(className)) return "vertical";
  const items = children.filter((child) => child.visible).map((child) => child.bounds);
  const [first] = items;
  const last = items.at(-1);
  if (!first || !last || overlap(first, last)) return undefined;
  if (items.every((item) => item.top < first.bottom && item.bottom > first.top)) return "horizontal";
  if (items.every((item) => item.left < first.right && item.right > first.left)) return "vertical";
  // Compose reports the cells of a row as items of the list. One item as wide as the list still gives its way.
  return items.some((item) => widthOf(item) >= 0.85 * widthOf(bounds)) ? "vertical" : undefined;
}
