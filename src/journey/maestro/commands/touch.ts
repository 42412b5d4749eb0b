import * as v from "valibot";
import { isObject } from "../../../platform/exact-json.ts";
import { quote } from "../../../platform/text.ts";
import type { DraftStep } from "../block.ts";
import { addFor, type Call, type Commands, readKnown } from "../call.ts";
import { Refusal, unsupported } from "../problem.ts";
import { locatorOf, namesElement, namesWindow, readSelector } from "../selector.ts";
import { Flag, options, read, Text, Whole } from "../values.ts";

const MAX_TAPS = 100;

type Way = "up" | "down" | "left" | "right";
type Share = { x: number; y: number };

const WaySchema = v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(["up", "down", "left", "right"])));
const OPPOSITE: Record<Way, Way> = { up: "down", down: "up", left: "right", right: "left" };

const SCREEN_SWIPES: Record<Way, { from: Share; to: Share }> = {
  up: { from: { x: 0.5, y: 0.5 }, to: { x: 0.5, y: 0.1 } },
  down: { from: { x: 0.5, y: 0.2 }, to: { x: 0.5, y: 0.9 } },
  left: { from: { x: 0.9, y: 0.5 }, to: { x: 0.1, y: 0.5 } },
  right: { from: { x: 0.1, y: 0.5 }, to: { x: 0.9, y: 0.5 } },
};

function tap(call: Call): void {
  const { point, ...selector } = readSelector(call.name, call.value);
  const taps = call.name === "doubleTapOn" ? 2 : Math.max(1, selector.repeat ?? 1);
  const isLong = call.name === "longPressOn";
  if (taps > MAX_TAPS) unsupported(`more than ${MAX_TAPS} repeated taps`);
  if (selector.retryTapIfNoChange) call.note("retryTapIfNoChange: the tap is sent once, even if nothing changes");
  const isWindow = namesWindow(selector);
  if (isWindow)
    call.note("index 0 alone is a whole window, not a control; the Journey taps as if it filled the screen");
  const locator = isWindow || (point && !namesElement(selector)) ? undefined : locatorOf(selector, call);
  const at = point || !locator ? shareOf(point || "50%,50%", locator ? undefined : call) : undefined;
  const target = { ...(locator && { locator }), ...(at && { at }) };
  const isDouble = taps === 2 && !isLong && (selector.delay ?? 100) <= 300;
  if (taps > 1 && !isDouble) call.note("each repeated tap waits for the screen, not for a fixed delay");
  const each: DraftStep = isLong
    ? { action: "longClick", ...target, durationMs: 3000 }
    : { action: "click", ...target };
  const steps: DraftStep[] = isDouble ? [{ action: "doubleClick", ...target }] : Array(taps).fill(each);
  addFor(call, locator ?? {}, locator && selector.optional, steps);
}

/** Without `onScreen`, the point is within an element. */
function shareOf(point: string, onScreen: Pick<Call, "screen" | "note"> | undefined): Share {
  const [, x, percent, y] = /^(\d+(?:\.\d+)?) *(%?) *, *(\d+(?:\.\d+)?) *%?$/.exec(point.trim()) ?? [];
  if (!x || !y) throw new Refusal("invalid", `${quote(point)} is not a point, such as "50%,80%"`);
  const inPercent = !!percent || point.includes("%");
  if (!inPercent && !onScreen) unsupported(`the point ${quote(point)} within an element is not in percent`);
  const { width, height } = onScreen && !inPercent ? onScreen.screen : { width: 100, height: 100 };
  if (Number(x) > width || Number(y) > height)
    throw new Refusal(
      "invalid",
      `the point ${quote(point)} is off the screen${inPercent ? "" : "; give its size with --screen"}`,
    );
  if (!inPercent)
    onScreen?.note(`a point in pixels is taken on a screen of ${width}x${height}; --screen gives another`);
  return { x: Number((Number(x) / width).toFixed(4)), y: Number((Number(y) / height).toFixed(4)) };
}

function swipe(call: Call): void {
  const schema = options({
    direction: WaySchema,
    from: v.optional(v.unknown()),
    start: Text,
    end: Text,
    duration: Whole,
    waitToSettleTimeoutMs: Whole,
  });
  const isFromElement = isObject(call.value) && "from" in call.value;
  const { direction, from, start, end, duration, optional } = isFromElement
    ? read(call.name, schema, call.value)
    : readKnown(call, schema, "direction");
  const durationMs = Math.max(1, duration ?? 400);
  if (start && end && !direction && !from) {
    call.block.add({ action: "swipe", from: shareOf(start, call), to: shareOf(end, call), durationMs });
  } else if (!direction || start || end) {
    throw new Refusal("invalid", "swipe takes a direction, or a start and an end");
  } else if (from) {
    const selector = readSelector("from", from);
    const locator = locatorOf(selector, call);
    addFor(call, locator, optional || selector.optional, [
      { action: "swipe", locator, direction, toEdge: true, durationMs },
    ]);
  } else {
    call.block.add({ action: "swipe", ...SCREEN_SWIPES[direction], durationMs });
  }
}

function scrollUntilVisible(call: Call): void {
  const { name, value, block, note } = call;
  const schema = options({
    element: v.unknown(),
    direction: WaySchema,
    centerElement: Flag,
    ...v.entriesFromList(["timeout", "speed", "visibilityPercentage", "waitToSettleTimeoutMs"], Whole),
  });
  const { element, direction = "down", timeout = 20_000, centerElement, optional } = read(name, schema, value);
  const selector = readSelector("element", element);
  if (centerElement) note("centerElement: scrolling stops once the element is in reach, not at the centre");
  block.add({
    action: "scrollTo",
    locator: locatorOf(selector, call),
    direction: OPPOSITE[direction],
    // Maestro's swipes fling the list on. Ours do not, so the same distance takes more of them.
    maxSwipes: Math.min(100, Math.max(1, Math.ceil(timeout / 200))),
    ...((optional || selector.optional) && { optional: true }),
  });
}

export const TOUCH_COMMANDS: Commands = {
  tapOn: tap,
  longPressOn: tap,
  doubleTapOn: tap,
  swipe,
  scrollUntilVisible,
  scroll({ name, value, block }) {
    read(name, options({}), value);
    block.add({ action: "swipe", ...SCREEN_SWIPES.up, durationMs: 400 });
  },
};
