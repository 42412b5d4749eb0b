import type { Point, Rect } from "./tree.ts";

export const EMPTY_RECT: Rect = Object.freeze({ left: 0, top: 0, right: 0, bottom: 0 });

export const widthOf = (rect: Rect): number => rect.right - rect.left;
export const heightOf = (rect: Rect): number => rect.bottom - rect.top;
export const isEmpty = (rect: Rect): boolean => rect.right <= rect.left || rect.bottom <= rect.top;
export const areaOf = (rect: Rect): number => (isEmpty(rect) ? 0 : widthOf(rect) * heightOf(rect));

/** All of a display or an image. */
export function wholeOf({ width, height }: { width: number; height: number }): Rect {
  return { left: 0, top: 0, right: width, bottom: height };
}

export function centerOf(rect: Rect): Point {
  return { x: Math.floor((rect.left + rect.right) / 2), y: Math.floor((rect.top + rect.bottom) / 2) };
}

export function holds(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.left && x < rect.right && y >= rect.top && y < rect.bottom;
}

export function overlap(a: Rect, b: Rect): boolean {
  return Math.max(a.left, b.left) < Math.min(a.right, b.right) && Math.max(a.top, b.top) < Math.min(a.bottom, b.bottom);
}

export function intersect(a: Rect, b: Rect): Rect {
  if (!overlap(a, b)) return EMPTY_RECT;
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Keeping only the largest pieces keeps the work linear in the number of covers. */
const MAX_PIECES = 32;

/** Rectangles of `rect` that no cover touches, largest first. They may overlap each other. */
export function uncovered(rect: Rect, covers: readonly Rect[]): Rect[] {
  let pieces = isEmpty(rect) ? [] : [rect];
  for (const cover of covers) {
    if (!pieces.some((piece) => overlap(piece, cover))) continue;
    const all = pieces.flatMap((piece) => around(piece, cover)).sort((a, b) => areaOf(b) - areaOf(a));
    pieces = [];
    for (const piece of all) {
      if (pieces.length < MAX_PIECES && !pieces.some((larger) => encloses(larger, piece))) pieces.push(piece);
    }
  }
  return pieces;
}

export function encloses(outer: Rect, inner: Rect): boolean {
  return (
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
  );
}

function around(rect: Rect, cover: Rect): Rect[] {
  if (!overlap(rect, cover)) return [rect];
  return [
    { ...rect, bottom: cover.top },
    { ...rect, top: cover.bottom },
    { ...rect, right: cover.left },
    { ...rect, left: cover.right },
  ].filter((piece) => !isEmpty(piece));
}

/** As Android writes it: `[left,top][right,bottom]`. */
export function formatRect({ left, top, right, bottom }: Rect): string {
  return `[${left},${top}][${right},${bottom}]`;
}

/** How much of `rect` lies in `area`, from 0 to 1. */
export function shareIn(rect: Rect, area: Rect): number {
  return areaOf(intersect(rect, area)) / (areaOf(rect) || 1);
}

/** The smallest rectangle that encloses them all. */
export function boxAround(rects: readonly Rect[]): Rect {
  const box = { ...(rects[0] ?? EMPTY_RECT) };
  for (const { left, top, right, bottom } of rects) {
    box.left = Math.min(box.left, left);
    box.top = Math.min(box.top, top);
    box.right = Math.max(box.right, right);
    box.bottom = Math.max(box.bottom, bottom);
  }
  return box;
}

/** Whether the two differ by no more than a border. */
export function isSameBox(a: Rect, b: Rect): boolean {
  return Math.min(shareIn(a, b), shareIn(b, a)) >= 0.9;
}
