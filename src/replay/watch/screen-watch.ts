import type { Component } from "../../device/parse/activities.ts";
import { apart, DISPLAY_FRAME_MS, looksSame, type ScreenSample } from "../../device/screen/sample.ts";
import { now } from "../../platform/time.ts";
import { markSecretBoxes } from "../../secrets/boxes.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { showsLeftWindow } from "../rules/change.ts";
import { isSettled, settleTime } from "../rules/settle.ts";
import { type Drawing, extend, type Timeline } from "../rules/timeline.ts";
import { FrameCounter } from "./frame-counter.ts";
import { Sampler, type SamplerOptions } from "./sampler.ts";

/** The sample that ended one wait may begin the next, while it is no older than this. */
const FRESH_MS = 3 * DISPLAY_FRAME_MS;
/** Two Activities may really look alike. So after this long, the last one's window counts as the new one's. */
const FIRST_DRAW_MS = 2_000;

/** Most waits end, and most layouts change again, before one has been unchanged for this long. */
const MAY_LAST_MS = 2 * DISPLAY_FRAME_MS;

interface WatchOptions extends SamplerOptions {
  secrets?: Secrets;
}

/** Keeps the timeline of one device's screen, which the rules judge. */
export class ScreenWatch {
  readonly #options: WatchOptions;
  readonly #sampler: Sampler;
  readonly #listeners = new Set<(seen: Timeline) => void>();
  #frames: FrameCounter | undefined;
  #timeline: Timeline | undefined;
  #last: ScreenSample | undefined;
  #actedAt = 0;
  #after = { afterStroke: false, afterWithheld: false };

  constructor(options: WatchOptions) {
    this.#options = options;
    this.#sampler = new Sampler(options);
  }

  /** The latest sample, however old. */
  get last(): ScreenSample | undefined {
    return this.#last;
  }

  get settleMs(): number {
    return settleTime(this.#options.config.idle);
  }

  /** Something was done to the device, so earlier samples no longer show the screen. */
  acted(): void {
    this.#actedAt = now();
    this.#after = { afterStroke: false, afterWithheld: false };
  }

  /** What was just done moved a finger across the screen. */
  stroked(): void {
    this.#after.afterStroke = true;
  }

  /** What was just tried was not sent, so the action before it is still the last. */
  withheld({ afterStroke }: Timeline): void {
    this.#after = { afterStroke, afterWithheld: true };
  }

  /** The app has started afresh, so no page that was seen earlier lies under what it shows. */
  launched(): void {
    this.acted();
    this.#timeline = undefined;
  }

  /** Tells `listener` of each new sample, until the function that this returns is called. */
  subscribe(listener: (seen: Timeline) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** The Activity in front, without a tree. */
  foreground(): Promise<Component | undefined> {
    return this.#sampler.foreground();
  }

  /**
   * The timeline as it is now, and then again with each new sample. It never ends by itself. Frames are counted only
   * while `awaitsSettle` says that a settle could end the wait.
   */
  async *follow(awaitsSettle = (): boolean => true): AsyncGenerator<Timeline, never> {
    for (let seen = await this.#fresh(); ; seen = await this.#next(awaitsSettle())) yield seen;
  }

  /** The sample that ended the last wait if it is still fresh, else a new one. */
  async current(): Promise<ScreenSample> {
    return (await this.#fresh()).latest;
  }

  async read(): Promise<ScreenSample> {
    return (await this.#next()).latest;
  }

  async #fresh(): Promise<Timeline> {
    this.#options.signal.throwIfAborted();
    const seen = this.#timeline?.actedAt === this.#actedAt ? this.#timeline : undefined;
    return seen && now() - seen.latest.readUntil < FRESH_MS + seen.latest.quietMs ? seen : this.#next();
  }

  async #next(countsFrames = true): Promise<Timeline> {
    let afterGap = false;
    let doubtedSince: number | undefined;
    for (;;) {
      const { sample, afterGap: failed } = await this.#sampler.next(() => this.#actedAt);
      afterGap ||= failed;
      if (this.#options.secrets) markSecretBoxes(sample.screen.tree, this.#options.secrets);
      if (this.#last && showsLeftWindow(this.#last, sample)) {
        doubtedSince ??= sample.readUntil;
        if (sample.readUntil - doubtedSince + sample.quietMs < FIRST_DRAW_MS) continue;
      }
      const { idle } = this.#options.config;
      const drawing = this.#drawing(sample, afterGap, countsFrames);
      const action = { actedAt: this.#actedAt, ...this.#after };
      const seen = extend(this.#timeline, sample, { ...action, idle, drawing, afterGap });
      this.#timeline = seen;
      this.#last = sample;
      for (const listener of this.#listeners) listener(seen);
      return seen;
    }
  }

  /** Each count of frames starts a process and thaws every frozen app, so it is made only while it can decide a settle. */
  #drawing(sample: ScreenSample, afterGap: boolean, countsFrames: boolean): Drawing | undefined {
    const { config, device } = this.#options;
    const { strategy, pollIntervalMs } = config.idle;
    const byFramesAlone = strategy === "frameStats";
    if (!byFramesAlone && (strategy !== "hybrid" || sample.quietMs >= this.settleMs)) return undefined;
    const previous = this.#timeline?.actedAt === this.#actedAt && !afterGap ? this.#timeline : undefined;
    const sameLayout = !!previous && looksSame(previous.latest, sample);
    if (!this.#frames || !(byFramesAlone ? previous : sameLayout)) this.#frames = new FrameCounter(device.shell);
    const { packageName } = sample.foreground;
    if (byFramesAlone) this.#frames.ask(packageName, this.settleMs);
    else if (
      countsFrames &&
      sameLayout &&
      !isSettled(previous) &&
      apart(previous.unchangedSince, previous.latest) >= MAY_LAST_MS
    ) {
      this.#frames.ask(packageName, Math.max(pollIntervalMs, this.settleMs / 3));
    }
    return this.#frames.drawing;
  }
}
