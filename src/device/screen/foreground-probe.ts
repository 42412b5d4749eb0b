import { inBackground, now, sleep } from "../../platform/time.ts";
import type { Shell } from "../adb/shell.ts";
import { locked, pidsOf } from "../app.ts";
import { ACTIVITY_LINES, type Component, parseActivities } from "../parse/activities.ts";
import type { WatchedApp } from "./source.ts";

/** Each question starts a process and takes the window manager's lock. After a burst, they come this far apart. */
const PACE = { everyMs: 200, burst: 8 };

const WANTED_LINES = `${ACTIVITY_LINES}| app=ProcessRecord`;

export interface ForegroundAnswer {
  askedAt: number;
  foreground: Component | undefined;
}

/** Asks which Activity is in front, one question at a time. That is slower than a tree read, so answers are shared. */
export class ForegroundProbe {
  readonly #shell: Shell;
  readonly #app: WatchedApp | undefined;
  #latest: ForegroundAnswer | undefined;
  /** `askedAt` is unset while the question waits for its turn. */
  #pending: { turn: { askedAt?: number }; answer: Promise<ForegroundAnswer> } | undefined;
  #paidUntil = 0;
  #restedAt = 0;
  #hosts: string | undefined;

  constructor(shell: Shell, app: WatchedApp | undefined) {
    this.#shell = shell;
    this.#app = app;
  }

  /** An answer that was asked for at or after `time`: the one at hand, the one under way, or a new one. */
  since(time: number): Promise<ForegroundAnswer> {
    if (this.#latest && this.#latest.askedAt >= time) return Promise.resolve(this.#latest);
    if (this.#pending && (this.#pending.turn.askedAt ?? time) >= time) return this.#pending.answer;
    const turn = {};
    this.#pending = { turn, answer: inBackground(this.#ask(turn, this.#pending?.answer)) };
    return this.#pending.answer;
  }

  /** As `since`, for an answer that nobody waits for yet. The device first rests for as long as the last one took. */
  refresh(time: number): void {
    if (now() >= this.#restedAt) void this.since(time);
  }

  async #ask(turn: { askedAt?: number }, previous: Promise<unknown> | undefined): Promise<ForegroundAnswer> {
    this.#restedAt = Number.POSITIVE_INFINITY;
    await previous?.catch(() => {});
    const early = this.#paidUntil - (PACE.burst - 1) * PACE.everyMs - now();
    if (early > 0) await sleep(early);
    const askedAt = now();
    turn.askedAt = askedAt;
    this.#paidUntil = Math.max(this.#paidUntil, askedAt) + PACE.everyMs;
    const said = await this.#shell.grep("dumpsys activity activities", WANTED_LINES);
    this.#restedAt = now() + (now() - askedAt);
    await this.#checkProcess(said);
    const { foreground, keyguard } = parseActivities(said);
    if (keyguard) throw locked();
    this.#latest = { askedAt, foreground };
    return this.#latest;
  }

  /** The dump names the process of each Activity. Only when the app's change can it have died, so only then is it asked. */
  async #checkProcess(said: string): Promise<void> {
    if (!this.#app) return;
    const { packageName, onPids } = this.#app;
    const records = [...said.matchAll(/ app=ProcessRecord\{\w+ (\d+):([\w.]+)/g)];
    const hosts = [...new Set(records.filter(([, , name]) => name === packageName).map(([, pid]) => pid))].join();
    if (hosts === this.#hosts) return;
    this.#hosts = hosts;
    const askedAt = now();
    const pids = await pidsOf(this.#shell, packageName);
    if (pids) onPids(pids, askedAt);
  }
}
