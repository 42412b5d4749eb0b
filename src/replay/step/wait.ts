import type { ScreenSample } from "../../device/screen/sample.ts";
import { now } from "../../platform/time.ts";
import { NotYet, type Reasons, timedOut, withReason } from "../rules/not-yet.ts";
import { givesUpSettling, isSettled } from "../rules/settle.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { ScreenWatch } from "../watch/screen-watch.ts";

/** Reads until `rule` gives an answer. `first` is the sample with which the wait began. */
export async function watchUntil<T>(
  watch: Pick<ScreenWatch, "follow">,
  rule: (seen: Timeline, first: ScreenSample) => T | undefined,
  awaitsSettle?: () => boolean,
): Promise<T> {
  const samples = watch.follow(awaitsSettle);
  let first: ScreenSample | undefined;
  for (;;) {
    const { value: seen } = await samples.next();
    first ??= seen.latest;
    const answer = rule(seen, first);
    if (answer !== undefined) return answer;
  }
}

/**
 * Reads until `rule` is content, or fails with its last reason. The time counts from the first sample, since starting
 * the backend is not the app's doing, and to fail takes a sample begun after the deadline.
 */
export async function waitFor<T>(
  watch: Pick<ScreenWatch, "follow">,
  timeoutMs: number,
  rule: (seen: Timeline) => T | NotYet,
): Promise<T> {
  let reasons: Reasons = [];
  let confirming = false;
  let firstLate: ScreenSample | undefined;
  const judge = (seen: Timeline, first: ScreenSample): { result: T } | undefined => {
    const result = rule(seen);
    if (!(result instanceof NotYet)) return { result };
    reasons = withReason(reasons, result);
    confirming = !!result.extra.confirming;
    if (seen.latest.begunAt < first.readUntil + timeoutMs) return undefined;
    // The deadline is for something to come. What has come may finish proving that it stays, even if reads failed until now.
    firstLate ??= seen.latest;
    if (confirming && !givesUpSettling(firstLate, seen)) return undefined;
    throw timedOut(result, now() - first.readUntil, reasons);
  };
  return (await watchUntil(watch, judge, () => confirming)).result;
}

/** Waits for the screen to settle, but not for long. */
export function settle(watch: ScreenWatch): Promise<{ seen: Timeline; sample: ScreenSample; settled: boolean }> {
  return watchUntil(watch, (seen, first) => {
    const settled = isSettled(seen);
    return settled || givesUpSettling(first, seen) ? { seen, sample: seen.latest, settled } : undefined;
  });
}
