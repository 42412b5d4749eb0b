import { Failure } from "../../platform/failure.ts";
import { now, sleep } from "../../platform/time.ts";
import type { UiTree } from "../../screen/tree.ts";
import type { UiBackend } from "../backends/backend.ts";
import type { Component } from "../parse/activities.ts";
import { oldestAnswer } from "./answer-age.ts";
import type { ForegroundProbe } from "./foreground-probe.ts";
import { frontScreen } from "./front-screen.ts";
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
    let front = frontScreen(tree, answer.foreground, this.#last?.screen);
    if ("problem" in front) {
      answer = await this.#probe.since(readFrom);
      front = frontScreen(tree, answer.foreground, this.#last?.screen);
    }
    if ("problem" in front) return front;
    this.#last = { ...front, readFrom, readUntil, begunAt: Math.min(readFrom, answer.askedAt), quietMs };
    return this.#last;
  }

  /** Polls once in a display frame at most, but the first time after an action at once. */
  async #pace(after: number): Promise<void> {
    const early = this.#polledAt + (this.#backend.readEveryMs ?? DISPLAY_FRAME_MS) - now();
    if (early > 0 && this.#polledAt > after) await sleep(early);
    this.#polledAt = now();
  }
}
