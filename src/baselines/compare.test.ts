import { expect, test } from "bun:test";
import { Buffer } from "node:buffer";
import { wholeOf } from "../screen/rect.ts";
import { compare } from "./compare.ts";
import { crop, decodePng, encodePng, LEFT_OUT, paint } from "./pixels.ts";

const rect = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });
const rgb = (value) => Buffer.of(value >> 16, (value >> 8) & 255, value & 255, 255);

function image(...layers) {
  const pixels = { width: 100, height: 100, data: Buffer.alloc(100 * 100 * 4) };
  paint(pixels, [wholeOf(pixels)], rgb(0xfafafa));
  for (const [area, colour] of layers) paint(pixels, [area], colour);
  return pixels;
}

const BUTTON = rect(10, 10, 50, 20);

test.each([
  ["a graphics driver's rounding", 0x3f51b5, 0x4050b7, 0],
  ["a neighbouring shade of the same palette", 0x3f51b5, 0x3949ab, 0.1],
  ["light grey for white", 0xffffff, 0xf0f0f0, 0.1],
  ["green for red of the same lightness", 0xd32f2f, 0x388e3c, 0.1],
])("%s", (_, was, now, share) => {
  expect(compare(image([BUTTON, rgb(was)]), image([BUTTON, rgb(now)])).share).toBe(share);
});

test("the share is of the pixels that both pictures show", () => {
  const expected = image([rect(0, 50, 100, 25), LEFT_OUT], [rect(0, 80, 10, 10), rgb(0)]);
  const actual = image([rect(0, 75, 100, 25), LEFT_OUT], [rect(0, 55, 10, 10), rgb(0)], [BUTTON, rgb(0)]);
  expect(compare(expected, actual).share).toBe(0.2);
});

test("pictures with nothing to compare, or of two sizes, differ wholly", () => {
  expect(compare(image([rect(0, 0, 100, 50), LEFT_OUT]), image([rect(0, 50, 100, 50), LEFT_OUT])).share).toBe(1);
  expect(compare(image(), crop(image(), BUTTON)).share).toBe(1);
});

test("a cursor is left out only in the focused field, and only if nothing else there differs", () => {
  const cursor = { field: BUTTON, maxWidth: 6 };
  const stroke = (left, top = 12) => [rect(left, top, 5, 16), rgb(0)];
  const shareWith = (...layers) => compare(image(), image(...layers), cursor).share;
  expect(shareWith(stroke(30))).toBe(0);
  expect(shareWith(stroke(30), stroke(30, 60))).toBe(0.008);
  expect(shareWith(stroke(30), stroke(20))).toBe(0.016);
});

test("a baseline keeps what is left out, and what is no PNG is refused by name", () => {
  const baseline = image([BUTTON, LEFT_OUT]);
  const png = Buffer.from(encodePng(baseline));
  expect(decodePng(png, "a.png").data).toEqual(baseline.data);
  expect(() => decodePng(png.subarray(0, 60), "a.png")).toThrow("a.png cannot be read as a PNG");
  expect(() => decodePng(Buffer.from("version https://git-lfs.github.com/spec/v1\n"), "a.png")).toThrow(
    "does not begin",
  );
  png.writeUInt32BE(1_000_000, 16);
  expect(() => decodePng(png, "a.png")).toThrow("over 40000000 pixels");
});
