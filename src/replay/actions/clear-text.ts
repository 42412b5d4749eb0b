import { pressKeys } from "../../device/backends/shell-input.ts";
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
  const field = await focusField(run, await readyField(run, locator));
  const old = field.node.text;
  if (!old) return;
  const { node, accepted } =
    wanted === undefined ? await erase(run, field, "anyWay") : await deleteSome(run, field, wanted);
  if (node && !accepted) {
    const text = node.text ?? "";
    const left = node.password ? count(text.length, "character") : quote(shorten(text, 200));
    throw new Failure("ACTION_FAILED", `The field still shows ${left} after it was cleared.`);
  }
  if (node?.text === old) run.note("The field's text did not change. This backend cannot tell whether it is a hint.");
};

async function deleteSome(run: StepRun, field: Field, wanted: number): Promise<ReadBack> {
  const old = field.node.text ?? "";
  const [head, tail] = aroundCursor(field.node);
  const presses = Array(Math.min(wanted, head.length + 1)).fill(KEY_CODES.backspace);
  await run.act(field.seen, () => pressKeys(run.app.device.shell, presses));
  const mayBeHint = await hintTest(run, old);
  const { tellsHints } = await run.app.device.ui;
  const shortest = Math.max(0, old.length - wanted, tail.length);
  // A dump does not show the cursor, so fewer characters than were asked for may have stood before it.
  return readBack(run, field, (shown) => {
    const { text = "" } = shown;
    return text.length <= shortest || (!tellsHints && text !== old) || mayBeHint(shown);
  });
}
