import { holderOf, pointInLostStrip } from "./clipped.ts";
import { type Cover, coversOver } from "./layers/layers.ts";
import { sizeOf } from "./layers/size.ts";
import { countTexts } from "./layers/texts.ts";
import { memo, remembered } from "./memo.ts";
import { clickableOf, describeNode, isList, takesTaps } from "./node.ts";
import {
  centerOf,
  formatRect,
  heightOf,
  holds,
  intersect,
  isSameBox,
  overlap,
  shareIn,
  uncovered,
  widthOf,
} from "./rect.ts";
import { type Rivals, rivalsOf } from "./rivals.ts";
import { doubtAboutLayer, regionOf, type Screen, windowsAbove } from "./screen.ts";
import { lastOrderIn } from "./search.ts";
import { isHeadsUp } from "./system-windows.ts";
import type { Point, Rect, UiNode, UiWindow } from "./tree.ts";

/** `disabled` is the control inside the node that would get the touch, if that is what is wrong. */
type Covered = { coveredBy: string; keyboard: boolean; disabled?: UiNode };

/** `doubt` is a note for the report, where something else may get the touch. */
export type Reach = { point: Point; doubt?: string } | Covered;

/** A free strip thinner than this, in pixels, is a seam between covers and no place for a finger. */
const MIN_FREE_SIDE = 8;

/** A box that takes more of the window is a page, and a tap on it is meant for its background. */
const LARGEST_BOX = 1 / 3;

/** How often a point is tried and found taken, on a node with more rivals than are looked at in one go. */
const MAX_TRIES = 4;

/** Where a tap reaches the node, or the control that it stands for, and nothing else: its centre where that is free. */
export function touchPoint(screen: Screen, node: UiNode): Reach {
  return remembered(reachesOn(screen), node, () =>
    node.clipped ? reachClipped(screen, node) : reachIn(screen, node, node.bounds),
  );
}

const reachesOn = memo((_: Screen) => new Map<UiNode, Reach>());

function reachIn(screen: Screen, node: UiNode, area: Rect): Reach {
  const rivals = rivalsOf(node, area);
  const center = centerOf(area);
  // A crowded list has more rows than are looked at, and the one at its centre must be among them.
  if (isList(node))
    rivals.inside = [...new Set([...rivals.inside, ...rivalsAt(node, center).inside])].sort(
      (a, b) => a.order - b.order,
    );
  const reachInner = (control: UiNode): Reach => {
    if (!control.enabled)
      return { coveredBy: `its disabled ${describeNode(control)}`, keyboard: false, disabled: control };
    const reach = touchPoint(screen, control);
    // A control may stick out of its box.
    const isOutside = "point" in reach && !holds(area, reach.point);
    return isOutside ? reachIn(screen, control, intersect(control.bounds, area)) : reach;
  };
  const meant = controlMeant(node, rivals.inside);
  if (meant) return reachInner(meant);
  const covers = coversOf(screen, node);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const point = bestPoint(area, covers, rivals);
    if (!point) break;
    const here = rivalsAt(node, point);
    const takers = [...here.inside, ...here.blocking];
    if (takers.length === 0) return withDoubt(node, point, here.doubtful[0] ?? rivals.otherLayer);
    rivals.blocking.push(...takers);
  }
  const filling = rivals.inside.find(({ bounds }) =>
    isList(node) || !takesTaps(node) ? holds(bounds, center) : shareIn(node.bounds, bounds) >= 0.75,
  );
  return filling ? reachInner(filling) : coverAt(screen, node, [...rivals.inside, ...rivals.blocking]);
}

function rivalsAt(node: UiNode, { x, y }: Point): Rivals {
  return rivalsOf(node, { left: x, top: y, right: x + 1, bottom: y + 1 });
}

/** The control that `box` stands for: its twin, its one field, or one that it wraps. */
function controlMeant(box: UiNode, inside: UiNode[]): UiNode | undefined {
  const [first] = inside;
  if (!first) return undefined;
  if (isSameBox(first.bounds, box.bounds)) return first;
  const central = inside.find(({ bounds }) => holds(bounds, centerOf(box.bounds)));
  if (isList(box) && (!takesTaps(box) || (central && !central.clickable))) return central;
  const isSmall = sizeOf(box) <= LARGEST_BOX;
  if (isSmall && central?.editable && inside.filter(({ editable }) => editable).length === 1) return central;
  const isOnlyOne = (inside.at(-1) as UiNode).order <= lastOrderIn(first);
  const isLarge = central !== undefined && shareIn(box.bounds, central.bounds) > 0.5;
  if (takesTaps(box)) {
    // With nothing else to show, the box and the control look like one thing.
    const showsOnlyIt = isOnlyOne && !box.contentDescription && countTexts(box) === countTexts(first);
    return isSmall && isLarge && showsOnlyIt ? central : undefined;
  }
  if (isLarge) return central;
  const outer = clickableOf(box);
  if (outer && sizeOf(outer) <= LARGEST_BOX) return undefined;
  if (central) return isSmall || isOnlyOne || box.focusable ? central : undefined;
  // A box with words of its own is a sentence, and the control is a link in it.
  return isSmall && isOnlyOne && !box.text && !box.contentDescription ? first : undefined;
}

/** A point clear of all rivals if there is one, and else clear of those that surely take the tap. */
function bestPoint(area: Rect, covers: Rect[], { inside, blocking, doubtful, avoided }: Rivals): Point | undefined {
  const boundsOf = (...nodes: UiNode[][]): Rect[] => nodes.flat().map(({ bounds }) => bounds);
  const sure = [...covers, ...boundsOf(inside, blocking)];
  return (
    (avoided.length > 0 ? freePoint(area, [...sure, ...boundsOf(doubtful, avoided)]) : undefined) ??
    (doubtful.length > 0 ? freePoint(area, [...sure, ...boundsOf(doubtful)]) : undefined) ??
    freePoint(area, sure)
  );
}

function freePoint(area: Rect, covers: Rect[]): Point | undefined {
  const center = centerOf(area);
  if (holds(area, center) && !covers.some((cover) => holds(cover, center))) return center;
  const piece = uncovered(area, covers).find(fitsFinger);
  return piece && centerOf(piece);
}

export function fitsFinger(free: Rect): boolean {
  return Math.min(widthOf(free), heightOf(free)) >= MIN_FREE_SIDE;
}

function withDoubt(node: UiNode, point: Point, rival: UiNode | undefined): Reach {
  const doubt = rival
    ? `The touch on ${describeNode(node)} may have missed it: the layout does not show whether it or ${describeNode(rival)} is on top.`
    : doubtAboutLayer(node);
  return doubt ? { point, doubt } : { point };
}

/** A clipped node has no place of its own. It is reached through its control, if that has one or it can be worked out. */
function reachClipped(screen: Screen, node: UiNode): Reach {
  const control = clickableOf(node);
  if (control && !control.clipped && !isList(holderOf(node))) return touchPoint(screen, control);
  const point = pointInLostStrip(
    control?.clipped ? control : node,
    windowsAbove(screen.tree, node.window).flatMap(regionOf),
    screen.tree.display,
  );
  const doubt = `The layout gives no place for ${describeNode(node)}, so the touch went to where it should be.`;
  if (point) return { point, doubt };
  return NO_PLACE;
}

export const NO_PLACE: Covered = {
  coveredBy: "the foot of the screen, where this phone's layout dump gives it no place",
  keyboard: false,
};

/** Where other windows and layers take the touches meant for the node. */
export function coversOf(screen: Screen, node: UiNode): Rect[] {
  return [...windowsOver(screen, node).flatMap(regionOf), ...layersOver(node).map(({ scrim, area }) => scrim ?? area)];
}

function windowsOver({ tree }: Screen, { window, bounds }: Pick<UiNode, "window" | "bounds">): UiWindow[] {
  return windowsAbove(tree, window).filter((above) => regionOf(above).some((part) => overlap(part, bounds)));
}

function layersOver(node: UiNode): Cover[] {
  return coversOver(node).filter(({ isInDoubt }) => !isInDoubt);
}

/** Names what lies over the centre of a node that cannot be reached, or of that `part` of it. */
export function coverAt(screen: Screen, node: UiNode, controls: UiNode[], part = node.bounds): Covered {
  const windows = windowsOver(screen, { window: node.window, bounds: part });
  if (windows.some(({ kind }) => kind === "keyboard")) return { coveredBy: "the keyboard", keyboard: true };
  const center = centerOf(part);
  const window = windows.find(({ bounds }) => holds(bounds, center));
  const layer = layersOver(node).find(({ scrim, area }) => holds(scrim ?? area, center));
  const control = controls.findLast(({ bounds }) => holds(bounds, center));
  const coveredBy =
    (window && (isHeadsUp(screen.tree, window) ? "a notification" : describeWindow(window))) ??
    (layer && describeCover(layer)) ??
    (control && describeNode(control));
  return { coveredBy: coveredBy ?? "the edge of the screen", keyboard: false };
}

export function describeCover({ kind, area, scrim }: Cover): string {
  return `${scrim ? "the scrim of " : ""}${kind === "page" ? "another page" : `a ${kind}`} at ${formatRect(area)}`;
}

function describeWindow({ kind, packageName, bounds }: UiWindow): string {
  const owner = packageName ? ` of ${packageName}` : "";
  return `${kind === "system" ? "a system window" : "another window"}${owner} at ${formatRect(bounds)}`;
}
