import { afterEach, beforeEach, expect, spyOn, test } from "bun:test";
import { Watch } from "./watch.ts";

/** The device's uptime is this much more than our clock. */
const AHEAD = 50_000;

let time;
let clock;
beforeEach(() => {
  time = 1_000;
  clock = spyOn(performance, "now").mockImplementation(() => time);
});
afterEach(() => clock.mockRestore());

/** A watch that has had its first look. `arrive` gives it a look of 10 ms that ended at `until` on our clock. */
async function watching() {
  const told = [];
  const conversation = { alive: true, ended: new Promise(() => {}), tell: (op) => told.push(op) };
  const watch = new Watch(conversation);
  const arrive = (until, after, more = { event: "same" }) =>
    conversation.onLook({ from: AHEAD + until - 10, until: AHEAD + until, after, ...more });
  const next = (after = 0) => watch.next("app", after, 60_000);
  const first = next();
  time = 1_020;
  arrive(1_020, 1, { event: "look", tree: 1, xml: "<a/>" });
  await first;
  return { watch, told, arrive, next };
}

test("a look that was held up on its way keeps its age", async () => {
  const { arrive, next } = await watching();
  time = 1_900;
  arrive(1_040, 1);
  const { readFrom, readUntil, xml } = await next();
  expect([Math.round(readFrom), Math.round(readUntil), xml]).toEqual([1_030, 1_040, "<a/>"]);
});

test("after something else was done to the device, only a look that follows a mark counts", async () => {
  const { told, arrive, next } = await watching();
  time = 1_100;
  const look = next(1_090);
  arrive(1_100, 1);
  await Bun.sleep(1);
  time = 1_200;
  arrive(1_200, 2);
  expect([told, (await look).after]).toEqual([["watch", "mark"], 2]);
});

test("after the driver's own input no mark is needed, and a look from before the input does not count", async () => {
  const { watch, told, arrive, next } = await watching();
  time = 1_100;
  arrive(1_090, 1);
  watch.inputDone(7);
  const look = next(time);
  await Bun.sleep(1);
  time = 1_120;
  arrive(1_120, 7);
  expect([told, (await look).after]).toEqual([["watch"], 7]);

  time = 1_130;
  const later = next(time);
  arrive(1_140, 8);
  await later;
  expect(told).toEqual(["watch", "mark"]);
});

test("after a pause, the last look of the watch that ran out is not handed on", async () => {
  const { told, arrive, next } = await watching();
  arrive(1_020, 1);
  time = 9_000;
  const look = next();
  await Bun.sleep(1);
  arrive(9_000, told.length, { event: "look", tree: 2, xml: "<b/>" });
  expect((await look).xml).toBe("<b/>");
});

test("a look that began under the finger counts from the lift, and still tells when it really ended", async () => {
  const { watch, arrive, next } = await watching();
  time = 1_100;
  watch.inputDone(7);
  const look = next(1_100);
  await Bun.sleep(1);
  time = 1_104;
  arrive(1_104, 7);
  const { readFrom, readUntil, endedAt } = await look;
  expect([readFrom, readUntil, endedAt].map(Math.round)).toEqual([1_100, 1_110, 1_104]);
});
