import type { ScreenSample } from "../../device/screen/sample.ts";
import { DEFAULT_ABSENT_TIMEOUT_MS, DEFAULT_EXPECT_TIMEOUT_MS } from "../../journey/expectation-schema.ts";
import { hasChanged } from "./change.ts";
import type { Check } from "./check.ts";
import { foregroundProblem, type WantedForeground } from "./foreground-check.ts";
import type { NotYet } from "./not-yet.ts";
import type { Timeline } from "./timeline.ts";

/** What a step must bring about, and what it starts from. */
export interface Goal {
  foreground: WantedForeground;
  /** How long the right Activity may take, and how long another app may be in front. */
  afterTimeoutMs: number;
  escapeTimeoutMs: number;
  checks: readonly Check[];
  /** The screen just before the last action. Undefined after a launch, when everything on the screen is new. */
  before: Timeline | undefined;
}

/** How one expectation has fared since the action. */
export interface Progress {
  check: Check;
  heldBefore: boolean;
  /** It has failed to hold at some time, before the action or since. For an absence: the element was seen. */
  hasFailed: boolean;
  /** Undefined while the wrong Activity is in front, and while there is a problem. */
  holdingSince: ScreenSample | undefined;
  problem: NotYet | undefined;
}

/** What the samples since the action have shown. */
export interface Proof {
  /** When the wait began. */
  begunAt: number;
  /** The first sample with the right Activity in front. Expectations' time-outs count from it. */
  arrival: ScreenSample | undefined;
  /** The first sample begun after the time for a settle has run out. */
  firstLate: ScreenSample | undefined;
  foregroundProblem: NotYet | undefined;
  expectations: readonly Progress[];
  /** The first of the latest samples in which the Activity and every expectation held. */
  allHoldingSince: ScreenSample | undefined;
  /** Something that is awaited did not hold at first. */
  hadToWait: boolean;
  /** The screen has changed since before the action, by more than a clock's tick. */
  screenChanged: boolean;
}

export function beginProof({ checks, before }: Goal, begunAt: number): Proof {
  const expectations = checks.map((check): Progress => {
    const couldHold = !!before && check.showsIn !== "events";
    const heldBefore = couldHold && !check.problem(before);
    return { check, heldBefore, hasFailed: couldHold && !heldBefore, holdingSince: undefined, problem: undefined };
  });
  return {
    begunAt,
    arrival: undefined,
    firstLate: undefined,
    foregroundProblem: undefined,
    expectations,
    allHoldingSince: undefined,
    hadToWait: false,
    screenChanged: !before,
  };
}

/** The proof with one more sample. */
export function advance(goal: Goal, proof: Proof, seen: Timeline): Proof {
  const { before } = goal;
  const sample = seen.latest;
  const wrongPlace = foregroundProblem(sample, goal.foreground, "ACTIVITY_AFTER_MISMATCH");
  const expectations = proof.expectations.map((progress): Progress => {
    if (wrongPlace) return { ...progress, holdingSince: undefined, problem: undefined };
    const problem = progress.check.problem(seen);
    if (problem) return { ...progress, hasFailed: true, holdingSince: undefined, problem };
    // A step that sends nothing begins on a screen that may have looked like this for a while.
    const since = proof.arrival ? sample : seen.unchangedSince;
    return { ...progress, holdingSince: progress.holdingSince ?? since, problem };
  });
  const isLate = !!proof.arrival && sample.begunAt >= proof.arrival.readUntil + goal.afterTimeoutMs;
  const allHold = !wrongPlace && expectations.every(({ problem }) => !problem);
  return {
    begunAt: proof.begunAt,
    arrival: proof.arrival ?? (wrongPlace ? undefined : sample),
    firstLate: proof.firstLate ?? (isLate ? sample : undefined),
    foregroundProblem: wrongPlace,
    expectations,
    allHoldingSince: allHold ? (proof.allHoldingSince ?? sample) : undefined,
    hadToWait: proof.hadToWait || !allHold,
    screenChanged: proof.screenChanged || (!!before && hasChanged(before.latest, sample, before.ticks)),
  };
}

/** The first problem whose time has run out. That takes a sample begun after its deadline. */
export function overdue(goal: Goal, proof: Proof, { begunAt }: ScreenSample): NotYet | undefined {
  const { foregroundProblem: wrongPlace, arrival } = proof;
  if (wrongPlace) {
    const timeoutMs = wrongPlace.code === "PACKAGE_ESCAPE" ? goal.escapeTimeoutMs : goal.afterTimeoutMs;
    return begunAt >= proof.begunAt + timeoutMs ? wrongPlace : undefined;
  }
  return proof.expectations.find(({ check, problem }) => {
    if (!problem || !arrival) return false;
    const isFinal = problem.extra.isFinal || (check.showsIn === "events" && check.isAbsence);
    return isFinal || begunAt >= arrival.readUntil + (check.timeoutMs ?? DEFAULT_EXPECT_TIMEOUT_MS);
  })?.problem;
}

/** How long something that was never seen must stay away. */
export function watchTime(check: Check): number {
  return check.timeoutMs ?? DEFAULT_ABSENT_TIMEOUT_MS;
}

/** An element expectation that was false before the action and is true after it. Nothing else is proof. */
export function turnedTrue({ check, heldBefore, holdingSince }: Progress): boolean {
  return check.showsIn === "tree" && !check.isAbsence && !heldBefore && !!holdingSince && !check.cameAt?.();
}
