import { afterEach, expect, spyOn, test } from "bun:test";
import { residentInput } from "./input.ts";

let clock;
afterEach(() => clock.mockRestore());

test.each([
  ["two taps of 200 ms each are paired", [200, 200], true],
  ["a slow first tap is doubted", [350, 20], false],
  ["a slow second tap is doubted", [20, 350], false],
])("%s", async (_, tapMs, paired) => {
  let time = 0;
  clock = spyOn(performance, "now").mockImplementation(() => time);
  const input = residentInput(async () => {
    time += tapMs.shift();
    return { ok: "true" };
  });
  expect(await input.doubleTap({ x: 1, y: 1 })).toBe(paired);
});
