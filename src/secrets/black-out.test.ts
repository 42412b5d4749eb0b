import { expect, test } from "bun:test";
import { crc32, deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { decode } from "fast-png";
import { blackOut } from "./black-out.ts";

const [WIDTH, HEIGHT] = [6, 5];

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

function pngOf(lines, colourType, depth = 8) {
  const data = deflateSync(Buffer.from(lines.flat()));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.of(0, 0, 0, WIDTH, 0, 0, 0, HEIGHT, depth, colourType, 0, 0, 0)),
    chunk("IDAT", data.subarray(0, 9)),
    chunk("IDAT", data.subarray(9)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

test.each([
  [2, 3],
  [6, 4],
])("colour type %d: the area is black and the rest unchanged, under every filter", (colourType, channels) => {
  const line = fc.tuple(fc.nat(4), ...Array(WIDTH * channels).fill(fc.nat(255)));
  const property = fc.property(fc.tuple(...Array(HEIGHT).fill(line)), (lines) => {
    const png = pngOf(lines, colourType);
    const expected = decode(png).data.map((value, at) => {
      const [x, y] = [Math.floor(at / channels) % WIDTH, Math.floor(at / channels / WIDTH)];
      if (x < 2 || y < 1 || y > 2) return value;
      return at % channels === 3 ? 255 : 0;
    });
    const masked = blackOut(png, [{ left: 4, top: 2, right: 99, bottom: 6 }], 2 * WIDTH);
    expect(decode(masked, { checkCrc: true }).data).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test("a format that screencap does not write is refused, not passed on unmasked", () => {
  const area = { left: 0, top: 0, right: 1, bottom: 1 };
  expect(() => blackOut(pngOf([[0]], 6, 16), [area], WIDTH)).toThrow("cannot be masked");
});
