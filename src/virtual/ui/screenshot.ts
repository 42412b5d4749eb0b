import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { encode } from "jpeg-js";
import type { Frame } from "./display.ts";
import { glyph } from "./font.ts";
import { type Box, flatten, intersect, type Placed, textOf } from "./view.ts";
import { cached } from "./xml.ts";

const SCALE = 5;
const JPEG_QUALITY = 70;
export const CHARACTER_WIDTH = 6 * SCALE;
export const TEXT_PADDING = 24;
const COLOURS = {
  paper: 0xfafafa,
  ink: 0x1c1b1f,
  faint: 0x8a8790,
  accent: 0x3f51b5,
  bar: 0xe3e1ea,
  line: 0xd0cdd7,
  black: 0,
};

type Size = Pick<Frame, "width" | "height">;

interface Stroke {
  box: Box;
  colour: number;
  text?: { value: string; left: number; top: number };
}

/** Devices in one process mostly show the same few screens. */
const recent = new Map<string, Buffer>();
const RECENT_LIMIT = 256;

/** A picture of the frame, which may be scaled down to `size`. */
export function screenshot(frame: Frame, size: Size = frame, format: "png" | "jpeg" = "png"): Buffer {
  return cached(frame, `${format} ${size.width}`, () => {
    const strokes = strokesOf(frame);
    const key = JSON.stringify([format, size.width, strokes]);
    const image = recent.get(key) ?? (format === "png" ? pngOf : jpegOf)(strokes, size, size.width / frame.width);
    recent.set(key, image);
    if (recent.size > RECENT_LIMIT) recent.delete(recent.keys().next().value as string);
    return image;
  });
}

function strokesOf(frame: Frame): Stroke[] {
  const strokes: Stroke[] = [
    { box: { left: 0, top: 0, right: frame.width, bottom: frame.height }, colour: COLOURS.black },
  ];
  for (const { root, kind } of frame.windows.toReversed()) {
    if (root.shown) strokes.push({ box: root.shown, colour: kind === "app" ? COLOURS.paper : COLOURS.bar });
    for (const node of flatten(root)) if (node.shown) strokes.push(...draw(node, node.shown));
  }
  return strokes;
}

function draw({ view, box }: Placed, shown: Box): Stroke[] {
  const strokes: Stroke[] = [];
  const fill = (area: Box, colour: number): void => {
    const clipped = intersect(area, shown);
    if (clipped) strokes.push({ box: clipped, colour });
  };
  const isButton = view.className.endsWith("Button") && textOf(view) !== undefined;
  if (view.colour !== undefined) fill(box, view.colour);
  else if (view.opaque) fill(box, COLOURS.bar);
  else if (isButton) fill(box, view.disabled ? COLOURS.faint : COLOURS.accent);
  else if (view.float && view.children && view.onClick) fill(box, COLOURS.line);
  else if (view.field || view.onClick)
    fill({ ...box, top: box.bottom - 4 }, view.field || view.selected ? COLOURS.accent : COLOURS.line);
  else if (view.className.endsWith("ImageView")) fill(box, COLOURS.line);
  const mark = view.checked === undefined ? "" : view.checked ? "[x] " : "[ ] ";
  const value = mark + (textOf(view) ?? view.description ?? "");
  const width = [...value].length * CHARACTER_WIDTH;
  const spare = box.right - box.left - width;
  if (value && (textOf(view) !== undefined || spare >= 0)) {
    const left = box.left + (isButton || textOf(view) === undefined ? Math.max(0, spare >> 1) : TEXT_PADDING);
    const colour = isButton ? COLOURS.paper : view.field?.value === "" ? COLOURS.faint : COLOURS.ink;
    strokes.push({ box: shown, colour, text: { value, left, top: (box.top + box.bottom - 7 * SCALE) >> 1 } });
  }
  return strokes;
}

/** Rows of RGBA, each after `lead` bytes of zero. */
function paint(strokes: Stroke[], { width, height }: Size, scale: number, lead: number): Buffer {
  const stride = lead + width * 4;
  const rows = Buffer.alloc(stride * height);
  const fill = (box: Box | undefined, colour: number): void => {
    if (!box) return;
    const pixel = Buffer.from([colour >> 16, (colour >> 8) & 255, colour & 255, 255]);
    const scaled = (edge: number): number => Math.round(edge * scale);
    for (let y = scaled(box.top); y < Math.min(height, scaled(box.bottom)); y++)
      rows.fill(pixel, y * stride + lead + scaled(box.left) * 4, y * stride + lead + scaled(box.right) * 4);
  };
  for (const { box, colour, text } of strokes) {
    if (!text) fill(box, colour);
    else for (const dot of dotsOf(text, box.right)) fill(intersect(dot, box), colour);
  }
  return rows;
}

function jpegOf(strokes: Stroke[], size: Size, scale: number): Buffer {
  return encode({ width: size.width, height: size.height, data: paint(strokes, size, scale, 0) }, JPEG_QUALITY).data;
}

function pngOf(strokes: Stroke[], { width, height }: Size, scale: number): Buffer {
  // Each row is a filter byte and then RGBA, as `screencap` writes it.
  const rows = paint(strokes, { width, height }, scale, 1);
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
  return Buffer.concat([
    signature,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows, { level: 2 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function* dotsOf(text: NonNullable<Stroke["text"]>, limit: number): Generator<Box> {
  let start = text.left;
  for (const character of text.value) {
    if (start >= limit) return;
    for (const [column, bits] of glyph(character).entries()) {
      for (let line = 0; line < 7; line++) {
        const [left, top] = [start + column * SCALE, text.top + line * SCALE];
        if ((bits >> line) & 1) yield { left, top, right: left + SCALE, bottom: top + SCALE };
      }
    }
    start += CHARACTER_WIDTH;
  }
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length, 0);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}
