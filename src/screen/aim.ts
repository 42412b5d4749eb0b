/** Touches whose place the Journey chooses, where `reach.ts` would choose a free one. */
import { takesTaps } from "./node.ts";
import { coverAt, coversOf, NO_PLACE, type Reach, touchPoint } from "./reach.ts";
import { heightOf, holds, wholeOf, widthOf } from "./rect.ts";
import { rivalsOf } from "./rivals.ts";
import { doubtAboutLayer, regionOf, type Screen } from "./screen.ts";
import type { Point, Rect, UiNode, UiWindow } from "./tree.ts";

export interface Aim {
  /** In shares, from 0 to 1. */
  at?: Point;
  force?: boolean;
}

/** A share of 1 is the last pixel inside. */
export function pointIn(area: Rect, { x, y }: Point): Point {
  return { x: area.left + Math.round(x * (widthOf(area) - 1)), y: area.top + Math.round(y * (heightOf(area) - 1)) };
}

export function pointOnDisplay(screen: Screen, shares: Point): Point {
  return pointIn(wholeOf(screen.tree.display), shares);
}

/** Where a tap on the node lands. */
export function aimAt(screen: Screen, node: UiNode, { at, force }: Aim): Reach {
  if (at) return reachAt(screen, node, pointIn(node.bounds, at));
  const reach = touchPoint(screen, node);
  return force && "disabled" in reach && reach.disabled ? aimAt(screen, reach.disabled, { force }) : reach;
}

/** That very point of the node, unless something that is no part of the node would get the touch. */
export function reachAt(screen: Screen, node: UiNode, point: Point): Reach {
  if (node.clipped) return NO_PLACE;
  const spot = { left: point.x, top: point.y, right: point.x + 1, bottom: point.y + 1 };
  const { blocking } = rivalsOf(node, spot);
  const isInSight =
    holds(wholeOf(screen.tree.display), point) && !coversOf(screen, node).some((cover) => holds(cover, point));
  if (!isInSight || blocking.length > 0) return coverAt(screen, node, blocking, spot);
  const doubt = doubtAboutLayer(node);
  return doubt ? { point, doubt } : { point };
}

/** The keyboard, or a window of Android's, if that gets a touch at the point in place of the app. */
export function foreignWindowAt({ tree, windows }: Screen, point: Point): UiWindow | undefined {
  const top = tree.windows.find((window) => regionOf(window).some((part) => holds(part, point)));
  return top && !windows.includes(top) && (top.kind === "keyboard" || top.kind === "system") ? top : undefined;
}

/** The controls and the words at a point, which say what a touch there may do. */
export function nodesAt({ nodes }: Screen, point: Point): UiNode[] {
  return nodes.filter((node) => holds(node.bounds, point) && (takesTaps(node) || node.text || node.contentDescription));
}
