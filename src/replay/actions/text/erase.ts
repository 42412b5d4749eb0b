import { pressKeys } from "../../../device/backends/shell-input.ts";
import { KEY_CODES } from "../../../journey/actions/press-key.ts";
import type { UiNode } from "../../../screen/tree.ts";
import type { StepRun } from "../../step/step-run.ts";
import { type Field, type ReadBack, readBack } from "./field.ts";
import { aroundCursor } from "./field-text.ts";

/** Empties a field and reads it back. Separators that the field puts in by itself may stay. */
export async function erase(run: StepRun, field: Field, how: "anyWay" | "byKeys"): Promise<ReadBack> {
  const { seen, node, point } = field;
  const { shell, ui } = run.app.device;
  const { replaceText } = (await ui).input;
  const old = node.text ?? "";
  let replaced = false;
  if (how === "anyWay" && replaceText && point) {
    replaced = await run.act(seen, () => replaceText("", point));
  }
  if (!replaced) {
    // Where the cursor is unknown, the whole text may lie on either side of it.
    const [head, tail] = node.selection ? aroundCursor(node) : [old, old];
    const keys = [...Array(head.length + 1).fill(KEY_CODES.backspace), ...Array(tail.length).fill(KEY_CODES.delete)];
    await run.act(seen, () => pressKeys(shell, keys));
  }
  const mayBeHint = await hintTest(run, old);
  return readBack(run, field, (shown) => !/[\p{L}\p{N}•]/u.test(shown.text ?? "") || mayBeHint(shown));
}

/**
 * An old dump shows an empty field's hint as its text. So after `old` was deleted, the text may be a hint if it is no
 * part of `old`, or if it is all of `old` and this run did not type that.
 */
export async function hintTest(run: StepRun, old: string): Promise<(shown: UiNode) => boolean> {
  const { tellsHints } = await run.app.device.ui;
  return ({ text = "", hint }) =>
    !tellsHints && hint === undefined && (text === old ? !run.handover.typedTexts.has(old) : !old.includes(text));
}
