import { memo } from "../memo.ts";
import { isList, shortId } from "../node.ts";
import { areaOf, boxAround, heightOf, widthOf } from "../rect.ts";
import type { Rect, UiNode } from "../tree.ts";
import { frameOf, sizeOf } from "./size.ts";
import { countTexts } from "./texts.ts";

/** The part of a layer that has its content. The rest is mostly a transparent box as large as the window. */
export interface Panel {
  root: UiNode;
  /** The smallest node that holds all the layer's texts. */
  node: UiNode;
  /** The nodes from `root` down to `node`. */
  path: UiNode[];
  area: Rect;
  shape?: "sheet" | "drawer";
  /** An id, a class or a scrim says that it lies over something. */
  isPopup: boolean;
  /** An app makes a page clickable so that no touch falls through to the one beneath. */
  takesTouches: boolean;
}

/** A box around the content belongs to the panel, as its padding and handle, if it is at most this much larger. */
const PADDING = 1.35;

/** Edges this close, as a share of the window, are taken to meet. */
const NEAR = 0.03;

/** The height of a toolbar, or of a row of tabs and the navigation bar, as a share of the window. */
const BAR = 0.14;

/** A panel that begins higher than this is a page under a toolbar, unless it is a popup. */
const SHEET_TOP = 0.2;

const POPUP_NAME = /bottom[_ -]?sheet|(^|[_ -])sheet($|[_ -])|\.(Alert)?Dialog$/i;
const SCRIM_NAME = /scrim|backdrop|dimmer|(^|[_ ])(dim|mask)($|[_ ])|touch_outside/i;

/** Undefined for a branch without texts. */
export function panelOf(root: UiNode): Panel | undefined {
  const texts = countTexts(root);
  if (texts === 0) return undefined;
  const path = [root];
  let node = root;
  while (!hasRows(node)) {
    const inner = node.children.find((child) => child.children.length > 0 && countTexts(child) === texts);
    if (!inner) break;
    path.push(inner);
    node = inner;
  }
  const padded = path.find((box) => areaOf(box.bounds) <= PADDING * areaOf(node.bounds) || isPageOf(box, node)) ?? node;
  const isPopup =
    path.slice(0, path.indexOf(padded)).some(hasScrim) || path.some((box) => POPUP_NAME.test(nameOf(box)));
  const shapeIn = (area: Rect): Panel["shape"] => shapeOf(area, frameOf(root), isPopup);
  // The box around a tall sheet may be the whole window, and the content of a popup may fill only its top.
  const shaped =
    path.slice(path.indexOf(padded)).find(({ bounds }) => shapeIn(bounds)) ??
    (isPopup ? path.findLast((box) => shapeIn(box.bounds) && gapAbove(node, box) <= BAR) : undefined);
  const box = shaped ?? padded;
  const area = shaped?.clickable ? box.bounds : withoutHeader(box.bounds, node);
  const takesTouches = path.some((each) => each.clickable && !isList(each));
  return { root, node, path, area, shape: shapeIn(area), isPopup, takesTouches };
}

/** A ScrollView that does not scroll may be a CoordinatorLayout, which reports that class and is often transparent. */
export function hasRows(node: UiNode): boolean {
  return node.scrollable || (isList(node) && !node.className?.endsWith("ScrollView"));
}

function gapAbove(content: UiNode, box: UiNode): number {
  return (content.bounds.top - box.bounds.top) / heightOf(frameOf(box));
}

/** A clickable box or a ScrollView whose content begins at its top and spans its width is a page that it half fills. */
function isPageOf(box: UiNode, content: UiNode): boolean {
  if (!box.clickable && !(isList(box) && sizeOf(content) >= BAR)) return false;
  return gapAbove(content, box) <= 2 * NEAR && widthOf(content.bounds) >= (1 - NEAR) * widthOf(box.bounds);
}

export function shapeOf(area: Rect, frame: Rect, isPopup: boolean): Panel["shape"] {
  const width = widthOf(area) / widthOf(frame);
  const top = (area.top - frame.top) / heightOf(frame);
  const foot = (frame.bottom - area.bottom) / heightOf(frame);
  if (width >= 0.88 && foot <= BAR && top >= (isPopup ? 2 * NEAR : SHEET_TOP)) return "sheet";
  const side = Math.min(area.left - frame.left, frame.right - area.right) / widthOf(frame);
  return width >= 0.4 && width <= 0.93 && side <= NEAR && top + foot <= SHEET_TOP ? "drawer" : undefined;
}

/** A list often begins with a transparent gap, through which a header or a map shows. */
function withoutHeader(area: Rect, node: UiNode): Rect {
  if (!hasRows(node)) return area;
  const { top } = boxAround(node.children.filter((row) => countTexts(row) > 0).map(({ bounds }) => bounds));
  return top - node.bounds.top > BAR * heightOf(frameOf(node)) ? { ...area, top } : area;
}

function nameOf({ resourceId = "", className = "", contentDescription = "" }: UiNode): string {
  return `${shortId(resourceId)} ${contentDescription.slice(0, 40)} ${className}`;
}

/** A box around a popup takes the taps that dismiss it, or holds a scrim that does. */
function hasScrim(box: UiNode): boolean {
  return (box.clickable && sizeOf(box) >= 0.5) || box.children.some(mayBeScrim);
}

/** A large, empty view that takes taps or is named as a scrim. A map looks the same. */
export function mayBeScrim(node: UiNode): boolean {
  if (!node.visible || node.children.length > 0 || node.text || sizeOf(node) < 0.5) return false;
  return node.clickable || isNamedScrim(node);
}

export function isNamedScrim(node: UiNode): boolean {
  return SCRIM_NAME.test(nameOf(node));
}

/** How much of a node its children take, from 0 to 1. */
export function filledShare(node: UiNode): number {
  return areaInside(node) / (areaOf(node.bounds) || 1);
}

const areaInside = memo((node: UiNode): number => {
  const total = node.children.reduce((sum, child) => sum + filledArea(child), 0);
  return Math.min(total, areaOf(node.bounds));
});

/** A large box counts only for what it holds, unless it is a list. */
function filledArea(node: UiNode): number {
  if (!node.visible) return 0;
  const isSolid = sizeOf(node) < 0.35 || (hasRows(node) && countTexts(node) > 0);
  return isSolid ? areaOf(node.bounds) : areaInside(node);
}
