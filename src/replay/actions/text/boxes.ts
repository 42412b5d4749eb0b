// A row of narrow fields, such as a code's, where the app hands the focus on as each box is filled.

import { Failure } from "../../../platform/failure.ts";
import type { UiNode } from "../../../screen/tree.ts";
import { type Field, fieldsAround } from "./field.ts";

/** The box of a code, a date or a card number takes less of the display's width than this. */
const BOX_SHARE = 1 / 3;

/** A shorter row is more often a date, whose boxes take several characters. */
const LEAST_CODE_BOXES = 4;

export function isOneOfBoxes({ seen, node }: Field): boolean {
  const { left, right } = node.bounds;
  return right - left < seen.latest.screen.tree.display.width * BOX_SHARE && rowOf(node).length > 1;
}

/** Whether the row looks like a code's, and has a box left for each character of the text. */
export function hasBoxForEach(box: UiNode, text: string): boolean {
  const row = rowOf(box);
  return row.length >= LEAST_CODE_BOXES && text.length <= row.length - row.indexOf(box);
}

/** The field that has the focus now, if this box has lost it. */
export function focusMovedTo(box: UiNode): UiNode | undefined {
  return box.focused ? undefined : fieldsAround(box).find(({ focused }) => focused);
}

/** Whether a field and those after it hold the text. */
export function isSpreadOver(first: UiNode, text: string): boolean {
  const fields = fieldsAround(first);
  const boxes = fields.slice(fields.indexOf(first));
  const shown = boxes.map((box) => (box.password === first.password ? (box.text ?? "") : "")).join("");
  return first.password ? shown.length === text.length : shown.startsWith(text);
}

export function outranFocus(): Failure {
  const message =
    "The boxes do not show the text, but a key may have come before the app had moved the focus to its box. " +
    "So this is no verdict on the app.";
  return new Failure("INPUT_UNAVAILABLE", message, { hint: "Give each box an `inputText` step of its own." });
}

function rowOf(field: UiNode): UiNode[] {
  const { top, bottom } = field.bounds;
  return fieldsAround(field).filter(({ bounds }) => bounds.top < bottom && bounds.bottom > top);
}
