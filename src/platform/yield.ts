import { setImmediate } from "node:timers/promises";
import { now } from "./time.ts";

const SLICE_MS = 25;

let lastPause = now();

/** Files are read synchronously, which is faster, so a long loop calls this to let a Ctrl-C be heard. */
export async function yieldToSignals(signal: AbortSignal | undefined): Promise<void> {
  if (now() - lastPause < SLICE_MS) return;
  await setImmediate();
  lastPause = now();
  signal?.throwIfAborted();
}

/** Maps one item at a time, and stops soon after `signal` aborts. */
export async function mapYielding<Item, Result>(
  items: readonly Item[],
  signal: AbortSignal | undefined,
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    await yieldToSignals(signal);
    results.push(await work(item));
  }
  return results;
}
