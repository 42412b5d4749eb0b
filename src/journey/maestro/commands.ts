import * as v from "valibot";
import { quote, shorten } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import type { KeyName } from "../actions/press-key.ts";
import type { Block, DraftStep } from "./block.ts";
import { isRecord } from "./flow-file.ts";
import { readLaunchApp } from "./launch.ts";
import { type Place, Refusal, unsupported } from "./problem.ts";
import { locatorOf, namesElement, namesWindow, readSelector, type SelectorContext } from "./selector.ts";
import { Flag, options, read, Text, Whole } from "./values.ts";

/** How long Maestro looks for an element, and for an optional one. */
const LOOKUP_MS = 17_000;
export const OPTIONAL_LOOKUP_MS = 7_000;
const MAX_TAPS = 100;
const RANDOM_KINDS = ["Text", "Number", "Email", "PersonName", "CityName", "CountryName", "ColorName"];

/** One use of a command, with its variables filled in. */
export interface Call extends SelectorContext {
  name: string;
  value: unknown;
  place: Place;
  block: Block;
  /** Refuses an app other than the one under test. Undefined stands for the `appId` of the file at hand. */
  requireOwnApp(appId: string | undefined): void;
}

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

const KEYS = new Map<string, KeyName>([
  ["enter", "enter"],
  ["backspace", "backspace"],
  ["home", "home"],
  ["tab", "tab"],
  ["escape", "escape"],
  ["volume up", "volumeUp"],
  ["volume down", "volumeDown"],
  ["remote menu", "menu"],
  ["remote dpad up", "up"],
  ["remote dpad down", "down"],
  ["remote dpad left", "left"],
  ["remote dpad right", "right"],
  ["remote dpad center", "center"],
  ["remote media play pause", "playPause"],
  ["remote media stop", "mediaStop"],
  ["remote media next", "mediaNext"],
  ["remote media previous", "mediaPrevious"],
  ["remote media rewind", "rewind"],
  ["remote media fast forward", "fastForward"],
]);

/** A command that takes no value of its own. */
function plain(...steps: DraftStep[]): (call: Call) => void {
  return ({ name, value, block }) => {
    read(name, options({}), value);
    for (const step of steps) block.add(step);
  };
}

/** Reads a command of which Maestro takes the keys it knows and passes over the rest. */
function readKnown<Schema extends v.GenericSchema & { entries: object }>(
  { name, value, note }: Call,
  schema: Schema,
  shorthand: string,
): v.InferOutput<Schema> {
  if (!isRecord(value)) return read(name, schema, value, shorthand);
  const known = Object.entries(value).filter(([key]) => {
    const isKnown = Object.hasOwn(schema.entries, key);
    if (!isKnown) note(`${name}: ${quote(shorten(key, 60))} has no effect, as in Maestro`);
    return isKnown;
  });
  return read(name, schema, Object.fromEntries(known));
}

/** A random input becomes a variable with no default, because a flow often needs a value that it has not used before. */
function inputRandom({ name, value, block, inputs, note }: Call): void {
  const hasLength = name === "inputRandomText" || name === "inputRandomNumber";
  read(name, options(hasLength ? { length: Whole } : {}), value);
  const text = inputs.fresh(
    name
      .slice("input".length)
      .replace(/\B[A-Z]/g, "_$&")
      .toUpperCase(),
  );
  note(`${name}: a Journey makes up no values, so set ${text} for each run`);
  block.add({ action: "inputText", text });
}

/** Adds steps that act on an element; an optional command's only run if it shows. */
function addFor({ block }: Call, locator: Locator, optional: boolean | undefined, steps: DraftStep[]): void {
  if (optional) block.add({ action: "group", when: { locator, timeoutMs: OPTIONAL_LOOKUP_MS }, steps });
  else for (const step of steps) block.add(step);
}

function tap(call: Call): void {
  const selector = readSelector(call.name, call.value);
  const taps = call.name === "doubleTapOn" ? 2 : Math.max(1, selector.repeat ?? 1);
  const isLong = call.name === "longPressOn";
  if (taps > MAX_TAPS) unsupported(`more than ${MAX_TAPS} repeated taps`);
  if (selector.retryTapIfNoChange) call.note("retryTapIfNoChange: the tap is sent once, even if nothing changes");
  const isWindow = namesWindow(selector);
  if (isWindow)
    call.note("index 0 alone is a whole window, not a control; the Journey taps as if it filled the screen");
  if (isWindow || (selector.point && !namesElement(selector))) {
    if (taps > 1) unsupported("quick repeated taps need an element, not a point");
    const point = shareOf(selector.point || "50%,50%");
    call.block.add({ action: "swipe", from: point, to: point, durationMs: isLong ? 3000 : 50 });
    return;
  }
  const locator = locatorOf(selector, call);
  const isDouble = taps === 2 && !isLong && (selector.delay ?? 100) <= 300;
  if (taps > 1 && !isDouble) call.note("each repeated tap waits for its element, not for a fixed delay");
  const each: DraftStep = isLong ? { action: "longClick", locator, durationMs: 3000 } : { action: "click", locator };
  addFor(call, locator, selector.optional, isDouble ? [{ action: "doubleClick", locator }] : Array(taps).fill(each));
}

function shareOf(point: string): Share {
  const [, x, y] = /^(\d+(?:\.\d+)?) *% *, *(\d+(?:\.\d+)?) *%$/.exec(point.trim()) ?? [];
  if (!x || !y) unsupported(`the point ${quote(point)} is not in percent; a Journey has no pixels`);
  if (Number(x) > 100 || Number(y) > 100) throw new Refusal("invalid", `the point ${quote(point)} is off the screen`);
  return { x: Number(`${x}e-2`), y: Number(`${y}e-2`) };
}

function awaitElement(call: Call, value: unknown, absent: boolean, timeout?: number, optional?: boolean): void {
  const selector = readSelector(call.name, value);
  const locator = locatorOf(selector, call);
  const isOptional = optional || selector.optional;
  const timeoutMs = Math.max(1, timeout ?? (isOptional ? OPTIONAL_LOOKUP_MS : LOOKUP_MS));
  if (isOptional) {
    const when = { locator, ...(absent && { absent }), timeoutMs };
    call.block.add({ action: "group", when, steps: [{ action: "wait", giveUpAfterMs: 1 }] });
  } else if (absent) {
    // A bare `absent` would watch an element that was never there for the whole time; Maestro passes at once.
    const gone: DraftStep = { action: "wait", expect: { type: "element", locator, absent, timeoutMs } };
    call.block.add({ action: "group", when: { locator }, steps: [gone] });
  } else {
    call.block.expect({ type: "element", locator, timeoutMs });
  }
}

function assert(call: Call): void {
  const { timeout: given, ...selector } = isRecord(call.value) ? call.value : { text: call.value, timeout: null };
  const { timeout } = read(call.name, v.object({ timeout: Whole }), { timeout: given });
  if (timeout !== undefined) call.note(`Maestro refuses a timeout on ${call.name}; it is read as extendedWaitUntil`);
  awaitElement(call, selector, call.name === "assertNotVisible", timeout);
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
  const isFromElement = isRecord(call.value) && "from" in call.value;
  const { direction, from, start, end, duration, optional } = isFromElement
    ? read(call.name, schema, call.value)
    : readKnown(call, schema, "direction");
  const durationMs = Math.max(1, duration ?? 400);
  if (start && end && !direction && !from) {
    call.block.add({ action: "swipe", from: shareOf(start), to: shareOf(end), durationMs });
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

function stopApp({ name, value, block, place, requireOwnApp }: Call): void {
  requireOwnApp(read(name, options({ appId: Text }), value, "appId").appId);
  if (name === "killApp") block.kill(place);
  else block.stop(place, name === "clearState");
}

/** The commands that hold no other commands. */
export const COMMANDS: Record<string, (call: Call) => void> = {
  tapOn: tap,
  longPressOn: tap,
  doubleTapOn: tap,
  swipe,
  scrollUntilVisible,
  stopApp,
  clearState: stopApp,
  killApp: stopApp,
  ...Object.fromEntries(RANDOM_KINDS.map((kind) => [`inputRandom${kind}`, inputRandom])),
  // Only iOS has a keychain.
  clearKeychain: plain(),
  back: plain({ action: "back" }),
  hideKeyboard: plain({ action: "hideKeyboard" }),
  "hide keyboard": plain({ action: "hideKeyboard" }),
  scroll: plain({ action: "swipe", ...SCREEN_SWIPES.up, durationMs: 400 }),
  assertVisible: assert,
  assertNotVisible: assert,
  extendedWaitUntil(call) {
    const schema = options({
      ...v.entriesFromList(["visible", "notVisible"], v.optional(v.unknown())),
      timeout: Whole,
    });
    const { visible, notVisible, timeout, optional } = read(call.name, schema, call.value);
    if (!visible && !notVisible) throw new Refusal("invalid", "extendedWaitUntil needs visible or notVisible");
    if (visible) awaitElement(call, visible, false, timeout, optional);
    if (notVisible) awaitElement(call, notVisible, true, timeout, optional);
  },
  waitForAnimationToEnd({ name, value, block }) {
    const { timeout = 15_000 } = read(name, options({ timeout: Whole }), value);
    if (!block.isStopped) block.add({ action: "wait", giveUpAfterMs: Math.max(1, timeout) });
  },
  launchApp({ value, block, requireOwnApp }) {
    const { appId, launch, keepRunning } = readLaunchApp(value);
    requireOwnApp(appId);
    block.start(launch, keepRunning);
  },
  openLink({ name, value, block }) {
    const { link, browser } = read(name, options({ link: v.string(), browser: Flag, autoVerify: Flag }), value, "link");
    if (browser) unsupported("openLink with browser leaves the app under test");
    if (block.isStopped) block.start({ permissions: {}, url: link }, true);
    else block.add({ action: "openLink", url: link });
  },
  inputText(call) {
    const { text } = readKnown(call, options({ text: Text }), "text");
    if (text) call.block.add({ action: "inputText", text });
  },
  eraseText({ name, value, block }) {
    const { charactersToErase = 50 } = read(name, options({ charactersToErase: Whole }), value, "charactersToErase");
    if (charactersToErase > 0) block.add({ action: "clearText", count: charactersToErase });
  },
  pressKey({ name, value, block }) {
    const { key } = read(name, options({ key: v.pipe(v.string(), v.toLowerCase()) }), value, "key");
    if (key === "back") block.add({ action: "back" });
    else block.add({ action: "pressKey", key: KEYS.get(key) ?? unsupported(`a Journey cannot press ${quote(key)}`) });
  },
  takeScreenshot({ name, value, block }) {
    const { path, cropOn } = read(name, options({ path: v.string(), cropOn: v.optional(v.unknown()) }), value, "path");
    if (cropOn) unsupported("a screenshot cannot be cropped");
    block.add({ action: "screenshot", name: path });
  },
  setOrientation(call) {
    const { orientation } = readKnown(call, options({ orientation: v.string() }), "orientation");
    const wanted = orientation.toLowerCase().replaceAll("_", "");
    if (wanted !== "portrait" && wanted !== "landscapeleft") {
      unsupported(`a Journey turns to PORTRAIT or LANDSCAPE_LEFT, not to ${quote(orientation)}`);
    }
    call.block.add({ action: "rotate", orientation: wanted === "portrait" ? "portrait" : "landscape" });
  },
};
