import { expectationsOf, isNegative, timeoutOf } from "../journey/expectation-schema.ts";
import type { Journey } from "../journey/schema.ts";
import { definitionOf, flattenSteps } from "../journey/step-schema.ts";
import { Failure } from "../platform/failure.ts";
import { quote } from "../platform/text.ts";
import { byPath } from "../report/suite-report.ts";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

const MAX_SHARDS = 1_000;

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new Failure("CONFIG_INVALID", `--shard ${quote(text)} is not I/N with 1 ≤ I ≤ N ≤ ${MAX_SHARDS}.`, {
    hint: "Shards count from 1: for four machines, pass 1/4, 2/4, 3/4 and 4/4.",
  });
}

/** From the file alone, never from earlier runs: every machine must come to the same split. */
export function estimateLength(journey: Journey): number {
  return flattenSteps(journey.steps).reduce((sum, step) => {
    const expectations = expectationsOf(step);
    const waitedOut = expectations.every(isNegative) ? Math.max(0, ...expectations.map(timeoutOf)) : 0;
    return sum + (definitionOf(step).seconds ?? 1) + Math.round(waitedOut / 1000);
  }, 0);
}

type Dealt = { path: string; length: number; order?: number };

export function longestFirst<T extends Dealt>(journeys: readonly T[]): T[] {
  return journeys.toSorted((a, b) => b.length - a.length || byPath(a, b));
}

/** Deals the Journeys out a round at a time, the longest to the lightest shard, so counts differ by one at most. */
export function shardOf<T extends Dealt>(journeys: readonly T[], shard: Shard): T[] {
  const shards = Array.from({ length: shard.count }, (_, at) => {
    // Journeys with an `order` build on each other, so they stay together.
    const taken = at === 0 ? journeys.filter(({ order }) => order) : [];
    return { length: taken.reduce((sum, { length }) => sum + length, 0), journeys: taken };
  });
  let round = shards;
  for (const [position, journey] of longestFirst(journeys.filter(({ order }) => !order)).entries()) {
    if (position % shard.count === 0) round = shards.toSorted((a, b) => a.length - b.length);
    const taker = round[position % shard.count] as (typeof shards)[number];
    taker.length += journey.length;
    taker.journeys.push(journey);
  }
  return shards[shard.index - 1]?.journeys ?? [];
}
