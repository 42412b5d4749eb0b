import { boxAround, heightOf, overlap, shareIn, widthOf } from "../rect.ts";
import type { Rect, UiNode, UiWindow } from "../tree.ts";
import { isInMiddle, isNoAccident, isOpaque } from "./opacity.ts";
import { hasRows, isNamedScrim, mayBeScrim, type Panel, panelOf, shapeOf } from "./panel.ts";
import { signsOver } from "./signs.ts";
import { frameOf, SMALLEST_BAR, sizeOf } from "./size.ts";
import { isDrawnOver } from "./stacking.ts";
import { collisionsBetween, countTexts, textsIn, textsUnder } from "./texts.ts";

/** Something opaque that lies over other branches of the same window. */
export interface Cover {
  kind: "drawer" | "sheet" | "page";
  /** The layer's root, a sibling of the branches. */
  root: UiNode;
  area: Rect;
  branches: UiNode[];
  /** Where its scrim takes the touches. */
  scrim?: Rect;
  /** The tree does not say whether it lies over the branches or under them. */
  isInDoubt?: boolean;
}

/** Only so many of a node's largest children are tried as layers, in so many nodes. This keeps the work linear. */
const MAX_LAYERS = 8;
const MAX_STACKS = 48;

export function coversIn(window: UiWindow): Cover[] {
  const covers: Cover[] = [];
  let stacks = 0;
  for (const parent of window.nodes) {
    if (parent.children.length < 2) continue;
    const children = parent.children.filter((child) => child.visible && !child.clipped);
    const large = largestOf(children);
    const drawer = openDrawer(parent, children);
    if (drawer) covers.push(drawer);
    else if (large.some((root) => meetsTexts(root, children)) && stacks++ < MAX_STACKS) {
      const found = large.flatMap((root) => coversOf(root, children));
      covers.push(...found, ...large.flatMap((base) => looseCover(base, children, found) ?? []));
    }
  }
  return covers;
}

function meetsTexts(root: UiNode, siblings: UiNode[]): boolean {
  const met = siblings.filter((other) => overlap(other.bounds, root.bounds) && countTexts(other) > 0);
  return met.length >= 2;
}

function largestOf(nodes: UiNode[]): UiNode[] {
  return nodes
    .filter((node) => node.visible && sizeOf(node) >= SMALLEST_BAR)
    .sort((a, b) => sizeOf(b) - sizeOf(a) || (b.drawingOrder ?? 0) - (a.drawingOrder ?? 0) || b.order - a.order)
    .slice(0, MAX_LAYERS);
}

/** A DrawerLayout's open drawer is its narrower child of full height. It paints the scrim itself, which is no node. */
function openDrawer({ className = "", bounds }: UiNode, children: UiNode[]): Cover | undefined {
  if (!className.endsWith("DrawerLayout")) return undefined;
  for (const root of largestOf(children).toReversed()) {
    const area = root.bounds;
    const isAtSide = area.left <= bounds.left || area.right >= bounds.right;
    if (!isAtSide || widthOf(area) < 0.15 * widthOf(bounds) || heightOf(area) < 0.75 * heightOf(bounds)) continue;
    const branches = children.filter((child) => widthOf(child.bounds) > widthOf(area) && overlap(child.bounds, area));
    if (branches.length > 0) return { kind: "drawer", root, area, branches, scrim: bounds };
  }
  return undefined;
}

function coversOf(root: UiNode, siblings: UiNode[]): Cover[] {
  const others = siblings.filter(
    (other) => other !== root && overlap(other.bounds, root.bounds) && isDrawnOver(root, other) !== false,
  );
  const own = others.some((other) => countTexts(other) > 0) ? panelOf(root) : undefined;
  if (!own) return [];
  const scrim = largestOf(others).find((other) => isScrimOf(other, own, others));
  const panel = scrim ? { ...own, isPopup: true, shape: shapeOf(own.area, frameOf(root), true) } : own;
  const seemsOver = signsOver(panel);
  const below: UiNode[] = [];
  const unknown: UiNode[] = [];
  for (const other of others) {
    const isOver = other !== scrim && (isDrawnOver(root, other) ?? seemsOver(other));
    if (isOver) below.push(other);
    else if (isOver === undefined) unknown.push(other);
  }
  const covers = opaqueParts(panel, below).map(
    (part): Cover => ({ kind: kindOf(part, below), root, area: part.area, branches: below, scrim: touchArea(scrim) }),
  );
  if (collisionsBetween([panel.node], unknown).length > 0 && isOpaque(panel, unknown)) {
    covers.push({ kind: "page", root, area: panel.area, branches: unknown, isInDoubt: true });
  }
  return covers;
}

/** A scrim is drawn between the popup and the page. A map or a backdrop that takes taps is drawn under both. */
function isScrimOf(scrim: UiNode, { root, area }: Panel, others: UiNode[]): boolean {
  if (!mayBeScrim(scrim) || fills(area, scrim)) return false;
  if (isDrawnOver(root, scrim) === undefined) return isNamedScrim(scrim);
  return others.every((other) => other === scrim || countTexts(other) === 0 || isDrawnOver(scrim, other));
}

function fills(area: Rect, node: UiNode): boolean {
  return shareIn(node.bounds, area) >= 0.94;
}

function touchArea(scrim: UiNode | undefined): Rect | undefined {
  return scrim?.clickable ? scrim.bounds : undefined;
}

/** The panel if it is opaque. Otherwise it only holds things that float, each of which may be. */
function opaqueParts(panel: Panel, below: UiNode[], depth = 0): Panel[] {
  if (isOpaque(panel, below)) return [panel];
  if (hasRows(panel.node) || depth >= 2 || textsUnder(panel.area, below).length === 0) return [];
  return largestOf(panel.node.children)
    .flatMap((child) => panelOf(child) ?? [])
    .flatMap((part) => opaqueParts(part, below, depth + 1));
}

function kindOf({ area, shape, isPopup, root }: Panel, below: UiNode[]): Cover["kind"] {
  if (shape === "drawer") return "drawer";
  return !isPopup && isPage(root, area, below) ? "page" : "sheet";
}

/** A sheet leaves the top of what it covers in sight. A page leaves at most a row of tabs at the foot. */
function isPage(root: UiNode, area: Rect, below: UiNode[]): boolean {
  if (sizeOf(root, area) < 0.4) return false;
  const texts = below.filter(({ bounds }) => overlap(bounds, area)).flatMap(textsIn);
  const pages = below.filter((branch) => countTexts(branch) > 0 && shareIn(area, branch.bounds) > 0.5);
  const gap = area.top - boxAround((pages.length > 0 ? pages : texts).map(({ bounds }) => bounds)).top;
  return gap <= 0.06 * heightOf(frameOf(root)) && textsUnder(area, below).length >= 0.6 * texts.length;
}

/**
 * Compose and React Native leave out a box that only groups and paints. The parts of an upper page or a sheet are then
 * plain siblings of the page beneath, drawn after `base`, which is that page or a scrim.
 */
function looseCover(base: UiNode, siblings: UiNode[], known: Cover[]): Cover | undefined {
  if (sizeOf(base) < 0.5) return undefined;
  const isScrim = mayBeScrim(base);
  const parts = siblings.filter(
    (part) =>
      part !== base &&
      isDrawnOver(part, base) &&
      overlap(part.bounds, base.bounds) &&
      !fills(part.bounds, base) &&
      (isScrim || !known.some(({ root }) => root === part)),
  );
  const [root] = parts;
  const texts = parts.flatMap(textsIn);
  if (!root || parts.length < 2 || texts.length < 2) return undefined;
  const area = boxAround(parts.map(({ bounds }) => bounds));
  const branches = isScrim ? siblings.filter((other) => other !== base && isDrawnOver(base, other)) : [base];
  if (textsUnder(area, branches).length === 0) return undefined;
  const collisions = collisionsBetween(parts, branches);
  if (isScrim) {
    const shape = shapeOf(area, frameOf(base), true);
    // A player's controls lie on a clickable view too, with the picture and its captions in sight between them.
    if (!shape && collisions.length === 0) return undefined;
    return { kind: shape ?? "sheet", root, area, branches, scrim: touchArea(base) };
  }
  const isSpread = texts.length >= 4 && parts.filter((part) => isInMiddle(part, base.bounds)).length >= 2;
  if (!isSpread || !isNoAccident(collisions, base.bounds)) return undefined;
  const isPageOfParts = heightOf(area) >= 0.8 * heightOf(base.bounds);
  return { kind: isPageOfParts ? "page" : "sheet", root, area: isPageOfParts ? base.bounds : area, branches };
}
