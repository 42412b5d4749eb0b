import { isList, shortId } from "../node.ts";
import { areaOf, boxAround, encloses, heightOf, shareIn, widthOf } from "../rect.ts";
import type { Rect, UiNode } from "../tree.ts";
import { countTexts, frameOf, sizeOf } from "./texts.ts";

/** The part of a layer that has its content. The rest is mostly a transparent box as large as the window. */
export interface Panel {
  /** The smallest node that holds all the layer's texts. */
  node: UiNode;
  /** The nodes from the layer's root down to `node`. */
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

/** A sheet may end above the navigation bar and a row of tabs. */
const SHEET_FOOT = 0.14;

/** A panel that begins higher than this is a page under a toolbar, unless it is a popup. */
const SHEET_TOP = 0.2;

const POPUP_NAME = /bottom[_ -]?sheet|(^|[_ -])sheet($|[_ -])|\.(Alert)?Dialog$/i;
const SCRIM_NAME = /scrim|backdrop|dimmer|(^|_)(dim|mask)($|_)|touch_outside/i;

export function panelOf(root: UiNode): Panel | undefined {
  const texts = countTexts(root);
  if (texts === 0) return undefined;
  const path = [root];
  let node = root;
  while (!isList(node)) {
    const inner = node.children.find((child) => child.children.length > 0 && countTexts(child) === texts);
    if (!inner) break;
    path.push(inner);
    node = inner;
  }
  const padded = path.find((box) => areaOf(box.bounds) <= PADDING * areaOf(node.bounds) || isPageOf(box, node)) ?? node;
  const isPopup =
    path.slice(0, path.indexOf(padded)).some(hasScrim) || path.some((box) => POPUP_NAME.test(nameOf(box)));
  const outer = path.slice(path.indexOf(padded));
  // The box around a tall sheet may be the whole window, of which the sheet leaves a strip in sight.
  const sheet = outer.find(({ bounds }) => shapeOf(bounds, frameOf(root), isPopup));
  const area = withoutHeader((sheet ?? padded).bounds, node);
  const shape = shapeOf(area, frameOf(root), isPopup);
  return { node, path, area, shape, isPopup, takesTouches: path.some((box) => box.clickable && !isList(box)) };
}

/** A clickable box whose content begins at its top and spans its width is a page, and no scrim around a popup. */
function isPageOf({ clickable, bounds }: UiNode, content: UiNode): boolean {
  const gap = (content.bounds.top - bounds.top) / heightOf(frameOf(content));
  return clickable && gap <= 2 * NEAR && widthOf(content.bounds) >= (1 - NEAR) * widthOf(bounds);
}

export function shapeOf(area: Rect, frame: Rect, isPopup: boolean): Panel["shape"] {
  const width = widthOf(area) / widthOf(frame);
  const top = (area.top - frame.top) / heightOf(frame);
  const foot = (frame.bottom - area.bottom) / heightOf(frame);
  if (width >= 0.88 && foot <= SHEET_FOOT && top >= (isPopup ? 2 * NEAR : SHEET_TOP)) return "sheet";
  const side = Math.min(area.left - frame.left, frame.right - area.right) / widthOf(frame);
  return width >= 0.4 && width <= 0.93 && side <= NEAR && top + foot <= SHEET_TOP ? "drawer" : undefined;
}

/** A list often begins with a transparent gap, through which a header shows. */
function withoutHeader(area: Rect, node: UiNode): Rect {
  if (!isList(node)) return area;
  const { top } = boxAround(node.children.filter((row) => countTexts(row) > 0).map(({ bounds }) => bounds));
  return top - node.bounds.top > 0.15 * heightOf(frameOf(node)) ? { ...area, top } : area;
}

function nameOf({ resourceId = "", className = "", contentDescription = "" }: UiNode): string {
  return `${shortId(resourceId)} ${contentDescription.slice(0, 40)} ${className}`;
}

/** A box around a popup takes the taps that dismiss it, or holds a large, empty view that does. */
function hasScrim(box: UiNode): boolean {
  return box.clickable || box.children.some((child) => isNamedScrim(child) || (isScrim(child) && child.clickable));
}

export function isScrim(node: UiNode): boolean {
  return node.visible && node.children.length === 0 && !node.text && sizeOf(node) >= 0.5;
}

export function isNamedScrim(node: UiNode): boolean {
  return isScrim(node) && SCRIM_NAME.test(nameOf(node).replaceAll(" ", "_"));
}

/** Whether a neighbour ends where the panel begins. The two are then laid out side by side, as parts of one page. */
export function isTiled({ path, area, shape }: Panel): boolean {
  const frame = frameOf(path[0] as UiNode);
  const meets = ({ bounds }: UiNode): boolean => {
    if (shape === "sheet") {
      return Math.abs(bounds.bottom - area.top) <= 2 && widthOf(bounds) >= widthOf(area) / 2;
    }
    const gap = Math.min(Math.abs(bounds.left - area.right), Math.abs(bounds.right - area.left));
    return gap <= 2 && heightOf(bounds) >= heightOf(frame) / 2;
  };
  return path.some((box) => box.parent?.children.some((sibling) => sibling.visible && meets(sibling)));
}

/** The area that a node's content takes. A large box counts only for what it holds, unless it is a list. */
export function filledArea(node: UiNode): number {
  if (!node.visible) return 0;
  if (sizeOf(node) < 0.35) return areaOf(node.bounds);
  if (isList(node)) return countTexts(node) > 0 ? areaOf(node.bounds) : 0;
  return Math.min(areaOf(node.bounds), sum(node.children.map(filledArea)));
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Whether `area` leaves next to nothing of the nodes in sight. */
export function spans(area: Rect, nodes: readonly UiNode[]): boolean {
  const box = boxAround(nodes.map(({ bounds }) => bounds));
  return encloses(area, box) || shareIn(box, area) >= 1 - 2 * NEAR;
}
