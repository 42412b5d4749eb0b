import type { ScreenSample } from "../../device/screen/sample.ts";
import { Failure, type FailureCode } from "../../platform/failure.ts";
import { now, seconds, sleep } from "../../platform/time.ts";
import type { Candidate } from "../../screen/suggest.ts";
import type { ScreenWatch } from "../watch/screen-watch.ts";

/** How long a settle that nothing depends on may take, so that a Journey can run beside a video. */
export const SETTLE_PATIENCE_MS = 2_000;

const MAX_SEEN = 8;

/** Why a wait goes on. */
export class NotYet {
  readonly code: FailureCode;
  readonly wanted: string;
  readonly seen: string;
  readonly extra: UnmetExtra;

  constructor(code: FailureCode, wanted: string, seen: string, extra: UnmetExtra = {}) {
    this.code = code;
    this.wanted = wanted;
    this.seen = seen;
    this.extra = extra;
  }

  with(extra: UnmetExtra): NotYet {
    return new NotYet(this.code, this.wanted, this.seen, { ...this.extra, ...extra });
  }
}

interface UnmetExtra {
  /** Replaces the wait's own deadline. */
  deadline?: number;
  /** Lets the wait run this long past its deadline, because it may be about to end well. */
  graceMs?: number;
  hint?: string;
  /** Worked out only if the wait fails. */
  candidates?(): Candidate[];
  /** An earlier read could not tell anything new. */
  nextReadAt?: number;
  details?: Record<string, unknown>;
}

/** Looks at frames until `look` is content. To fail on time takes a sample that was begun after the deadline. */
export async function waitFor<T>(
  watch: ScreenWatch,
  timeoutMs: number,
  look: (sample: ScreenSample) => T | NotYet | Promise<T | NotYet>,
): Promise<T> {
  let sample = await watch.current();
  // Time spent on starting the backend is not the app's.
  const begun = now();
  const seen: { text: string; times: number }[] = [];
  for (; ; sample = await watch.read()) {
    const result = await look(sample);
    if (!(result instanceof NotYet)) return result;
    const last = seen.at(-1);
    if (last?.text === result.seen) last.times++;
    else if (seen.push({ text: result.seen, times: 1 }) > MAX_SEEN) seen.shift();
    const { deadline = begun + timeoutMs, graceMs = 0, nextReadAt = 0, hint, candidates, details } = result.extra;
    if (sample.begunAt >= deadline + graceMs) {
      throw new Failure(result.code, `Waited ${seconds(now() - begun)} for ${result.wanted}: ${result.seen}.`, {
        hint,
        details: {
          seen: seen.map(({ text, times }) => (times > 1 ? `${times} × ${text}` : text)),
          ...(candidates && { candidates: candidates() }),
          ...details,
        },
      });
    }
    if (nextReadAt > now()) await sleep(nextReadAt - now());
  }
}

export function restless(why: string): NotYet {
  return new NotYet("IDLE_TIMEOUT", `the screen to come to rest ${why}`.trim(), "it keeps changing", {
    graceMs: SETTLE_PATIENCE_MS,
  });
}

/** Waits for the screen to rest, but not for long. */
export async function settle(watch: ScreenWatch): Promise<{ sample: ScreenSample; settled: boolean }> {
  let giveUpAt: number | undefined;
  return waitFor(watch, Number.POSITIVE_INFINITY, (sample) => {
    giveUpAt ??= now() + SETTLE_PATIENCE_MS + watch.settleMs;
    const settled = watch.rests(sample);
    return settled || sample.readUntil >= giveUpAt ? { sample, settled } : restless("");
  });
}
