import { isList } from "../node.ts";
import { areaOf, boxAround, centerOf, heightOf, overlap, shareIn, widthOf } from "../rect.ts";
import { rankOf } from "../search.ts";
import type { Rect, UiNode } from "../tree.ts";
import { filledArea, isNamedScrim, isScrim, isTiled, type Panel, panelOf, shapeOf, spans, sum } from "./panel.ts";
import { isDrawnOver } from "./stacking.ts";
import { collisionsOf, countTexts, frameOf, scrollsIn, sizeOf, textsIn } from "./texts.ts";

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

/** Smaller things, such as a badge or a floating button, hide nothing. A bar across the window's foot may be half this. */
const SMALLEST_PANEL = 0.1;

/** Of one node's children, only so many of the largest are tried as layers. This keeps the work linear. */
const MAX_LAYERS = 8;

/** The covers among a node's children. */
export function coversAmong(parent: UiNode): Cover[] {
  const children = parent.children.filter((child) => child.visible && !child.clipped);
  if (children.length < 2) return [];
  const drawer = openDrawer(parent, children);
  if (drawer) return [drawer];
  const large = children
    .filter((child) => sizeOf(child) >= SMALLEST_PANEL / 2)
    .sort((a, b) => sizeOf(b) - sizeOf(a) || b.order - a.order)
    .slice(0, MAX_LAYERS);
  const covers = large.flatMap((root) => coversOf(root, children));
  return [...covers, ...large.flatMap((base) => looseCover(base, children, covers) ?? [])];
}

/** A DrawerLayout lists a drawer only while it is open, and paints the scrim itself. */
function openDrawer({ className = "", bounds }: UiNode, children: UiNode[]): Cover | undefined {
  if (!className.endsWith("DrawerLayout")) return undefined;
  const root = children.findLast(
    (child) =>
      widthOf(child.bounds) < widthOf(bounds) &&
      heightOf(child.bounds) >= 0.75 * heightOf(bounds) &&
      (child.bounds.left <= bounds.left || child.bounds.right >= bounds.right),
  );
  const branches = children.filter((child) => root && child !== root && overlap(child.bounds, root.bounds));
  return root && branches.length > 0 ? { kind: "drawer", root, area: root.bounds, branches, scrim: bounds } : undefined;
}

function coversOf(root: UiNode, siblings: UiNode[]): Cover[] {
  const touching = siblings.filter((other) => other !== root && overlap(other.bounds, root.bounds));
  const others = touching.filter((other) => isDrawnOver(root, other) !== false);
  const panel = others.some((other) => countTexts(other) > 0) ? panelOf(root) : undefined;
  if (!panel) return [];
  const scrim = others.find((other) => isScrim(other) && isScrimOf(other, root, others));
  if (scrim && !spans(panel.area, [scrim])) {
    panel.isPopup = true;
    panel.shape ??= shapeOf(panel.area, frameOf(root), true);
  }
  const below: UiNode[] = [];
  const unknown: UiNode[] = [];
  for (const other of others) {
    const isOver = other !== scrim && (isDrawnOver(root, other) ?? seemsOver(panel, other));
    if (isOver) below.push(other);
    else if (isOver === undefined) unknown.push(other);
  }
  const covers = opaqueParts(panel, below).map(
    (part): Cover => ({ kind: kindOf(part, below), root, area: part.area, branches: below, scrim: touchArea(scrim) }),
  );
  if (isOpaque(panel, unknown) && collisionsBetween([panel.node], unknown).length > 0) {
    covers.push({ kind: "page", root, area: panel.area, branches: unknown, isInDoubt: true });
  }
  return covers;
}

function touchArea(scrim: UiNode | undefined): Rect | undefined {
  return scrim?.clickable ? scrim.bounds : undefined;
}

/** A scrim is drawn between the popup and the page. A map or a backdrop that takes taps is drawn under both. */
function isScrimOf(scrim: UiNode, root: UiNode, others: UiNode[]): boolean {
  if (isDrawnOver(root, scrim) === undefined) return isNamedScrim(scrim) && sizeOf(root) < 0.9 * sizeOf(scrim);
  if (!scrim.clickable && !isNamedScrim(scrim)) return false;
  return others.every((other) => other === scrim || countTexts(other) === 0 || isDrawnOver(scrim, other));
}

/** Where the tree gives no order, the layer with the stronger sign of lying on top is taken to do so. */
function seemsOver(panel: Panel, other: UiNode): boolean | undefined {
  // A bar or a button may float over any layer, even a dialog.
  if (sizeOf(other) < 2 * SMALLEST_PANEL || areaOf(other.bounds) < areaOf(panel.area) / 2) return undefined;
  const theirs = panelOf(other);
  if (!theirs) return undefined;
  const lead = strengthOfSigns(panel) - strengthOfSigns(theirs);
  if (lead !== 0) return lead > 0;
  if (isListOver(panel, theirs)) return true;
  return isListOver(theirs, panel) ? false : undefined;
}

function strengthOfSigns(panel: Panel): number {
  const isWebDialog = panel.path.some(({ className = "" }) => className.endsWith("Dialog"));
  if (isWebDialog || (panel.isPopup && panel.shape)) return 2;
  if (panel.takesTouches && sizeOf(panel.path[0] as UiNode) >= 2 * SMALLEST_PANEL) return 1;
  return panel.shape && !isTiled(panel) ? 1 : 0;
}

/** Suggestions and results open in a list that begins under the toolbar of the page that they cover. */
function isListOver({ node, area }: Panel, page: Panel): boolean {
  const isLater = node.order > page.node.order && node.bounds.top > page.node.bounds.top;
  return isLater && /(Recycler|List)View$/.test(node.className ?? "") && textsUnder(area, [page.node]).length >= 3;
}

/** The panel if it is opaque. Otherwise it only holds things that float, each of which may be. */
function opaqueParts(panel: Panel, below: UiNode[], depth = 0): Panel[] {
  if (textsUnder(panel.area, below).length === 0) return [];
  if (isOpaque(panel, below)) return [panel];
  if (isList(panel.node) || depth >= 2) return [];
  return panel.node.children
    .filter((child) => child.visible && sizeOf(child) >= SMALLEST_PANEL / 2)
    .slice(0, MAX_LAYERS)
    .flatMap((child) => panelOf(child) ?? [])
    .flatMap((part) => opaqueParts(part, below, depth + 1));
}

/** The tree says nothing of backgrounds, so this goes by what no app would show through a transparent panel. */
function isOpaque(panel: Panel, below: UiNode[]): boolean {
  const { node, area, shape, isPopup } = panel;
  const size = areaOf(area) / areaOf(frameOf(node));
  const under = textsUnder(area, below);
  if (under.length === 0 || size < (shape ? SMALLEST_PANEL / 2 : SMALLEST_PANEL)) return false;
  if (isPopup && (shape || size < 0.75)) return true;
  const texts = textsIn(node);
  const collisions = collisionsBetween([node], below);
  const isLarge = size >= 2 * SMALLEST_PANEL;
  // A header may show through the gap above a panel's content.
  const { top } = boxAround(texts.map(({ bounds }) => bounds));
  const spansTexts = isLarge && under.filter(({ bounds }) => bounds.bottom > top).length >= 3;
  if (isList(node)) return collisions.length > 0 || spansTexts;
  if (panel.takesTouches && (shape || (isLarge && collisions.length > 0))) return true;
  if (texts.length < 2) return false;
  const filled = sum(node.children.map(filledArea)) / areaOf(node.bounds);
  if (collisions.length > 0) return filled >= (shape ? 0.3 : 0.8) || isNoAccident(collisions, area);
  return shape ? size >= 1.5 * SMALLEST_PANEL && filled >= 0.5 : spansTexts && texts.length >= 3 && filled >= 0.8;
}

interface Collision {
  upper: UiNode;
  lower: UiNode;
  branch: UiNode;
}

/** A list moves its texts under floating bars and buttons, so a few such collisions say nothing of the space between. */
function isNoAccident(collisions: Collision[], area: Rect): boolean {
  if (collisions.some(({ lower, branch }) => !scrollsIn(lower, branch))) return true;
  const uppers = [...new Set(collisions.map(({ upper }) => upper))];
  return uppers.length >= 2 && uppers.some((text) => isInMiddle(text, area));
}

function isInMiddle({ bounds }: UiNode, area: Rect): boolean {
  const place = (centerOf(bounds).y - area.top) / heightOf(area);
  return place > 0.2 && place < 0.7;
}

/** `branches` are siblings, in document order. */
function collisionsBetween(uppers: UiNode[], branches: UiNode[]): Collision[] {
  const siblings = branches[0]?.parent?.children ?? [];
  const wanted = new Set(branches);
  const all = branches[0]?.parent;
  const last = all && textsIn(all).at(-1);
  if (!last) return [];
  return uppers.flatMap(textsIn).flatMap((upper) =>
    collisionsOf(upper).flatMap((lower) => {
      const branch = siblings[rankOf(siblings, lower.order + 1) - 1];
      return branch && wanted.has(branch) && lower.order <= last.order ? { upper, lower, branch } : [];
    }),
  );
}

function textsUnder(area: Rect, branches: UiNode[]): UiNode[] {
  return branches.flatMap(textsIn).filter(({ bounds }) => shareIn(bounds, area) >= 0.5);
}

/** What lies under a page has gone, so a cover is one only if it leaves next to nothing of the other in sight. */
function kindOf({ area, shape, isPopup, node }: Panel, below: UiNode[]): Cover["kind"] {
  if (shape === "drawer") return "drawer";
  return !isPopup && isPage(area, below, frameOf(node)) ? "page" : "sheet";
}

function isPage(area: Rect, below: UiNode[], frame: Rect): boolean {
  if (areaOf(area) < 0.4 * areaOf(frame)) return false;
  const texts = below.filter(({ bounds }) => overlap(bounds, area)).flatMap(textsIn);
  // A sheet leaves the top of the page in sight. A page may leave a row of tabs at the foot.
  const tops = below.filter((branch) => countTexts(branch) > 0 && shareIn(area, branch.bounds) > 0.5);
  const gap = area.top - boxAround((tops.length > 0 ? tops : texts).map(({ bounds }) => bounds)).top;
  return gap <= 0.06 * heightOf(frame) && textsUnder(area, below).length >= 0.6 * texts.length;
}

/**
 * Compose and React Native leave out a box that only groups and paints. The parts of an upper page or a sheet are then
 * plain siblings of the page beneath, drawn after it or after a scrim.
 */
function looseCover(base: UiNode, siblings: UiNode[], known: Cover[]): Cover | undefined {
  if (sizeOf(base) < 0.5) return undefined;
  const isOnScrim = isScrim(base) && (base.clickable || isNamedScrim(base));
  const branches = isOnScrim ? siblings.filter((other) => isDrawnOver(base, other)) : [base];
  const parts = siblings.filter(
    (part) =>
      part !== base && isDrawnOver(part, base) && overlap(part.bounds, base.bounds) && !spans(part.bounds, [base]),
  );
  const loose = parts.filter((part) => isOnScrim || !known.some(({ root }) => root === part));
  const [root] = loose;
  const texts = loose.flatMap(textsIn);
  if (!root || loose.length < 2 || texts.length < 2) return undefined;
  const area = boxAround(loose.map(({ bounds }) => bounds));
  if (textsUnder(area, branches).length === 0) return undefined;
  if (isOnScrim) {
    const kind = shapeOf(area, frameOf(base), true) ?? "sheet";
    return { kind, root, area, branches, scrim: touchArea(base) };
  }
  const isSpread = texts.length >= 4 && loose.filter((part) => isInMiddle(part, base.bounds)).length >= 2;
  const collisions = collisionsBetween(loose, branches);
  if (!isSpread || collisions.length === 0 || !isNoAccident(collisions, base.bounds)) return undefined;
  return { kind: isPage(area, branches, frameOf(base)) ? "page" : "sheet", root, area, branches };
}
