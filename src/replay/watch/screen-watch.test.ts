import { expect, test } from "bun:test";
import { IDLE, on, page } from "../../../test/support/scripts.ts";
import { settle } from "../step/wait.ts";
import { ScreenWatch } from "./screen-watch.ts";

/** A watch on a backend that brings its own source. It has no `read` and the device no shell, so nothing can be polled. */
function watchOf(shownAt) {
  let time = performance.now();
  const begun = time;
  const next = async () => {
    time += 100;
    const shown = shownAt(Math.round(time - begun));
    return { ...shown, readFrom: time, readUntil: time, begunAt: time, quietMs: 0 };
  };
  const device = { ui: Promise.resolve({ quietMs: 0, source: () => ({ next }) }) };
  const watch = new ScreenWatch({ device, config: { idle: IDLE }, signal: new AbortController().signal });
  return { watch, elapsed: ({ readUntil }) => Math.round(readUntil - begun) };
}

test("a backend's own source settles a screen by vouching that it has not changed", async () => {
  const [loading, loaded] = [on("Home", page("Loading")), on("Home", page("Loaded"))];
  const { watch, elapsed } = watchOf((ms) => (ms < 300 ? loading : loaded));
  const { sample, settled } = await settle(watch);
  expect([settled, sample.screen]).toEqual([true, loaded.screen]);
  expect(elapsed(sample)).toBeWithin(600, 701);
});

test("the last Activity's window under the next one's name is no sample, for up to 2 s", async () => {
  const [home, cart] = [page("Home"), page("Cart", "Empty")];
  const drawsAt = async (time) => {
    const { watch, elapsed } = watchOf((ms) => (ms === 100 ? on("Home", home) : on("Cart", ms < time ? home : cart)));
    await watch.read();
    return elapsed(await watch.read());
  };
  expect(await drawsAt(900)).toBe(900);
  expect(await drawsAt(60_000)).toBeWithin(2200, 2301);
});
