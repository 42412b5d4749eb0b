import { Buffer } from "node:buffer";
import { PNG } from "pngjs";
import { Failure } from "../platform/failure.ts";
import { heightOf, intersect, wholeOf, widthOf } from "../screen/rect.ts";
import type { Rect } from "../screen/tree.ts";

/** Above an 8K display. A small file can claim any size, and the decoder would believe it. */
const MAX_PIXELS = 40_000_000;
const HEADER_BYTES = 24;
const FILTER_UP = 2;

/** Four bytes a pixel: red, green, blue and alpha. A pixel with no alpha is left out of every comparison. */
export interface Pixels {
  width: number;
  height: number;
  data: Buffer;
}

export const LEFT_OUT = Buffer.of(0, 0, 0, 0);
export const BLACK = Buffer.of(0, 0, 0, 255);

/** `source` names the image in an error. */
export function decodePng(bytes: Uint8Array, source: string): Pixels {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const hasHeader = file.length >= HEADER_BYTES && file.toString("latin1", 12, 16) === "IHDR";
  try {
    if (!hasHeader) throw new Error("it does not begin as one does");
    if (file.readUInt32BE(16) * file.readUInt32BE(20) > MAX_PIXELS) throw new Error(`it has over ${MAX_PIXELS} pixels`);
    return PNG.sync.read(file);
  } catch (error) {
    throw new Failure("CONFIG_INVALID", `${source} cannot be read as a PNG: ${(error as Error).message}.`, {
      hint: "Restore the file, or run `git lfs pull` if Git LFS keeps it. Or delete it, and approve a new one.",
    });
  }
}

export function encodePng({ width, height, data }: Pixels): Uint8Array {
  // The library's defaults try every filter on every line, which takes ten times as long.
  return PNG.sync.write({ width, height, data } as PNG, { filterType: FILTER_UP, deflateLevel: 6, deflateStrategy: 0 });
}

/** Paints in place. */
export function paint(image: Pixels, areas: readonly Rect[], colour: Buffer): void {
  for (const { left, top, right, bottom } of areas.map((area) => intersect(area, wholeOf(image)))) {
    for (let y = top; y < bottom; y++)
      image.data.fill(colour, (y * image.width + left) * 4, (y * image.width + right) * 4);
  }
}

export function crop(image: Pixels, wanted: Rect): Pixels {
  const area = intersect(wanted, wholeOf(image));
  const [width, height] = [widthOf(area), heightOf(area)];
  const data = Buffer.alloc(width * height * 4);
  for (let y = 0; y < height; y++) {
    const start = ((area.top + y) * image.width + area.left) * 4;
    image.data.copy(data, y * width * 4, start, start + width * 4);
  }
  return { width, height, data };
}

/** Whether every pixel is black or left out. */
export function isBlank({ data }: Pixels): boolean {
  for (let at = 0; at < data.length; at += 4) if (data[at] || data[at + 1] || data[at + 2]) return false;
  return true;
}
