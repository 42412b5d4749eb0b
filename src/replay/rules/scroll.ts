import { apart } from "../../device/screen/sample.ts";
import type { StepOf } from "../../journey/step-schema.ts";
import { isLoading, isLoadingSign } from "../../screen/loading.ts";
import { dependsOnOrder, describeLocator, locate } from "../../screen/locate.ts";
import { isEnabled } from "../../screen/node.ts";
import { touchPoint } from "../../screen/reach.ts";
import { encloses, heightOf, holds, overlap, widthOf } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import { axisOfMove, type Direction, freeArea, mainScrollable } from "../../screen/scrolling.ts";
import { PLACES, type SwipePath, swipePath } from "../../screen/swipe-path.ts";
import { isHeadsUp } from "../../screen/system-windows.ts";
import type { Point, Rect, UiNode } from "../../screen/tree.ts";
import { keyboardMayRise } from "./keyboard.ts";
import { notFound } from "./not-found.ts";
import { NotYet, timedOut } from "./not-yet.ts";
import { leavesToRecheck, moving, onlyMatch } from "./ready.ts";
import { isSettled, notSettled, settleTime } from "./settle.ts";
import { maySlide } from "./slide.ts";
import { hadTimeToReact } from "./step-end.ts";
import type { Timeline } from "./timeline.ts";

/** Successive views must overlap, or a row could pass unseen. */
const LONGEST_SHARE = 0.8;

/** Less than this of an element, cut by the container's edge, is a sliver that one more swipe brings in. */
const SLIVER_PIXELS = 48;

/** A list with no words in this share of it, at the end where rows come in, may not have drawn them yet. */
const BLANK_SHARE = 0.3;

/** A list that is still loading is not scrollable yet. Some that scroll never say so, and are swiped after this long. */
const SCROLLABLE_WITHIN_MS = 2_000;

/** What a `scrollTo` has learnt from its swipes. */
export interface Scroll {
  swipes: number;
  /** Which of the places to begin at the last swipe used. */
  place: number;
  /** The list has moved for a swipe from that place. */
  placeWorks: boolean;
  /** How many swipes in a row before the last one moved nothing. */
  misses: number;
  /** The list has shown a spinner for all of the time limit, and has not moved since. */
  waitedOut: boolean;
  /** The last swipe, and the list just before it. */
  last?: { path: SwipePath; content: string; wasLoading: boolean };
}

export const NO_SWIPES: Scroll = { swipes: 0, place: 0, placeWorks: false, misses: 0, waitedOut: false };

export type Move =
  | { next: "stop" }
  | { next: "give up"; why: string }
  /** With a `row`, the swipe is to be sent only if that is still in its place. */
  | { next: "swipe"; path: SwipePath; container: UiNode | undefined; row: UiNode | undefined; scroll: Scroll };

/** How long the step has waited since it began or last swiped, and how long it may. */
export interface Waited {
  ms: number;
  limitMs: number;
}

interface View {
  container: UiNode | undefined;
  /** The element, if it can be touched. */
  node?: UiNode;
}

/** What a `scrollTo` does next. */
export function nextMove(seen: Timeline, step: StepOf<"scrollTo">, scroll: Scroll, waited: Waited): Move | NotYet {
  const view = viewIn(seen, step, scroll, waited.ms);
  if (view instanceof NotYet) return view;
  const { container, node } = view;
  const { screen } = seen.latest;
  const { last } = scroll;
  const exhausted = scroll.swipes >= step.maxSwipes;
  const isOneRead = seen.unchangedSince === seen.latest && seen.latest.quietMs === 0;
  if (node && (exhausted || (isWellInView(screen, node, container) && !mayBeCovered(screen, node, scroll)))) {
    return last && isOneRead ? notSettled("after the last swipe") : { next: "stop" };
  }

  const area = freeArea(screen, container);
  const content = contentOf(screen, area);
  const loading = isLoading(screen, container, area);
  const hasLoaded = !!last?.wasLoading && !loading;
  const missed = content === last?.content && !hasLoaded;
  if (missed && !hadTimeToReact(seen)) return waitingFor("the list to move", "it has not");
  if (missed && node) return { next: "stop" };
  // It narrows the places to begin at, so misses under it would not show that the list has ended.
  if (missed && screen.tree.windows.some((window) => isHeadsUp(screen.tree, window)))
    return new NotYet("SCREEN_COVERED", "the list", "it is under a notification");

  const misses = missed ? scroll.misses + 1 : 0;
  const isLastTry = exhausted || misses >= PLACES;
  // A miss from a place that has never worked says nothing of the list, so the other places are tried before any wait.
  const waits = loading && (isLastTry || (missed && scroll.placeWorks)) && !(missed && scroll.waitedOut);
  if (waits && waited.ms < waited.limitMs) return waitingFor("the list to load", "it is still loading");
  if (isLastTry && !isSettled(seen)) return notSettled("after the last swipe");
  if (isLastTry) return { next: "give up", why: whyNotFound(missed, misses, loading) };

  const sliding = last ? undefined : maySlide(seen);
  if (sliding) return sliding;

  const { place, placeWorks } = placeAfter(scroll, missed, hasLoaded);
  const share = shareOf(screen, step, container);
  const path = swipePath(screen, container, { direction: step.direction, share, place });
  const learnt = { place, placeWorks, misses, waitedOut: missed && (scroll.waitedOut || waits) };
  const swiped = { swipes: scroll.swipes + 1, last: { path, content, wasLoading: loading } };
  const row = isOneRead && container ? rowOf(container) : undefined;
  return { next: "swipe", path, container, row, scroll: { ...learnt, ...swiped } };
}

function waitingFor(wanted: string, seen: string): NotYet {
  return new NotYet("SCROLL_TARGET_NOT_FOUND", wanted, seen, { confirming: true });
}

function whyNotFound(missed: boolean, misses: number, loading: boolean): string {
  if (!missed) return "the list still moves";
  if (loading) return "the list does not move, and shows that it is still loading";
  return misses >= PLACES ? "reached the end, where the list stops moving" : "the last swipe did not move the list";
}

/** A place is kept for as long as it works. A change that came with the end of loading does not show that it does. */
function placeAfter(scroll: Scroll, missed: boolean, hasLoaded: boolean): Pick<Scroll, "place" | "placeWorks"> {
  if (missed) return { place: (scroll.place + 1) % PLACES, placeWorks: false };
  if (!scroll.last || (hasLoaded && !scroll.placeWorks)) return NO_SWIPES;
  return { place: scroll.place, placeWorks: true };
}

/** Without a fling, a ViewPager turns only for a drag over more than 0.6 of its width. */
function shareOf(screen: Screen, step: StepOf<"scrollTo">, container: UiNode | undefined): number {
  const isPager = ({ className, bounds }: UiNode): boolean =>
    !!className?.endsWith("ViewPager") && !!container && encloses(container.bounds, bounds);
  const turnsPages = axisOfMove(step.direction) === "horizontal" && screen.nodes.some(isPager);
  return turnsPages ? LONGEST_SHARE : Math.min(step.distancePercent, LONGEST_SHARE);
}

/** A view that can be judged: one in which the element stands before any swipe, or else one that has stopped changing. */
function viewIn(seen: Timeline, step: StepOf<"scrollTo">, scroll: Scroll, waitedMs: number): View | NotYet {
  const swiped = scroll.swipes > 0;
  const { locator, container: named, direction } = step;
  const { screen } = seen.latest;
  const located = locate(screen, locator);
  const node = located.status === "found" && "point" in touchPoint(screen, located.node) ? located.node : undefined;
  const holder = named ? onlyMatch(seen, named) : { node: mainScrollable(screen, axisOfMove(direction)) };
  const container = holder instanceof NotYet ? undefined : holder.node;
  if (node && !swiped && !dependsOnOrder({ ...locator, pick: undefined }) && isWellInView(screen, node, container)) {
    // The list may still be gliding from an earlier swipe, and carry the element out of view again.
    const placeIn = (then: Screen): Rect[] | undefined => {
      const match = locate(then, locator);
      return match.status === "found" ? [match.node.bounds] : undefined;
    };
    return moving(seen, describeLocator(locator), placeIn) ?? { container, node };
  }
  const isUnsure = !container || (located.status !== "missing" && !node) || dependsOnOrder(locator);
  if (!(isUnsure ? isSettled(seen) : isStill(seen, container, direction, scroll))) return notSettled("between swipes");
  const rising = keyboardMayRise(seen, "the keyboard to settle");
  if (rising) return rising;
  // Swiping cannot mend this, and neither can waiting.
  if (located.status === "ambiguous") throw timedOut(notFound(screen, locator, located), waitedMs, []);
  if (located.status === "hidden" && located.why === "under the keyboard") return notFound(screen, locator, located);
  if (node) return { container, node };
  if (holder instanceof NotYet) return holder;
  if (container && !isEnabled(container)) return new NotYet("ACTION_FAILED", "the container", "found, but disabled");
  if (container?.scrollable || swiped || waitedMs >= SCROLLABLE_WITHIN_MS) return { container };
  return new NotYet("ACTION_FAILED", "something to scroll", "nothing is scrollable", { confirming: true });
}

/** Whether the list shows all that it is going to show here. */
function isStill(seen: Timeline, container: UiNode, direction: Direction, { last }: Scroll): boolean {
  const { latest, unchangedSince, idle } = seen;
  const { screen } = latest;
  // A page that has just come may still be filling. Its slide is drawn, but changes no layout.
  if (!last) return isSettled(seen) || (screen.hasFocus && apart(unchangedSince, latest) >= settleTime(idle));
  const area = freeArea(screen, container);
  const hasMoved = contentOf(screen, area) !== last.content;
  if (!hasMoved || isLoading(screen, container, area) || endsInBlank(container, area, direction)) {
    return isSettled(seen);
  }
  return unchangedSince !== latest || (leavesToRecheck(seen) && !!rowOf(container));
}

/** Some lists draw their rows only a while after these have come into view. */
function endsInBlank(container: UiNode, area: Rect, direction: Direction): boolean {
  const [width, height] = [widthOf(area) * BLANK_SHARE, heightOf(area) * BLANK_SHARE];
  const strip = {
    up: { top: area.bottom - height },
    down: { bottom: area.top + height },
    left: { left: area.right - width },
    right: { right: area.left + width },
  }[direction];
  return !wordedIn(container).some(({ bounds }) => overlap(bounds, { ...area, ...strip }));
}

function wordedIn({ children }: UiNode): UiNode[] {
  const shown = children.filter(({ visible }) => visible);
  return shown.flatMap((child) => ((child.text ?? child.contentDescription) ? [child] : wordedIn(child)));
}

/** An element from the middle of the list, which is elsewhere as soon as the list moves. */
function rowOf(container: UiNode): UiNode | undefined {
  const worded = wordedIn(container);
  return worded.length > 2 ? worded[worded.length >> 1] : undefined;
}

/**
 * Something that is in no tree kept a drag, and would keep a tap too. All that is known to be free of it is the stretch
 * from where the drag now begins, so the element is brought there.
 */
function mayBeCovered(screen: Screen, node: UiNode, { place, last }: Scroll): boolean {
  const reach = touchPoint(screen, node);
  if (place === 0 || !last || !("point" in last.path) || !("point" in reach)) return false;
  const { point: from, to } = last.path;
  const along = (axis: keyof Point): number => (reach.point[axis] - from[axis]) * (to[axis] - from[axis]);
  return along("x") + along("y") < 0;
}

/** One more swipe is better than a row that the list's edge cuts, or that a bar over the list may hide. */
function isWellInView(screen: Screen, node: UiNode, container: UiNode | undefined): boolean {
  const area = freeArea(screen, container);
  const reach = touchPoint(screen, node);
  const mayBeUnderBar = "point" in reach && !!reach.doubt && !holds(area, reach.point);
  return !isSliver(node, area) && !(mayBeUnderBar && container && overlap(container.bounds, node.bounds));
}

function isSliver({ bounds }: UiNode, area: Rect): boolean {
  const cutVertically = bounds.bottom >= area.bottom || bounds.top <= area.top;
  const cutHorizontally = bounds.right >= area.right || bounds.left <= area.left;
  const height = Math.min(bounds.bottom, area.bottom) - Math.max(bounds.top, area.top);
  const width = Math.min(bounds.right, area.right) - Math.max(bounds.left, area.left);
  return (
    Math.min(height, width) > 0 &&
    ((cutVertically && height < SLIVER_PIXELS) || (cutHorizontally && width < SLIVER_PIXELS))
  );
}

/** What shows in the area. A clock beside the list, or a spinner that comes and goes, is no movement. */
function contentOf({ nodes }: Screen, area: Rect): string {
  const shows = ({ text, contentDescription, children }: UiNode): boolean =>
    !!(text ?? contentDescription) || !children.some(({ visible }) => visible);
  return nodes
    .filter((node) => overlap(node.bounds, area) && shows(node) && !isLoadingSign(node))
    .map(
      ({ bounds, text, contentDescription }) =>
        `${bounds.left},${bounds.top},${bounds.bottom},${text},${contentDescription}`,
    )
    .join("\n");
}
