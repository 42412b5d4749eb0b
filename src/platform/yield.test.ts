import { expect, test } from "bun:test";
import { mapYielding } from "./yield.ts";

test("work that never waits still hears an abort that comes from the event loop", async () => {
  const stop = new AbortController();
  setImmediate(() => stop.abort(new Error("stopped")));
  let done = 0;
  const reading = mapYielding(Array(100).fill(10), stop.signal, (ms) => {
    Bun.sleepSync(ms);
    done++;
  });
  await expect(reading).rejects.toThrow("stopped");
  expect(done).toBeLessThan(100);
});
