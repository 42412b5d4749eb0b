import { freeArea, type Reach, touchPoint } from "./reach.ts";
import type { Screen } from "./screen.ts";
import type { Point, Rect, UiNode } from "./tree.ts";

export type Direction = "up" | "down" | "left" | "right";

export interface Swipe {
  /** The way the finger moves. */
  direction: Direction;
  /** How much of the element's height or width it covers. */
  share: number;
  /** It begins on the element and goes on to the display's edge. */
  toEdge?: boolean;
}

/** Where the finger goes down and where it lifts, or what is in the way. */
export type SwipePath = { point: Point; to: Point; doubt?: string } | Exclude<Reach, { point: Point }>;

/** The path of a swipe on `node`, or without one on the app's window. */
export function swipePath(screen: Screen, node: UiNode | undefined, { direction, share, toEdge }: Swipe): SwipePath {
  if (!toEdge || !node) return across(freeArea(screen, node), direction, share);
  const reach = touchPoint(screen, node);
  if (!("point" in reach)) return reach;
  const { width, height } = screen.tree.display;
  const edge = across({ left: 0, top: 0, right: width, bottom: height }, direction, 0.8).to;
  const sideways = direction === "left" || direction === "right";
  return { ...reach, to: sideways ? { ...reach.point, x: edge.x } : { ...reach.point, y: edge.y } };
}

/** A stroke centred on `area`, over a share of its height or width. */
function across(area: Rect, direction: Direction, share: number): { point: Point; to: Point } {
  const [dx, dy] = ({ up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const)[direction];
  const at = (side: number): Point => ({
    x: Math.round((area.left + area.right - 1) / 2 + (side * dx * share * (area.right - area.left - 1)) / 2),
    y: Math.round((area.top + area.bottom - 1) / 2 + (side * dy * share * (area.bottom - area.top - 1)) / 2),
  });
  return { point: at(-1), to: at(1) };
}
