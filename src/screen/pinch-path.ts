import { pointIn, reachAt } from "./aim.ts";
import type { Reach } from "./reach.ts";
import { heightOf, intersect, wholeOf, widthOf } from "./rect.ts";
import type { Screen } from "./screen.ts";
import type { Point, UiNode } from "./tree.ts";

/** At their widest the fingers span this share of the element, which keeps them off the display's edge gestures. */
const WIDEST = 0.8;

export type TwoFingers = [Point, Point];

/** `point` is where the first finger goes down. */
export type PinchPath =
  (Extract<Reach, { point: Point }> & { from: TwoFingers; to: TwoFingers }) | Exclude<Reach, { point: Point }>;

/**
 * Two fingers about the centre of the node, or of the app's window, that end `scale` times as far apart as they began.
 * They move along its longer side, or along the other if something covers a place where they would go down.
 */
export function pinchPath(screen: Screen, target: UiNode | undefined, scale: number): PinchPath {
  const node = target ?? (screen.windows.at(-1)?.nodes[0] as UiNode);
  const area = intersect(node.bounds, wholeOf(screen.tree.display));
  const along = (axis: keyof Point): PinchPath => {
    const finger = (share: number): Point => pointIn(area, { x: 0.5, y: 0.5, [axis]: share });
    const apart = (span: number): TwoFingers => [finger(0.5 - span / 2), finger(0.5 + span / 2)];
    const [from, to] = [apart(WIDEST * Math.min(1, 1 / scale)), apart(WIDEST * Math.min(1, scale))];
    const [first, second] = [reachAt(screen, node, from[0]), reachAt(screen, node, from[1])];
    if (!("point" in first)) return first;
    return "point" in second ? { ...first, from, to } : second;
  };
  const isWide = widthOf(area) >= heightOf(area);
  const path = along(isWide ? "x" : "y");
  if ("point" in path || path.keyboard) return path;
  const across = along(isWide ? "y" : "x");
  return "point" in across ? across : path;
}
