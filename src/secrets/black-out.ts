import { Buffer } from "node:buffer";
import process from "node:process";
import { Failure } from "../platform/failure.ts";
import type { Rect } from "../screen/tree.ts";

/** Loaded at its first use, since most runs paint nothing. */
const zlib = (): typeof import("node:zlib") => process.getBuiltinModule("node:zlib");

const SIGNATURE_BYTES = 8;
/** The bytes of a pixel, by PNG colour type: screencap writes RGB or RGBA. */
const PIXEL_BYTES: Record<number, number> = { 2: 3, 6: 4 };

/**
 * Paints `areas`, given in the pixels of a display `displayWidth` wide, black. It works on the scanlines themselves,
 * because a PNG library written in JavaScript takes over half a second for one screen.
 */
export function blackOut(png: Uint8Array, areas: readonly Rect[], displayWidth: number): Uint8Array {
  if (areas.length === 0) return png;
  const file = Buffer.from(png.buffer, png.byteOffset, png.length);
  const chunks = chunksOf(file);
  const header = chunks[0]?.data;
  const pixel = header?.[8] === 8 && header[12] === 0 && PIXEL_BYTES[header[9] as number];
  if (!header || !pixel) throw new Failure("COLLECTION_FAILED", "The screenshot's format cannot be masked.");
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  const stride = 1 + width * pixel;
  const lines = zlib().inflateSync(Buffer.concat(chunks.filter(({ type }) => type === "IDAT").map(({ data }) => data)));
  for (let y = 0; y < height; y++) unfilter(lines, y * stride, stride, pixel);

  const scale = width / displayWidth;
  const black = Buffer.of(0, 0, 0, 255).subarray(0, pixel);
  for (const area of areas) {
    const [left, right] = [Math.max(0, Math.floor(area.left * scale)), Math.min(width, Math.ceil(area.right * scale))];
    for (
      let y = Math.max(0, Math.floor(area.top * scale));
      left < right && y < Math.min(height, area.bottom * scale);
      y++
    ) {
      lines.fill(black, y * stride + 1 + left * pixel, y * stride + 1 + right * pixel);
    }
  }
  const first = chunks.findIndex(({ type }) => type === "IDAT");
  const kept = chunks.filter(({ type }) => type !== "IDAT");
  kept.splice(first, 0, { type: "IDAT", data: zlib().deflateSync(lines, { level: 1 }) });
  return Buffer.concat([file.subarray(0, SIGNATURE_BYTES), ...kept.map(bytesOf)]);
}

interface Chunk {
  type: string;
  data: Buffer;
}

function chunksOf(file: Buffer): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = SIGNATURE_BYTES; at + 12 <= file.length; at += 12 + file.readUInt32BE(at)) {
    const data = file.subarray(at + 8, at + 8 + file.readUInt32BE(at));
    chunks.push({ type: file.toString("latin1", at + 4, at + 8), data });
  }
  return chunks;
}

function bytesOf({ type, data }: Chunk): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type, "latin1"), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(zlib().crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Turns the scanline at `start` into plain pixels, in place. The one above it must be plain already. */
function unfilter(lines: Buffer, start: number, stride: number, pixel: number): void {
  const filter = lines[start] as number;
  if (filter === 0) return;
  lines[start] = 0;
  for (let at = start + 1; at < start + stride; at++) {
    const hasLeft = at - pixel > start;
    const left = hasLeft ? (lines[at - pixel] as number) : 0;
    const up = start > 0 ? (lines[at - stride] as number) : 0;
    let predicted = filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
    if (filter === 4) predicted = paeth(left, up, hasLeft && start > 0 ? (lines[at - stride - pixel] as number) : 0);
    lines[at] = (lines[at] as number) + predicted;
  }
}

function paeth(left: number, up: number, corner: number): number {
  const fromLeft = Math.abs(up - corner);
  const fromUp = Math.abs(left - corner);
  const fromCorner = Math.abs(left + up - 2 * corner);
  if (fromLeft <= fromUp && fromLeft <= fromCorner) return left;
  return fromUp <= fromCorner ? up : corner;
}
