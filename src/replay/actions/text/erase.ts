import { KEY_CODES } from "../../../journey/actions/press-key.ts";
import { maskedText } from "../../../screen/node.ts";
import type { UiNode } from "../../../screen/tree.ts";
import type { StepRun } from "../../step/step-run.ts";
import { type Field, type ReadBack, readBack, setText } from "./field.ts";
import { aroundCursor } from "./field-text.ts";

/** Nobody deletes a longer text key by key. Setting it is the one change that selecting it all and deleting it would be. */
const MAX_BY_KEYS = 200;

/** Empties a field and reads it back. Separators that the field puts in by itself may stay. */
export async function erase(run: StepRun, field: Field): Promise<ReadBack> {
  const { seen, node } = field;
  const isSet = (node.text ?? "").length > MAX_BY_KEYS && (await setText(run, field, ""));
  if (!isSet) await run.act(seen, (input) => input.keys(erasingKeys(node)));
  const mayBeHint = await hintTest(run, node);
  // A password may be masked with any character, such as an asterisk.
  const isEmpty = ({ text = "", password }: UiNode): boolean => (password ? !text : !/[\p{L}\p{N}•]/u.test(text));
  return readBack(run, field, (shown) => isEmpty(shown) || mayBeHint(shown));
}

/** No Backspace too many, where the cursor is known: in the empty box of a code, that one deletes the box before. */
function erasingKeys(field: UiNode): number[] {
  const { text = "", selection } = field;
  // Where the cursor is unknown, the whole text may lie on either side of it.
  const [head, tail] = selection ? aroundCursor(field) : [text, text];
  const selected = selection && selection.start !== selection.end ? [KEY_CODES.delete] : [];
  return [...selected, ...Array.from(tail, () => KEY_CODES.delete), ...Array.from(head, () => KEY_CODES.backspace)];
}

/**
 * An old dump shows an empty field's hint as its text. So after the text of `before` was deleted, a text may be a hint
 * if it is no part of the old one, or if it is all of that and this run did not type it.
 */
export async function hintTest(run: StepRun, before: UiNode): Promise<(shown: UiNode) => boolean> {
  const { tellsHints } = await run.app.device.ui;
  const old = maskedText(before) ?? "";
  const wasTyped = run.handover.typedTexts.has(old);
  return (shown) => {
    const { text = "", hint } = shown;
    const isOld = text === old || text === before.text;
    return (
      !tellsHints && hint === undefined && (isOld ? !wasTyped : !old.includes(text) && !before.text?.includes(text))
    );
  };
}
