import { apart, isSlowRead, SAME_PLACE_MS, type ScreenSample } from "../../device/screen/sample.ts";
import { foreignWindowAt, pointOnDisplay } from "../../screen/aim.ts";
import { dependsOnOrder, describeLocator, type Located, locate } from "../../screen/locate.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { isEnabled } from "../../screen/node.ts";
import { type Reach, touchPoint } from "../../screen/reach.ts";
import type { Screen } from "../../screen/screen.ts";
import { isHeadsUp } from "../../screen/system-windows.ts";
import type { Point, Rect, UiNode } from "../../screen/tree.ts";
import { isSettledOrNeverWill, keyboardMayLeave, keyboardMayRise } from "./keyboard.ts";
import { listRestMs, STRETCH_MS } from "./list-rest.ts";
import { notFound } from "./not-found.ts";
import { NotYet } from "./not-yet.ts";
import { isSettled, notSettled, settleTime } from "./settle.ts";
import type { Timeline } from "./timeline.ts";

/** Reads count as slow if one of the last so many was. */
const SLOW_AMONG = 12;

/** A rising keyboard reaches no higher than this share of the display. */
const ABOVE_ANY_KEYBOARD = 0.3;

const KEYBOARD = "the keyboard to settle";

/** An element that can be touched now. */
export interface Target {
  seen: Timeline;
  locator: Locator;
  node: UiNode;
  point: Point;
  matchedBy: string;
  /** The tree does not show for certain that the element gets the touch. */
  doubt?: string;
}

/** Where a gesture on an element puts the finger down. */
export type ReachOf = (screen: Screen, node: UiNode) => Reach;

export interface Aiming {
  reachOf?: ReachOf;
  /** The element need not be enabled. */
  force?: boolean;
  /** The touch will name the element to the backend. */
  named?: boolean;
}

/** A second slow read costs much, and the backend's own check of a touch's target can stand in for it. */
export function leavesToRecheck({ latest, afterWithheld }: Timeline): boolean {
  return !!latest.rechecksTargets && isSlowRead(latest) && !afterWithheld;
}

/** The locator's one match, once it is enabled, uncovered and no longer moving. */
export function targetIn(seen: Timeline, locator: Locator, { reachOf, force, named }: Aiming = {}): Target | NotYet {
  const { screen } = seen.latest;
  const found = onlyMatch(seen, locator);
  if (found instanceof NotYet) return found;
  const { node, matchedBy } = found;
  const wanted = describeLocator(locator);
  if (!force && !isEnabled(node)) return new NotYet("ACTION_FAILED", wanted, "found, but disabled");
  const reach = freePoint(seen, node, wanted, reachOf);
  if (reach instanceof NotYet) return reach;
  const nearKeyboard = isNearKeyboard(screen, reach.point);
  const nodeIn = (then: Screen): UiNode | undefined => {
    const match = then === screen ? found : locate(then, locator);
    return match.status === "found" ? match.node : undefined;
  };
  const placesIn = (then: Screen): Places | undefined => {
    const bounds = nodeIn(then)?.bounds;
    return bounds && [bounds, nearKeyboard ? then.keyboard : undefined];
  };
  const restMs = (elsewhere: Screen | undefined): number =>
    listRestMs(node, { afterStroke: seen.afterStroke, earlier: elsewhere && nodeIn(elsewhere) });
  const earlier = seen.recent.at(-2)?.screen;
  const mayGlide = earlier ? restMs(earlier) > 0 : seen.afterStroke;
  const isRechecked = named && leavesToRecheck(seen) && !mayGlide;
  const problem = isRechecked ? undefined : moving(seen, wanted, placesIn, restMs);
  return problem ?? { seen, locator, node, matchedBy, point: reach.point, doubt: reach.doubt };
}

/** Where to touch, once nothing covers that point and no keyboard is on its way to it. */
export function freePoint(
  seen: Timeline,
  node: UiNode,
  wanted: string,
  reachOf: ReachOf = touchPoint,
): Extract<Reach, { point: Point }> | NotYet {
  const reach = reachOf(seen.latest.screen, node);
  if (!("point" in reach)) return covered(wanted, reach, node.clipped ? "INPUT_UNAVAILABLE" : undefined);
  return (isNearKeyboard(seen.latest.screen, reach.point) ? keyboardMayRise(seen, wanted) : undefined) ?? reach;
}

export function covered(
  wanted: string,
  { coveredBy, keyboard }: Exclude<Reach, { point: Point }>,
  code: NotYet["code"] = "ACTION_FAILED",
): NotYet {
  const details = keyboard ? { underKeyboard: true } : undefined;
  return new NotYet(code, wanted, `found, but covered by ${coveredBy}`, { details });
}

function isNearKeyboard({ tree }: Screen, { y }: Point): boolean {
  return y > tree.display.height * ABOVE_ANY_KEYBOARD;
}

/** The locator's one match. While a list is filling, its order and a second match mean nothing, so those need a settle. */
export function onlyMatch(seen: Timeline, locator: Locator): Extract<Located, { status: "found" }> | NotYet {
  const { screen } = seen.latest;
  const located = locate(screen, locator);
  const needsSettle = located.status === "ambiguous" || (located.status !== "missing" && dependsOnOrder(locator));
  if (needsSettle && !isSettled(seen)) return notSettled(`before judging ${describeLocator(locator)}`);
  return located.status === "found" ? located : notFound(screen, locator, located);
}

type Places = (Rect | undefined)[];

/**
 * A problem until `placesIn` has given the same places in two samples two display frames apart, the latest among them.
 * `restMs` may ask for longer. It gets the last screen that had other places, if there was one.
 */
export function moving(
  { latest, recent, idle }: Timeline,
  wanted: string,
  placesIn: (screen: Screen) => Places | undefined,
  restMs: (elsewhere: Screen | undefined) => number = () => 0,
): NotYet | undefined {
  if (latest.quietMs > 0) return undefined;
  const places = JSON.stringify(placesIn(latest.screen));
  let first: ScreenSample = latest;
  let before: "unseen" | "missing" | Screen = "unseen";
  for (const sample of recent.toReversed().slice(1)) {
    if (sample.foreground.activity !== latest.foreground.activity) break;
    const then = sample.screen === first.screen ? places : JSON.stringify(placesIn(sample.screen));
    if (then !== places) {
      before = then ? sample.screen : "missing";
      break;
    }
    first = sample;
  }
  const elsewhere = typeof before === "string" ? undefined : before;
  // A row that has just loaded is often pushed down by a banner that loads after it. Over a slow link the touch comes
  // long after the last read, so such a row must first keep its place for the settle time.
  const slow = recent.slice(-SLOW_AMONG).some(isSlowRead);
  const needed = Math.max(slow && before === "missing" ? settleTime(idle) : SAME_PLACE_MS, restMs(elsewhere));
  if (apart(first, latest) >= needed) return undefined;
  if (elsewhere) return new NotYet("ACTION_FAILED", wanted, "found, but moving");
  return new NotYet("ACTION_FAILED", wanted, "found, but not for two frames on end", { confirming: true });
}

/** A key goes where it is meant to once the app's window has focus. */
export function readyForKey(seen: Timeline): Timeline | NotYet {
  if (!seen.latest.screen.hasFocus) return new NotYet("ACTION_FAILED", "the app's window to take focus", "it has none");
  // A keyboard that came just after the key would pass for the app's answer to it.
  if (seen.keyboard.state === "awaited" && !isSettledOrNeverWill(seen)) return keyboardMayRise(seen, KEYBOARD) ?? seen;
  return moving(seen, KEYBOARD, ({ hasFocus, keyboard }) => (hasFocus ? [keyboard] : undefined)) ?? seen;
}

/** Back goes to the keyboard if one is up and otherwise to the app, so none may be coming or going. */
export function readyForBack(seen: Timeline): Timeline | NotYet {
  const ready = readyForKey(seen);
  if (ready instanceof NotYet) return ready;
  return keyboardMayRise(seen, KEYBOARD) ?? keyboardMayLeave(seen, KEYBOARD) ?? seen;
}

/** Whether Back would close a keyboard. With none up, or with one that is leaving, it would leave the screen instead. */
export function backClosesKeyboard(seen: Timeline): boolean | NotYet {
  const listed = seen.keyboard.state === "listed";
  // An app may put the keyboard away a moment after the last action.
  if (listed && !isSettledOrNeverWill(seen)) return notSettled("with the keyboard up");
  const ready = readyForBack(seen);
  return ready instanceof NotYet ? ready : listed && seen.keyboardRequested === true;
}

/** For a gesture with no element to wait for. The window's first elements stand in, since they move as it slides in. */
export function readyWindow(seen: Timeline): Timeline | NotYet {
  const places = ({ keyboard, nodes }: Screen): Places => [keyboard, ...nodes.slice(0, 4).map(({ bounds }) => bounds)];
  const wanted = "the window to settle";
  return keyboardMayRise(seen, wanted) ?? moving(seen, wanted, places) ?? seen;
}

/** A point of the display. No element says when it is ready, so the whole screen must have settled, if it ever will. */
export function readyPoint(seen: Timeline, shares: Point): { seen: Timeline; point: Point } | NotYet {
  const { screen } = seen.latest;
  const point = pointOnDisplay(screen, shares);
  const window = foreignWindowAt(screen, point);
  if (window && isHeadsUp(screen.tree, window)) {
    return new NotYet("SCREEN_COVERED", `the point ${shares.x},${shares.y}`, "it is under a notification");
  }
  if (!isSettledOrNeverWill(seen)) return notSettled("before a touch at a point");
  const mayStretch = seen.afterStroke && isSettled(seen) && apart(seen.unchangedSince, seen.latest) < STRETCH_MS;
  if (mayStretch && seen.latest.quietMs === 0) return notSettled("after the swipe");
  const ready = readyWindow(seen);
  return ready instanceof NotYet ? ready : { seen, point };
}
