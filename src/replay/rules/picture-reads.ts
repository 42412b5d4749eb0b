/** What the reads around a small picture say about it. */

import type { SmallPicture } from "../../device/backends/backend.ts";
import { DISPLAY_FRAME_MS, type Toast } from "../../device/screen/sample.ts";
import { memo } from "../../screen/memo.ts";
import { wholeOf } from "../../screen/rect.ts";
import type { Rect, UiTree } from "../../screen/tree.ts";
import { type Area, mergeMaps, type WordMap, wordMapOf } from "../../secrets/picture.ts";

/** The pixels on the display may be this much older than the tree. */
export const DRAWING_LAG_MS = 6 * DISPLAY_FRAME_MS;
/** Between two reads that are further apart than this, a screen may have come and gone. */
const LONGEST_GAP_MS = 1_500;
/** Android shows a long toast for 3.5 s, and then fades it out. */
const TOAST_MS = 4_500;

export interface Read {
  tree: UiTree;
  from: number;
  until: number;
  /** When the last action before it returned. */
  actedAt: number;
  /** Under a dialog as large as the display: the part that the tree shows. */
  readPart?: Rect;
  /** All that had been heard by then. */
  toasts?: readonly Toast[];
}

type Times = Pick<SmallPicture, "from" | "until" | "inTransition">;

const wholeMapOf = memo((tree: UiTree): WordMap => wordMapOf(tree));

/** From the last read that had ended before the picture's pixels were drawn, to the first that began after it was taken. */
export function readsAround(reads: readonly Read[], { from, until }: Times): readonly Read[] {
  const first = reads.findLastIndex((read) => read.until <= from - DRAWING_LAG_MS);
  const last = reads.findIndex((read) => read.from >= until);
  return reads.slice(Math.max(0, first), last < 0 ? undefined : last + 1);
}

/** It was asked for at `wanted`, but by the time that it was taken a later action had changed the screen. */
export function cameLate(reads: readonly Read[], wanted: Read, { from }: Times): boolean {
  const shown = reads.findLast((read) => read.until <= from);
  return !!shown && shown.actedAt > wanted.actedAt && shown.tree !== wanted.tree;
}

/** Where words may be in the picture. `typed` was going into one of its fields meanwhile, which no read need show. */
export function wordsIn(around: readonly Read[], picture: Times, typed: readonly string[]): WordMap {
  const maps = around.map(({ tree, readPart }) => (readPart ? wordMapOf(tree, readPart) : wholeMapOf(tree)));
  const { displayWidth, areas } = mergeMaps([...new Set(maps)]);
  const fields = typed.length > 0 ? areas.filter(({ kind }) => kind === "field") : [];
  const last = around.at(-1);
  const isBlind =
    picture.inTransition ||
    (last?.from ?? 0) < picture.until ||
    around.some((read, at) => read.from - (around[at - 1] ?? read).until > LONGEST_GAP_MS);
  const bounds = wholeOf(last?.tree.display ?? { width: 0, height: 0 });
  const unplaced: Area[] = isBlind ? [{ bounds, kind: "unread", words: [], moved: true }] : [];
  // A toast is in no tree, so nothing says where it is.
  const toasts = (last?.toasts ?? []).filter(({ at }) => at > picture.from - TOAST_MS).map(({ text }) => text);
  if (toasts.length > 0) unplaced.push({ bounds, kind: "text", words: toasts, moved: true });
  return { displayWidth, areas: [...areas, ...fields.map((field) => ({ ...field, words: [...typed] })), ...unplaced] };
}
