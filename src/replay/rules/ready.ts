import { apart, type ScreenSample } from "../../device/screen/sample.ts";
import { KEY_CODES } from "../../journey/step-schema.ts";
import { count } from "../../platform/text.ts";
import { now } from "../../platform/time.ts";
import { dependsOnOrder, describeLocator, type Located, locate } from "../../screen/locate.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { isEnabled, touchPoint } from "../../screen/reach.ts";
import { focusedFields, type Screen } from "../../screen/screen.ts";
import { candidateOf, nearMisses } from "../../screen/suggest.ts";
import type { Point, Rect, UiNode } from "../../screen/tree.ts";
import type { StepRun } from "../step/step-run.ts";
import { NotYet, restless, SETTLE_PATIENCE_MS, waitFor } from "../step/wait.ts";
import { FRAME_MS, type ScreenWatch } from "../watch/screen-watch.ts";
import { misplaced } from "./foreground-check.ts";

const STILL_MS = 2 * FRAME_MS;
const SLOW_ROUND_TRIP_MS = 45;
const MAX_CANDIDATES = 8;

/** A rising keyboard reaches no higher than this share of the display. */
const ABOVE_ANY_KEYBOARD = 0.3;

export interface Target {
  sample: ScreenSample;
  node: UiNode;
  point: Point;
  doubt?: string;
}

/** Waits until the step's `activity.before` is in front and `need` is content with the screen. */
export function ready<T>(run: StepRun, need: (sample: ScreenSample) => T | NotYet | Promise<T | NotYet>): Promise<T> {
  const { app, step, options, report } = run;
  return waitFor(app.watch, options.readyTimeoutMs ?? app.timeoutMs, (sample) => {
    const expected = step.activity?.before;
    const packageName = options.externalPackage ?? app.packageName;
    const problem = misplaced(sample, { packageName, activity: expected, mismatch: "ACTIVITY_BEFORE_MISMATCH" });
    if (!run.acted) {
      const before = { status: problem ? "failed" : "passed", expected, actual: sample.foreground.activity } as const;
      report.activity = { before, after: { status: "notRun", expected: step.activity?.after } };
    }
    return problem ?? need(sample);
  });
}

/** Waits for an element that can be touched now: one match, enabled, uncovered and no longer moving. */
export async function readyTarget(run: StepRun, locator: Locator, reachOf = touchPoint): Promise<Target> {
  const closeKeyboard = keyboardCloser(run);
  run.report.locator = { status: "failed", fallbackUsed: false };
  return ready(run, async (sample) => {
    const target = touchable(run.app.watch, sample, locator, reachOf);
    if (target instanceof NotYet) return target.extra.details?.underKeyboard ? closeKeyboard(sample, target) : target;
    run.report.locator = { status: "found", matchedBy: target.matchedBy, fallbackUsed: false };
    if (target.doubt) run.note(target.doubt);
    return target;
  });
}

export function touchable(
  watch: ScreenWatch,
  sample: ScreenSample,
  locator: Locator,
  reachOf = touchPoint,
): (Target & { matchedBy: string }) | NotYet {
  const found = unique(watch, sample, locator);
  if (found instanceof NotYet) return found;
  const { node, matchedBy } = found;
  const wanted = describeLocator(locator);
  if (!isEnabled(node)) return new NotYet("ACTION_FAILED", wanted, "found, but disabled");
  const reach = reachOf(sample.screen, node);
  if (!("point" in reach)) {
    const details = reach.keyboard ? { underKeyboard: true } : undefined;
    return new NotYet("ACTION_FAILED", wanted, `found, but covered by ${reach.coveredBy}`, { details });
  }
  const nearKeyboard = reach.point.y > sample.screen.tree.display.height * ABOVE_ANY_KEYBOARD;
  const problem =
    (nearKeyboard ? keyboardDue(watch, sample, wanted) : undefined) ??
    moving(watch, wanted, (screen) => {
      const then = screen === sample.screen ? found : locate(screen, locator);
      return then.status === "found" ? [then.node.bounds, nearKeyboard ? screen.keyboard : undefined] : undefined;
    });
  return problem ?? { sample, node, ...reach, matchedBy };
}

/** The locator's one match. A match that rests on order counts only on a settled screen. */
export function unique(
  watch: ScreenWatch,
  sample: ScreenSample,
  locator: Locator,
): Extract<Located, { status: "found" }> | NotYet {
  const located = locate(sample.screen, locator);
  const needsRest = located.status === "ambiguous" || (located.status !== "missing" && dependsOnOrder(locator));
  if (needsRest && !watch.rests(sample)) return restless(`before judging ${describeLocator(locator)}`);
  return located.status === "found" ? located : notFound(sample.screen, locator, located);
}

export function notFound(screen: Screen, locator: Locator, located: Exclude<Located, { status: "found" }>): NotYet {
  const wanted = describeLocator(locator);
  switch (located.status) {
    case "missing":
      return new NotYet("LOCATOR_NOT_FOUND", wanted, located.message, {
        candidates: () => nearMisses(screen, locator),
      });
    case "changed":
      return new NotYet("LOCATOR_NOT_FOUND", wanted, "the element at that index is not the one that was recorded", {
        candidates: () => [candidateOf(screen, located.node)],
        details: { evidenceMismatch: true },
      });
    case "ambiguous":
      return new NotYet("LOCATOR_AMBIGUOUS", wanted, `${count(located.nodes.length, "element")} match`, {
        candidates: () => located.nodes.slice(0, MAX_CANDIDATES).map((node) => candidateOf(screen, node)),
      });
    case "hidden":
      return new NotYet("ACTION_FAILED", wanted, `it exists, but is ${located.why}`, {
        hint: HIDDEN_HINTS[located.why],
        details: located.why === "under the keyboard" ? { underKeyboard: true } : undefined,
      });
  }
}

const HIDDEN_HINTS: Record<string, string> = {
  "off screen": "Add a `scrollTo` step before this one.",
  "under the keyboard": "Add a `hideKeyboard` step before this one.",
  "behind a dialog": "Close the dialog first; a `group` handles one that only sometimes shows.",
};

/** NotYet until `placesIn` has given the same places in two reads at least two frames apart, the latest among them. */
export function moving(
  watch: ScreenWatch,
  wanted: string,
  placesIn: (screen: Screen) => (Rect | undefined)[] | undefined,
): NotYet | undefined {
  if (watch.readsOnlyAtRest) return undefined;
  const [latest, ...earlier] = watch.recent.toReversed();
  if (!latest) return new NotYet("ACTION_FAILED", wanted, "not seen yet");
  const places = JSON.stringify(placesIn(latest.screen));
  const slow = watch.recent.some(({ readFrom, readUntil }) => readUntil - readFrom > SLOW_ROUND_TRIP_MS);
  let first = latest;
  let moved = false;
  let cameLate = false;
  for (const sample of earlier) {
    if (sample.foreground.activity !== latest.foreground.activity) break;
    const then = placesIn(sample.screen);
    cameLate = then === undefined;
    moved = !cameLate && JSON.stringify(then) !== places;
    if (cameLate || moved) break;
    first = sample;
    if (!slow && apart(first, latest) >= STILL_MS) break;
  }
  // Content that has just loaded is often pushed on by more, and a slow link leaves time for that before the touch.
  if (apart(first, latest) >= (slow && cameLate ? watch.settleMs : STILL_MS)) return undefined;
  if (moved) return new NotYet("ACTION_FAILED", wanted, "found, but moving");
  // Something that has only just come gets its second look even after the deadline.
  return new NotYet("ACTION_FAILED", wanted, "found, but not for two frames on end", {
    nextReadAt: first.readFrom + STILL_MS + 1,
    graceMs: SETTLE_PATIENCE_MS,
  });
}

/** A field takes the focus some frames before its keyboard shows, and only a settled screen says that none will. */
function keyboardDue(watch: ScreenWatch, sample: ScreenSample, wanted: string): NotYet | undefined {
  const { screen } = sample;
  if (screen.keyboard || focusedFields(screen).length === 0) return undefined;
  if (watch.sinceAction >= SETTLE_PATIENCE_MS || watch.rests(sample)) return undefined;
  return new NotYet("ACTION_FAILED", wanted, "the keyboard may be about to show", { graceMs: SETTLE_PATIENCE_MS });
}

/** Waits until a key would go where it is meant to: to the app's window, with the keyboard neither coming nor going. */
export function readyForKey(run: StepRun): Promise<ScreenSample> {
  return ready(run, (sample) => {
    if (!sample.screen.hasFocus) return new NotYet("ACTION_FAILED", "the app's window to take focus", "it has none");
    return (
      keyboardDue(run.app.watch, sample, "the keyboard to rest") ??
      moving(run.app.watch, "the keyboard to rest", (screen) => (screen.hasFocus ? [screen.keyboard] : undefined)) ??
      sample
    );
  });
}

/** Closes the keyboard that covers a target, once, and only when it is surely up: with none, Back would navigate. */
export function keyboardCloser(run: StepRun): (sample: ScreenSample, covered: NotYet) => Promise<NotYet> {
  let coveredSince: number | undefined;
  let closed = false;
  return async (sample, covered) => {
    const { watch } = run.app;
    coveredSince ??= now();
    const settled = watch.rests(sample) || now() - coveredSince >= SETTLE_PATIENCE_MS;
    if (closed || !settled || !sample.screen.keyboard || moving(watch, "", (screen) => [screen.keyboard])) {
      return covered.with({ graceMs: 2 * SETTLE_PATIENCE_MS });
    }
    closed = true;
    await run.clearTheWay(sample, (input) => input.key(KEY_CODES.back));
    run.note("Closed the keyboard, which covered the target.");
    return covered.with({ deadline: Number.POSITIVE_INFINITY });
  };
}
