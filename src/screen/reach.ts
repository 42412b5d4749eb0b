import { quote, shorten } from "../platform/text.ts";
import { clickableOf, maskedText, shortClass, shortId, textOf } from "./node.ts";
import { areaOf, centerOf, EMPTY_RECT, formatRect, heightOf, holds, overlap, uncovered, widthOf } from "./rect.ts";
import { regionOf, type Screen, windowsAbove } from "./screen.ts";
import { lastOrderIn } from "./search.ts";
import type { Point, Rect, UiNode, UiWindow } from "./tree.ts";

export { clickableOf, isEnabled } from "./node.ts";

export type Reach = { point: Point; doubt?: string } | { coveredBy: string; keyboard: boolean };

/** A free strip thinner than this, in pixels, is a seam between covers and no place for a finger. */
const MIN_FREE_SIDE = 8;

/** Where a tap reaches the node and nothing else: its centre where that is free. */
export function touchPoint(screen: Screen, node: UiNode): Reach {
  const { bounds } = node;
  const windows = windowsAbove(screen.tree, node.window).filter((window) =>
    regionOf(window).some((part) => overlap(part, bounds)),
  );
  const { blocking, doubtful } = rivalsOf(node);
  const regions = [...windows, ...blocking].map(regionOf);
  const covers = regions.flat();
  const point = freePoint(bounds, [...covers, ...doubtful.map((rival) => rival.bounds)]) ?? freePoint(bounds, covers);
  if (point) return { point };
  if (windows.some(({ kind }) => kind === "keyboard")) return { coveredBy: "the keyboard", keyboard: true };
  const center = centerOf(bounds);
  const window = windows.find((above) => holds(above.bounds, center));
  const rival = blocking.findLast((above) => holds(above.bounds, center));
  const coveredBy = window ? describeWindow(window) : rival ? describeNode(rival) : "the edge of the screen";
  return { coveredBy, keyboard: false };
}

function freePoint(bounds: Rect, covers: Rect[]): Point | undefined {
  const center = centerOf(bounds);
  if (holds(bounds, center) && !covers.some((cover) => holds(cover, center))) return center;
  const piece = uncovered(bounds, covers).find((free) => Math.min(widthOf(free), heightOf(free)) >= MIN_FREE_SIDE);
  return piece && centerOf(piece);
}

/** The nodes that would take a tap meant for `target`, and those that might, which are avoided where there is room. */
function rivalsOf(target: UiNode): { blocking: UiNode[]; doubtful: UiNode[] } {
  const towardsTarget = new Map<UiNode, UiNode>();
  for (let at = target; at.parent; at = at.parent) towardsTarget.set(at.parent, at);
  const lastInside = lastOrderIn(target);
  const receiver = clickableOf(target) ?? target;
  const lastInReceiver = lastOrderIn(receiver);
  const inside: UiNode[] = [];
  const blocking: UiNode[] = [];
  const doubtful: UiNode[] = [];
  for (const node of target.window.nodes) {
    if (node === target || !node.visible || !overlap(node.bounds, target.bounds) || towardsTarget.has(node)) continue;
    if (node.order > target.order && node.order <= lastInside) {
      if (node.clickable) inside.push(node);
    } else if (node.clickable) {
      const { later, certain } = stacking(node, towardsTarget);
      if (later) blocking.push(node);
      // A dump lists views by position, so a small one that comes first may still float on top.
      else if (!certain && areaOf(node.bounds) < areaOf(receiver.bounds)) doubtful.push(node);
    } else if ((node.text || node.scrollable) && (node.order < receiver.order || node.order > lastInReceiver)) {
      // A snackbar or a sheet swallows touches without saying that it is clickable.
      if (stacking(node, towardsTarget).later) doubtful.push(node);
    }
  }
  const wrapped = wrappedControl(target, inside);
  return { blocking: blocking.concat(inside.filter((node) => node !== wrapped)), doubtful };
}

/** The control that `target` merely wraps, such as a button in a tagged box. A tap on the one is meant for the other. */
function wrappedControl(target: UiNode, clickables: UiNode[]): UiNode | undefined {
  const [first] = clickables;
  if (!first || !holds(first.bounds, centerOf(target.bounds))) return undefined;
  const share = areaOf(first.bounds) / areaOf(target.bounds);
  if (target.clickable) return share === 1 && !first.text && !first.contentDescription ? first : undefined;
  const isOnlyOne = (clickables.at(-1) as UiNode).order <= lastOrderIn(first);
  return share > 0.5 || (isOnlyOne && !clickableOf(target)) ? first : undefined;
}

/** Whether `node` is drawn after the target, judged where their branches part, and whether Android said so. */
function stacking(node: UiNode, towardsTarget: Map<UiNode, UiNode>): { later: boolean; certain: boolean } {
  let branch = node;
  while (branch.parent && !towardsTarget.has(branch.parent)) branch = branch.parent;
  const other = branch.parent && towardsTarget.get(branch.parent);
  // Separate roots of a saved layout were windows, topmost first.
  if (!other) return { later: false, certain: true };
  const gap = (branch.drawingOrder ?? Number.NaN) - (other.drawingOrder ?? Number.NaN);
  return gap ? { later: gap > 0, certain: true } : { later: branch.order > other.order, certain: false };
}

function describeWindow({ kind, packageName, bounds }: UiWindow): string {
  const owner = packageName ? ` of ${packageName}` : "";
  return `${kind === "system" ? "a system window" : "another window"}${owner} at ${formatRect(bounds)}`;
}

/** A few words that tell a person which element is meant. */
function describeNode(node: UiNode): string {
  const label = (node.password ? maskedText(node) : textOf(node)) ?? node.contentDescription;
  const name = node.resourceId ? shortId(node.resourceId) : shortClass(node.className ?? "element");
  return `${name}${label ? ` ${quote(shorten(label, 400))}` : ""} at ${formatRect(node.bounds)}`;
}

/** The largest part of the node, or of the app's window, that lies under no other window. It may be empty. */
export function freeArea(screen: Screen, node: UiNode | undefined): Rect {
  const window = node?.window ?? (screen.windows.at(-1) as UiWindow);
  const covers = windowsAbove(screen.tree, window).flatMap(regionOf);
  return uncovered((node ?? window.nodes[0] ?? window).bounds, covers)[0] ?? EMPTY_RECT;
}

const HORIZONTAL_CLASS = /Horizontal|ViewPager|Gallery|TabLayout/;
const VERTICAL_CLASS = /(?<!Horizontal)ScrollView$|ListView$|GridView$/;

/** The largest scrollable that may move along `axis`; of equals, the innermost. */
export function mainScrollable(screen: Screen, axis: "vertical" | "horizontal"): UiNode | undefined {
  let best: UiNode | undefined;
  for (const node of screen.nodes) {
    if (!node.scrollable || (axisOf(node) ?? axis) !== axis) continue;
    if (!best || areaOf(node.bounds) >= areaOf(best.bounds)) best = node;
  }
  return best;
}

/** The tree does not say which way a list scrolls, so this goes by its class or the way its items line up. */
function axisOf({ className = "", children }: UiNode): "vertical" | "horizontal" | undefined {
  if (HORIZONTAL_CLASS.test(className)) return "horizontal";
  if (VERTICAL_CLASS.test(className)) return "vertical";
  const items = children.filter((child) => child.visible).map((child) => child.bounds);
  const [first] = items;
  const last = items.at(-1);
  if (!first || !last || overlap(first, last)) return undefined;
  if (items.every((item) => item.top < first.bottom && item.bottom > first.top)) return "horizontal";
  return items.every((item) => item.left < first.right && item.right > first.left) ? "vertical" : undefined;
}
