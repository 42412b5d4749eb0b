import { Failure } from "../../platform/failure.ts";
import { now, sleep } from "../../platform/time.ts";
import { type Screen, screenOf } from "../../screen/screen.ts";
import type { UiTree } from "../../screen/tree.ts";
import type { UiBackend } from "../backends/backend.ts";
import type { Component } from "../parse/activities.ts";
import { oldestAnswer } from "./answer-age.ts";
import type { ForegroundProbe } from "./foreground-probe.ts";
import { withoutLag } from "./lag.ts";
import { DISPLAY_FRAME_MS, type ScreenSample } from "./sample.ts";
import type { FailedRead, ScreenSource } from "./source.ts";

/** While trees are being read, the Activity is asked for this often. */
const ASK_FOREGROUND_EVERY_MS = 280;

type TimedTree = { tree: UiTree } & Pick<ScreenSample, "readFrom" | "readUntil">;
type Polled = Pick<UiBackend, "read" | "quietMs" | "readEveryMs">;

/** Reads trees back to back, with the slower question of which Activity is in front running beside them. */
export class PollingSource implements ScreenSource {
  readonly #backend: Polled;
  readonly #probe: ForegroundProbe;
  #polledAt = 0;
  #last: ScreenSample | undefined;

  constructor(backend: Polled, probe: ForegroundProbe) {
    this.#backend = backend;
    this.#probe = probe;
  }

  async foreground(): Promise<Component | undefined> {
    await this.#pace(0);
    return (await this.#probe.since(now())).foreground;
  }

  async next(after: number, timeoutMs: number): Promise<ScreenSample | FailedRead> {
    await this.#pace(after);
    try {
      return await withoutLag(
        () => this.#read(timeoutMs),
        (read) => this.#withForeground(read, after),
      );
    } catch (error) {
      if (error instanceof Failure && error.code === "UI_SNAPSHOT_FAILED") return { problem: error };
      throw error;
    }
  }

  async #read(timeoutMs: number): Promise<TimedTree> {
    const readFrom = now();
    if (this.#backend.quietMs === 0) this.#probe.refresh(readFrom - ASK_FOREGROUND_EVERY_MS);
    return { tree: await this.#backend.read(timeoutMs), readFrom, readUntil: now() };
  }

  async #withForeground({ tree, readFrom, readUntil }: TimedTree, after: number): Promise<ScreenSample | FailedRead> {
    const { quietMs } = this.#backend;
    // A dump shows the screen as it is at the end of its call, so its Activity is asked for after it.
    const oldest = quietMs > 0 ? readUntil : oldestAnswer(this.#last?.screen.tree, tree, { after, readFrom });
    let answer = await this.#probe.since(oldest);
    let screen = this.#screenOf(tree, answer.foreground);
    if (!screen) {
      answer = await this.#probe.since(readFrom);
      screen = this.#screenOf(tree, answer.foreground);
    }
    const { foreground, askedAt } = answer;
    if (!foreground || !screen) {
      const problem = foreground ? `no window of ${foreground.packageName} could be read` : "no Activity is in front";
      return { problem: new Failure("UI_SNAPSHOT_FAILED", problem), tree };
    }
    this.#last = { foreground, screen, readFrom, readUntil, begunAt: Math.min(readFrom, askedAt), quietMs };
    return this.#last;
  }

  /** The same tree gives the same Screen object, so that what was worked out about it is not worked out again. */
  #screenOf(tree: UiTree, foreground: Component | undefined): Screen | undefined {
    const known = this.#last?.screen;
    if (known?.tree === tree && known.packageName === foreground?.packageName) return known;
    return foreground && screenOf(tree, foreground.packageName);
  }

  /** Polls once in a display frame at most, but the first time after an action at once. */
  async #pace(after: number): Promise<void> {
    const early = this.#polledAt + (this.#backend.readEveryMs ?? DISPLAY_FRAME_MS) - now();
    if (early > 0 && this.#polledAt > after) await sleep(early);
    this.#polledAt = now();
  }
}
