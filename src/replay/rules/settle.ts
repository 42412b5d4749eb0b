import type { Shell } from "../../device/adb/shell.ts";
import { frameCount } from "../../device/app.ts";
import { apart, type ScreenSample } from "../../device/screen/sample.ts";
import { inBackground, now } from "../../platform/time.ts";
import { layoutKey } from "../../screen/screen.ts";
import type { Config } from "../../workspace/config.ts";

/** Judges, by the config's idle strategy, whether the screen has come to rest since the last action. */
export class Rest {
  readonly #shell: Shell;
  readonly #idle: Config["idle"];
  /** The first sample that showed the present layout. */
  #since: ScreenSample | undefined;
  #drawing = new Drawing();

  constructor(shell: Shell, idle: Config["idle"]) {
    this.#shell = shell;
    this.#idle = idle;
  }

  reset(): void {
    this.#since = undefined;
    this.#drawing = new Drawing();
  }

  see(sample: ScreenSample): void {
    if (!this.#since || !looksSame(this.#since, sample)) this.#since = sample;
  }

  /** `quietMs` is the quiet that the backend waited for before it took the latest sample. */
  holds(sample: ScreenSample, quietMs: number): boolean {
    const { strategy, stablePolls, pollIntervalMs } = this.#idle;
    const needed = stablePolls * pollIntervalMs;
    const layoutRests = !!this.#since && sample.screen.hasFocus && apart(this.#since, sample) + quietMs >= needed;
    if (strategy === "layoutDiff" || strategy === "structural") return layoutRests;
    if (strategy === "hybrid" && quietMs >= needed) return layoutRests;
    const drawing = this.#drawing;
    drawing.sample(this.#shell, sample.foreground.packageName, pollIntervalMs);
    if (drawing.unknown) return layoutRests;
    if (strategy === "frameStats") return drawing.unchangedFor >= needed;
    // Under hybrid an endless animation leaves the judgement to the layout; a lone redraw restarts the wait.
    return layoutRests && (drawing.endless || now() - drawing.changedAt >= needed);
  }
}

export function looksSame(a: ScreenSample, b: ScreenSample): boolean {
  return a.foreground.activity === b.foreground.activity && layoutKey(a.screen) === layoutKey(b.screen);
}

/** The app's count of rendered frames, sampled beside the reads and only while somebody waits for rest. */
class Drawing {
  #count: number | undefined;
  #countedAt = 0;
  #askedAt = Number.NEGATIVE_INFINITY;
  #asking = false;
  #changedLastTime = false;
  changedAt = Number.NEGATIVE_INFINITY;
  unchangedFor = 0;
  endless = false;
  unknown = false;

  sample(shell: Shell, packageName: string, everyMs: number): void {
    if (this.#asking || now() - this.#askedAt < everyMs) return;
    this.#asking = true;
    this.#askedAt = now();
    inBackground(frameCount(shell, packageName).then((count) => this.#take(count)));
  }

  #take(count: number | undefined): void {
    const changed = this.#count !== undefined && count !== this.#count;
    if (count !== this.#count) this.#countedAt = now();
    if (changed) this.changedAt = now();
    this.endless ||= changed && this.#changedLastTime;
    this.unchangedFor = Math.max(0, this.#askedAt - this.#countedAt);
    this.unknown = count === undefined;
    this.#changedLastTime = changed;
    this.#count = count;
    this.#asking = false;
  }
}
