import { floatingOver } from "./layers/floating.ts";
import { coversOver } from "./layers/layers.ts";
import { describeNode } from "./node.ts";
import { coverAt, describeCover, fitsFinger, type Reach } from "./reach.ts";
import { areaOf, centerOf, encloses, heightOf, holds, isSameBox, uncovered, wholeOf, widthOf } from "./rect.ts";
import { doubtAboutLayer, type Screen } from "./screen.ts";
import { type Axis, axisOf, axisOfMove, type Direction, freeArea, mainScrollable } from "./scrolling.ts";
import { lastOrderIn, rankOf } from "./search.ts";
import type { Point, Rect, UiNode } from "./tree.ts";

export interface Swipe {
  /** The way the finger moves. */
  direction: Direction;
  /** How much of the element's height or width it covers. */
  share: number;
  /** It begins on the element and goes on to the display's edge. */
  toEdge?: boolean;
  /** Which of the `PLACES` it begins at, from 0. Something that is in no tree may keep a drag at the usual one. */
  place?: number;
}

/** Where the finger goes down and where it lifts, or what is in the way. */
export type SwipePath = { point: Point; to: Point; doubt?: string } | Exclude<Reach, { point: Point }>;

const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

/**
 * A drag from the display's edge is the system's: back, home or the notifications. These zones are at most 48 dp deep,
 * which is this share of the shorter side of a 360 dp phone.
 */
const GESTURE_EDGE = 48 / 360;

/** Where a swipe begins, in shares of its area: from the edge that it moves away from, and across. */
interface Place {
  along?: number;
  across: number;
}

/** On a list they lie ever further along, clear of a bar or a sheet over its end. The last is also clear of its middle. */
const PLACES_ON_LIST: Place[] = [{ across: 0.5 }, { along: 0.5, across: 0.5 }, { along: 0.65, across: 0.15 }];
/** A page turns only for a long drag, and what keeps one, such as a carousel, is a band across the page. */
const PLACES_ON_PAGE: Place[] = [{ across: 0.5 }, { across: 0.8 }, { across: 0.15 }];
export const PLACES = PLACES_ON_LIST.length;

/** The path of a swipe on `named`, or without one on the list in front. */
export function swipePath(screen: Screen, named: UiNode | undefined, swipe: Swipe): SwipePath {
  const { direction, share, toEdge } = swipe;
  const axis = axisOfMove(direction);
  const node = named ?? listInFront(screen, axis);
  const area = freeArea(screen, node);
  if (node) {
    const modal = coversOver(node).find(({ scrim }) => scrim);
    if (modal) return { coveredBy: describeCover(modal), keyboard: false };
    if ((!fitsFinger(area) && !encloses(area, node.bounds)) || node.clipped) return coverAt(screen, node, []);
  }
  const isToEdge = toEdge && named;
  const { display } = screen.tree;
  const places = axis === "horizontal" && heightOf(area) > display.height / 4 ? PLACES_ON_PAGE : PLACES_ON_LIST;
  const stroke = strokeIn(area, swipe, places[swipe.place ?? 0]);
  const wanted = isToEdge ? centerOf(area) : stroke.point;
  const start = startOf(screen, node, area, wanted, direction, axis);
  if (!("point" in start)) return start;
  const { point } = start;
  // A start that had to move takes the stroke with it, as far as there is room.
  const end = isToEdge
    ? strokeIn(wholeOf(display), { direction, share: 0.8 }).to
    : endFrom(point, stroke, strokeIn(area, { direction, share: Math.max(share, 0.9) }).to);
  return { ...start, to: axis === "horizontal" ? { x: end.x, y: point.y } : { x: point.x, y: end.y } };
}

/** A row of chips or tabs is not what a swipe across the whole screen is meant for. */
function listInFront(screen: Screen, axis: Axis): UiNode | undefined {
  const list = mainScrollable(screen, axis);
  const front = freeArea(screen, undefined);
  const isMain = list && (areaOf(list.bounds) >= areaOf(front) / 7 || holds(list.bounds, centerOf(front)));
  return isMain ? list : undefined;
}

/** A stroke over a share of the height or width of `area`. Unless a place says otherwise, it is centred. */
function strokeIn(area: Rect, { direction, share }: Swipe, place?: Place): { point: Point; to: Point } {
  const [dx, dy] = STEPS[direction];
  const { along = (1 - share) / 2, across = 0.5 } = place ?? {};
  const at = (progress: number): Point => {
    const part = (step: number): number => (step === 0 ? across : 0.5 + step * (progress - 0.5));
    return {
      x: Math.round(area.left + part(dx) * (widthOf(area) - 1)),
      y: Math.round(area.top + part(dy) * (heightOf(area) - 1)),
    };
  };
  return { point: at(along), to: at(along + share) };
}

function endFrom(start: Point, stroke: { point: Point; to: Point }, farthest: Point): Point {
  const end = (axis: "x" | "y"): number => {
    const length = stroke.to[axis] - stroke.point[axis];
    return (length < 0 ? Math.max : Math.min)(start[axis] + length, farthest[axis]);
  };
  return { x: end("x"), y: end("y") };
}

/** The place nearest to `wanted` at which the node gets the drag. Its own rows pass a drag on to it. */
function startOf(
  screen: Screen,
  node: UiNode | undefined,
  area: Rect,
  wanted: Point,
  direction: Direction,
  axis: Axis,
): Reach {
  const floating = node ? floatingOver(node).filter(({ node: box }) => !isTwinOf(box, node)) : [];
  const blockers = floating.flatMap(({ node: box, takesDrag }) => (takesDrag ? box : []));
  const sure = blockers.map(({ bounds }) => bounds);
  const edge = gestureEdge(screen, direction);
  const floats = floating.map(({ node: box }) => box.bounds);
  const inner = node ? dragTakersIn(screen, node, axis) : [];
  const room = roomToMove(area, wanted, direction);
  const doubt = node && doubtAboutLayer(node);
  for (const avoided of [[edge, ...floats, ...inner], [edge, ...floats], [edge, ...sure], sure]) {
    const point = nearestFree(room, wanted, avoided);
    if (!point) continue;
    const under = floating.find(({ node: box }) => box.children.length > 0 && holds(box.bounds, point))?.node;
    const note = doubt ?? (under && `The swipe began on ${describeNode(under)}, which may have kept it.`);
    return note ? { point, doubt: note } : { point };
  }
  return node ? coverAt(screen, node, blockers) : { point: wanted };
}

/** A transparent view of a control's own size is there to handle its gestures. */
function isTwinOf(box: UiNode, node: UiNode): boolean {
  return !node.scrollable && box.parent === node.parent && isSameBox(box.bounds, node.bounds);
}

/** The part of the area from which the finger can still move a good way. */
function roomToMove(area: Rect, wanted: Point, direction: Direction): Rect {
  const [height, width] = [Math.floor(heightOf(area) / 4), Math.floor(widthOf(area) / 4)];
  switch (direction) {
    case "up":
      return { ...area, top: Math.min(area.top + height, wanted.y) };
    case "down":
      return { ...area, bottom: Math.max(area.bottom - height, wanted.y + 1) };
    case "left":
      return { ...area, left: Math.min(area.left + width, wanted.x) };
    case "right":
      return { ...area, right: Math.max(area.right - width, wanted.x + 1) };
  }
}

/** The zone at the edge that the finger moves away from. */
function gestureEdge({ tree: { display } }: Screen, direction: Direction): Rect {
  const depth = Math.ceil(GESTURE_EDGE * Math.min(display.width, display.height));
  const whole = wholeOf(display);
  const zones = {
    up: { top: display.height - depth },
    down: { bottom: depth },
    left: { left: display.width - depth },
    right: { right: depth },
  };
  return { ...whole, ...zones[direction] };
}

/** What moves the same way inside a list, and so keeps a drag: a slider, or a small list of its own. */
function dragTakersIn({ nodes }: Screen, list: UiNode, axis: Axis): Rect[] {
  if (!list.scrollable) return [];
  const takes = (node: UiNode): boolean =>
    node.className?.endsWith("SeekBar") ? axis === "horizontal" : node.scrollable && axisOf(node) === axis;
  return nodes
    .slice(rankOf(nodes, list.order + 1), rankOf(nodes, lastOrderIn(list) + 1))
    .flatMap((node) => (areaOf(node.bounds) < areaOf(list.bounds) / 2 && takes(node) ? node.bounds : []));
}

/** How far a finger keeps from what it avoids, in pixels. */
const CLEARANCE = 16;

function nearestFree(area: Rect, wanted: Point, covers: Rect[]): Point | undefined {
  if (holds(area, wanted) && !covers.some((cover) => holds(cover, wanted))) return wanted;
  const clamp = (value: number, low: number, high: number): number =>
    high - low <= 2 * CLEARANCE
      ? Math.floor((low + high) / 2)
      : Math.min(Math.max(value, low + CLEARANCE), high - CLEARANCE);
  const distance = ({ x, y }: Point): number => Math.hypot(x - wanted.x, y - wanted.y);
  return uncovered(area, covers)
    .filter(fitsFinger)
    .map((free) => ({ x: clamp(wanted.x, free.left, free.right), y: clamp(wanted.y, free.top, free.bottom) }))
    .sort((a, b) => distance(a) - distance(b))[0];
}
