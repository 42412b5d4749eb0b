import { Buffer } from "node:buffer";
import pixelmatch from "pixelmatch";
import { intersect, wholeOf, widthOf } from "../screen/rect.ts";
import type { Rect } from "../screen/tree.ts";
import { LEFT_OUT, type Pixels, paint } from "./pixels.ts";

/**
 * How far two colours may be apart and still count as one, where 1 is black against white. Graphics drivers round
 * differently by a step or two. The library's default of 0.1 would take a clearly wrong shade for the right one.
 */
const SAME_COLOUR = 0.015;

/** Where a text cursor may blink. No tree says where in its field it is. */
export interface Cursor {
  field: Rect;
  /** In pixels. */
  maxWidth: number;
}

export interface Difference {
  /** Of the pixels that both images show, from 0 to 1. */
  share: number;
  /** The pixels that differ, in red, on a clear ground. Undefined if the images are not of one size. */
  marks?: Pixels;
}

export function compare(expected: Pixels, actual: Pixels, cursor?: Cursor): Difference {
  const { width, height } = actual;
  if (expected.width !== width || expected.height !== height) return { share: 1 };
  const ignoreMask = new Uint8Array(width * height);
  let compared = 0;
  for (let at = 0; at < ignoreMask.length; at++) {
    if (expected.data[at * 4 + 3] && actual.data[at * 4 + 3]) compared++;
    else ignoreMask[at] = 1;
  }
  const marks = { width, height, data: Buffer.alloc(width * height * 4) };
  const options = { threshold: SAME_COLOUR, ignoreMask, diffMask: true };
  let differing = pixelmatch(expected.data, actual.data, marks.data, width, height, options);
  if (differing > 0 && cursor) differing -= eraseCursor(marks, cursor);
  return { share: compared > 0 ? differing / compared : 1, marks };
}

/** If all that differs in the field is one thin upright stroke, takes it out of `marks`. Gives how many pixels that was. */
function eraseCursor(marks: Pixels, { field, maxWidth }: Cursor): number {
  const area = intersect(field, wholeOf(marks));
  const stroke = { ...area, left: area.right, right: area.left };
  let found = 0;
  for (let y = area.top; y < area.bottom; y++) {
    for (let x = area.left; x < area.right; x++) {
      if (!marks.data[(y * marks.width + x) * 4 + 3]) continue;
      found++;
      stroke.left = Math.min(stroke.left, x);
      stroke.right = Math.max(stroke.right, x + 1);
    }
  }
  if (widthOf(stroke) > maxWidth) return 0;
  paint(marks, [stroke], LEFT_OUT);
  return found;
}
