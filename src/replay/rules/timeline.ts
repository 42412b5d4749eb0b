import { apart, looksSame, type ScreenSample } from "../../device/screen/sample.ts";
import type { Config } from "../../workspace/config.ts";
import { countTicks, type Ticks } from "./change.ts";
import { type Pages, pagesAfter } from "./covered-page.ts";
import { type KeyboardHistory, keyboardAfter } from "./keyboard.ts";

/** `recent` has at least this many samples, and reaches this far back. */
const KEPT_SAMPLES = 12;
const KEPT_MS = 600;

/** What the app's count of rendered frames has shown since the layout last changed. */
export interface Drawing {
  /** When the count was last found to have risen, if it was. */
  changedAt: number | undefined;
  unchangedFor: number;
  /** It rose twice running, as under an endless animation. */
  endless: boolean;
}

/** The latest sample, with as much of what came before it as the rules need. Every rule takes its time from here. */
export interface Timeline {
  latest: ScreenSample;
  /** The latest samples, oldest first, with no action or failed read between them. */
  recent: readonly ScreenSample[];
  /** The first sample, since the last action or failed read, that looked as the latest does. */
  unchangedSince: ScreenSample;
  /** When the last action returned. */
  actedAt: number;
  /** That action moved a finger across the screen. */
  afterStroke: boolean;
  /** The backend has since withheld a touch, because its target was not as it had been read. */
  afterWithheld?: boolean;
  idle: Config["idle"];
  /** Undefined where the device does not count the app's frames. */
  drawing: Drawing | undefined;
  ticks: Ticks;
  pages: Pages;
  keyboard: KeyboardHistory;
  /** Whether the app wants the keyboard up. Undefined until a rule asks for it. */
  keyboardRequested?: boolean;
}

export interface Circumstances extends Pick<Timeline, "actedAt" | "afterWithheld" | "idle" | "drawing"> {
  /** A read failed since the previous sample, so the screen may have done anything in between. */
  afterGap?: boolean;
  afterStroke?: boolean;
}

/** The timeline with one more sample. */
export function extend(
  previous: Timeline | undefined,
  sample: ScreenSample,
  { afterGap, afterStroke = false, ...circumstances }: Circumstances,
): Timeline {
  const unbroken = previous?.actedAt === circumstances.actedAt && !afterGap ? previous : undefined;
  const earlier = unbroken?.recent ?? [];
  const isOld = (then = sample): boolean => apart(then, sample) >= KEPT_MS;
  return {
    ...circumstances,
    afterStroke,
    latest: sample,
    recent: [...(earlier.length >= KEPT_SAMPLES && isOld(earlier[1]) ? earlier.slice(1) : earlier), sample],
    unchangedSince: unbroken && looksSame(unbroken.latest, sample) ? unbroken.unchangedSince : sample,
    ticks: countTicks(previous, sample, !!unbroken),
    pages: pagesAfter(previous?.pages, sample),
    keyboard: keyboardAfter(previous?.keyboard, sample),
  };
}
