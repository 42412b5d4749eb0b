import type { UiBackend } from "../../device/backends/backend.ts";
import type { Device } from "../../device/open.ts";
import { StatusProbe, type WatchedApp } from "../../device/screen/foreground-probe.ts";
import { type ScreenSample, showsLeftWindow } from "../../device/screen/sample.ts";
import { Failure } from "../../platform/failure.ts";
import { abortable, now, seconds, sleep } from "../../platform/time.ts";
import { centerOf } from "../../screen/rect.ts";
import { type Screen, screenOf, structureKey } from "../../screen/screen.ts";
import type { UiNode, UiTree } from "../../screen/tree.ts";
import type { Config } from "../../workspace/config.ts";
import { Rest } from "../rules/settle.ts";
import { errorDialogButton, findObstruction, foreignDialog } from "./obstruction.ts";

/** Nothing on a screen changes faster than it is drawn. */
export const FRAME_MS = 17;

const REFRESH_STATUS_MS = 100;
const OLDEST_STATUS_MS = 300;
const KEPT_FRAMES = 12;
const DEFAULT_READ_TIMEOUT_MS = 15_000;
/** A last try still gets the time that one healthy dump takes. */
const SHORTEST_TRY_MS = 4_000;
const ASK_WHY_EVERY_MS = 700;
const REDRAW_PATIENCE_MS = 2_000;
const MAX_DISMISSALS = 3;

export interface WatcherOptions {
  device: Device;
  config: Pick<Config, "idle" | "ui">;
  signal: AbortSignal;
  app?: WatchedApp;
  /** Told when another app's error dialog was tapped away. Without it the watch touches nothing, and fails instead. */
  onDismissed?(owner: string): void;
}

/** Turns reads of the device into frames. A read that fails or lacks the foreground's window is never one. */
export class ScreenWatch {
  readonly #options: WatcherOptions;
  readonly #status: StatusProbe;
  readonly #rest: Rest;
  #quietMs = 0;
  #actedAt = 0;
  #lastReadAt = 0;
  #dismissals = 0;
  #dismissedAt = Number.NEGATIVE_INFINITY;
  /** The latest frames since the last action or failed read, oldest first. */
  recent: ScreenSample[] = [];
  /** The latest sample, however old. */
  last: ScreenSample | undefined;
  reads = 0;
  onSample: ((sample: ScreenSample) => void) | undefined;

  constructor(options: WatcherOptions) {
    this.#options = options;
    this.#status = new StatusProbe(options.device.shell, options.app);
    this.#rest = new Rest(options.device.shell, options.config.idle);
  }

  /** Whether the backend reads only a screen that has stopped moving. */
  get readsOnlyAtRest(): boolean {
    return this.#quietMs > 0;
  }

  /** How long the screen must stay unchanged to count as settled. */
  get settleMs(): number {
    const { stablePolls, pollIntervalMs } = this.#options.config.idle;
    return stablePolls * pollIntervalMs;
  }

  get sinceAction(): number {
    return now() - this.#actedAt;
  }

  /** Nothing seen before now counts any more. */
  forget(): void {
    this.#actedAt = now();
    this.recent = [];
    this.#rest.reset();
  }

  /** Whether the screen has settled, as of `sample`, the latest. */
  rests(sample: ScreenSample): boolean {
    return this.#rest.holds(sample, this.#quietMs);
  }

  /** The Activity in front, without a tree. */
  async foreground(): Promise<ScreenSample["foreground"] | undefined> {
    await this.#pace();
    return (await abortable(this.#status.since(now()), this.#options.signal)).foreground;
  }

  /** The sample that ended the last wait if it is still fresh, else a new one. */
  async current(): Promise<ScreenSample> {
    this.#options.signal.throwIfAborted();
    const sample = this.recent.at(-1);
    return sample && now() - sample.readUntil < 3 * FRAME_MS + this.#quietMs ? sample : this.read();
  }

  async read(): Promise<ScreenSample> {
    const { device, config, signal } = this.#options;
    const backend = await abortable(device.ui, signal);
    this.#quietMs = backend.quietMs;
    const limit = config.ui?.snapshotTimeoutMs ?? DEFAULT_READ_TIMEOUT_MS;
    const begun = now();
    let askedWhyAt = begun;
    let button: UiNode | undefined;
    let doubtedSince: number | undefined;
    for (let tries = 1; ; tries++) {
      await this.#pace();
      const look = await abortable(this.#look(backend, Math.max(begun + limit - now(), SHORTEST_TRY_MS)), signal);
      if ("screen" in look && this.last && showsLeftWindow(this.last, look)) {
        // Two Activities may really look alike, so the doubt has an end.
        doubtedSince ??= look.readUntil;
        if (look.readUntil - doubtedSince + this.#quietMs < REDRAW_PATIENCE_MS) continue;
      }
      if ("screen" in look) return this.#accept(look);
      this.recent = [];
      this.#rest.reset();
      // A dialog that was just tapped may still be drawn, and a second tap could land on the app below it.
      const buttonRests =
        now() - this.#dismissedAt >= REDRAW_PATIENCE_MS &&
        !!look.button &&
        (this.readsOnlyAtRest || look.button.bounds.top === button?.bounds.top);
      button = look.button;
      const late = now() - begun >= limit && (tries > 1 || this.readsOnlyAtRest);
      if (late || buttonRests || now() - askedWhyAt >= ASK_WHY_EVERY_MS) {
        const { focus, dialogOwner } = await abortable(
          findObstruction(device.shell, this.#options.app?.packageName),
          signal,
        );
        askedWhyAt = now();
        if (dialogOwner && late) throw foreignDialog(dialogOwner, "is in front");
        if (late) throw gaveUp(look.problem, focus, now() - begun);
        if (dialogOwner && button && buttonRests) await this.#dismiss(backend, dialogOwner, button);
        if (buttonRests) button = undefined;
      }
      await sleep(2 * FRAME_MS, signal);
    }
  }

  async #look(backend: UiBackend, timeoutMs: number): Promise<ScreenSample | { problem: Failure; button?: UiNode }> {
    const readFrom = now();
    // A dump shows the screen as it is at the end of its call, so the Activity is asked for after it.
    if (!this.readsOnlyAtRest) void this.#status.since(Math.max(this.#actedAt, readFrom - REFRESH_STATUS_MS));
    let tree: UiTree;
    try {
      tree = await backend.read(timeoutMs);
    } catch (error) {
      if (error instanceof Failure && error.code === "UI_SNAPSHOT_FAILED") return { problem: error };
      throw error;
    }
    const readUntil = now();
    const button = errorDialogButton(tree);
    if (button) return { problem: new Failure("UI_SNAPSHOT_FAILED", "an error dialog is in front"), button };

    let status = await this.#status.since(
      this.readsOnlyAtRest ? readUntil : Math.max(this.#actedAt, readFrom - OLDEST_STATUS_MS),
    );
    let screen = this.#screenOf(tree, status.foreground?.packageName);
    const before = this.recent.at(-1)?.screen;
    // An older answer serves only while the screen keeps its structure: a new one may be another Activity's.
    if (!screen || (before && structureKey(before) !== structureKey(screen))) {
      status = await this.#status.since(readFrom);
      screen = this.#screenOf(tree, status.foreground?.packageName);
    }
    const { foreground, askedAt } = status;
    if (foreground && screen) return { foreground, screen, readFrom, readUntil, begunAt: Math.min(readFrom, askedAt) };
    const problem = foreground ? `no window of ${foreground.packageName} could be read` : "no Activity is in front";
    return { problem: new Failure("UI_SNAPSHOT_FAILED", problem) };
  }

  #screenOf(tree: UiTree, packageName: string | undefined): Screen | undefined {
    const known = this.last?.screen;
    if (known?.tree === tree && known.packageName === packageName) return known;
    return packageName === undefined ? undefined : screenOf(tree, packageName);
  }

  #accept(sample: ScreenSample): ScreenSample {
    this.reads++;
    this.last = sample;
    this.recent = [...this.recent.slice(1 - KEPT_FRAMES), sample];
    this.#rest.see(sample);
    this.onSample?.(sample);
    return sample;
  }

  async #pace(): Promise<void> {
    const early = this.#lastReadAt + FRAME_MS - now();
    if (early > 0 && this.#lastReadAt > this.#actedAt) await sleep(early, this.#options.signal);
    this.#lastReadAt = now();
  }

  async #dismiss(backend: UiBackend, owner: string, { bounds }: UiNode): Promise<void> {
    const { onDismissed, signal } = this.#options;
    if (!onDismissed || ++this.#dismissals > MAX_DISMISSALS) throw foreignDialog(owner, "is in front");
    await abortable(backend.input.tap(centerOf(bounds)), signal);
    this.#dismissedAt = now();
    onDismissed(owner);
    this.forget();
  }
}

function gaveUp({ message, hint }: Failure, focus: string | undefined, afterMs: number): Failure {
  const front = focus ? ` The window with focus is ${focus}.` : "";
  return new Failure("UI_SNAPSHOT_FAILED", `No good read of the screen in ${seconds(afterMs)}: ${message}.${front}`, {
    hint,
  });
}
