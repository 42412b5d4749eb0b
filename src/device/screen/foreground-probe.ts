import { inBackground, now } from "../../platform/time.ts";
import type { Shell } from "../adb/shell.ts";
import { foreground, locked, pidsOf } from "../app.ts";
import type { Component } from "../parse/activities.ts";
import type { WatchedApp } from "./source.ts";

export interface ForegroundAnswer {
  askedAt: number;
  foreground: Component | undefined;
}

/** Asks for the Activity in front and the app's processes. That is slower than a tree read, so answers are shared. */
export class ForegroundProbe {
  readonly #shell: Shell;
  readonly #app: WatchedApp | undefined;
  #latest: ForegroundAnswer | undefined;
  #pending: { askedAt: number; answer: Promise<ForegroundAnswer> } | undefined;

  constructor(shell: Shell, app: WatchedApp | undefined) {
    this.#shell = shell;
    this.#app = app;
  }

  /** An answer that was asked for at or after `time`: the one at hand, the one under way, or a new one. */
  since(time: number): Promise<ForegroundAnswer> {
    if (this.#latest && this.#latest.askedAt >= time) return Promise.resolve(this.#latest);
    if (this.#pending && this.#pending.askedAt >= time) return this.#pending.answer;
    const askedAt = now();
    this.#pending = { askedAt, answer: inBackground(this.#ask(askedAt)) };
    return this.#pending.answer;
  }

  async #ask(askedAt: number): Promise<ForegroundAnswer> {
    const app = this.#app;
    const [front, pids] = await Promise.all([foreground(this.#shell), app && pidsOf(this.#shell, app.packageName)]);
    if (pids) app?.onPids(pids, askedAt);
    if (front.keyguard) throw locked();
    const answer = { askedAt, foreground: front.foreground };
    if (askedAt > (this.#latest?.askedAt ?? 0)) this.#latest = answer;
    return answer;
  }
}
