import type { ScreenSample } from "../../device/screen/sample.ts";
import { Failure } from "../../platform/failure.ts";
import type { Check } from "./check.ts";
import { givesUpSettling, isSettled } from "./settle.ts";
import { hadTimeToReact } from "./step-end.ts";
import type { Timeline } from "./timeline.ts";

/** An expectation that a step met, and the sample in which it did. */
export interface Met {
  check: Check;
  sample: ScreenSample;
}

/**
 * The earlier expectations that must still hold after a step that sent nothing. A step that `awaited` something of its
 * own, such as "Done" after "Loading", drops those that no longer hold, since they were meant to change.
 */
export function stillExpected(met: readonly Met[], awaited: boolean, seen: Timeline): readonly Met[] {
  return awaited ? met.filter(({ check }) => !check.problem(seen)) : met;
}

/** Whether the latest sample is the run's final screen. `first` is the sample with which the final watch began. */
export function isFinalScreen(first: ScreenSample, seen: Timeline): boolean {
  return hadTimeToReact(seen) && (isSettled(seen) || givesUpSettling(first, seen));
}

/** Fails if the final screen contradicts the expectation, as when "Saved" has become "Save failed". Gives a note if it has only gone. */
export function recheck({ check, sample }: Met, final: Timeline): Failure | string | undefined {
  const problem = check.showsIn === "events" ? undefined : check.problem(final);
  if (!problem) return undefined;
  const { code, wanted, seen, extra } = problem;
  const message = `The expectation ${wanted} was met, but no longer holds on the final screen: ${seen}.`;
  if (!check.isContradicted?.(sample, final.latest)) return message;
  return new Failure(code, message, {
    hint: 'If it is meant to change by itself, give the expectation "transient": true.',
    details: { candidates: extra.candidates?.() ?? [] },
  });
}
