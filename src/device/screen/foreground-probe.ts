import { inBackground, now } from "../../platform/time.ts";
import type { Shell } from "../adb/shell.ts";
import { foreground, locked, pidsOf } from "../app.ts";
import type { Component } from "../parse/activities.ts";

export interface Status {
  askedAt: number;
  foreground: Component | undefined;
}

export interface WatchedApp {
  packageName: string;
  /** Told of the app's processes at each probe, with the time at which they were asked for. */
  onPids(pids: number[], askedAt: number): void;
}

/** Asks for the Activity in front and the app's processes. It is slower than a tree read, so it runs beside them. */
export class StatusProbe {
  readonly #shell: Shell;
  readonly #app: WatchedApp | undefined;
  #latest: Status | undefined;
  #pending: { askedAt: number; answer: Promise<Status> } | undefined;

  constructor(shell: Shell, app: WatchedApp | undefined) {
    this.#shell = shell;
    this.#app = app;
  }

  /** A status that was asked for at or after `time`: the one at hand, the one under way, or a new one. */
  since(time: number): Promise<Status> {
    if (this.#latest && this.#latest.askedAt >= time) return Promise.resolve(this.#latest);
    if (this.#pending && this.#pending.askedAt >= time) return this.#pending.answer;
    const askedAt = now();
    this.#pending = { askedAt, answer: inBackground(this.#ask(askedAt)) };
    return this.#pending.answer;
  }

  async #ask(askedAt: number): Promise<Status> {
    const app = this.#app;
    const [front, pids] = await Promise.all([foreground(this.#shell), app && pidsOf(this.#shell, app.packageName)]);
    if (pids) app?.onPids(pids, askedAt);
    if (front.keyguard) throw locked();
    const status = { askedAt, foreground: front.foreground };
    if (askedAt > (this.#latest?.askedAt ?? 0)) this.#latest = status;
    return status;
  }
}
