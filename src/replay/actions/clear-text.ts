import { KEY_CODES } from "../../journey/actions/press-key.ts";
import { Failure } from "../../platform/failure.ts";
import { count, quote, shorten } from "../../platform/text.ts";
import type { StepRun } from "../step/step-run.ts";
import type { Runner } from "./runner.ts";
import { erase, hintTest } from "./text/erase.ts";
import { type Field, focusField, type ReadBack, readBack, readyField } from "./text/field.ts";
import { aroundCursor } from "./text/field-text.ts";

export const clearText: Runner<"clearText"> = async (run) => {
  const { locator, count: wanted } = run.step;
  const field = await focusField(run, await readyField(run, locator), wanted !== undefined);
  const old = field.node.text;
  if (!old) return;
  const { node, accepted } = wanted === undefined ? await deleteAll(run, field) : await deleteSome(run, field, wanted);
  if (node && !accepted) {
    const text = node.text ?? "";
    const left = node.password ? count(text.length, "character") : quote(shorten(text, 200));
    throw new Failure("ACTION_FAILED", `The field still shows ${left} after it was cleared.`);
  }
  if (node?.text === old) run.note("The field's text did not change. This backend cannot tell whether it is a hint.");
};

/** A field whose text the app writes back, as React Native does, can undo some keys of a burst. The rest is deleted again. */
async function deleteAll(run: StepRun, field: Field): Promise<ReadBack> {
  const back = await erase(run, field);
  const { seen, node, accepted } = back;
  const shrank = node?.focused && (node.text ?? "").length < (field.node.text ?? "").length;
  return shrank && !accepted ? erase(run, { seen, node }) : back;
}

async function deleteSome(run: StepRun, field: Field, wanted: number): Promise<ReadBack> {
  const old = field.node.text ?? "";
  const [head, tail] = aroundCursor(field.node);
  const presses = Array(Math.min(wanted, head.length + 1)).fill(KEY_CODES.backspace);
  await run.act(field.seen, (input) => input.keys(presses));
  const mayBeHint = await hintTest(run, field.node);
  const { tellsHints } = await run.app.device.ui;
  const shortest = Math.max(0, old.length - wanted, tail.length);
  // A dump does not show the cursor, so fewer characters than were asked for may have stood before it.
  return readBack(run, field, (shown) => {
    const { text = "" } = shown;
    return text.length <= shortest || (!tellsHints && text !== old) || mayBeHint(shown);
  });
}
