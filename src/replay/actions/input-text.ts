import { isTypeable } from "../../device/backends/shell-input.ts";
import { Failure } from "../../platform/failure.ts";
import { count, quote, shorten } from "../../platform/text.ts";
import { maskedText } from "../../screen/node.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { StepRun } from "../step/step-run.ts";
import type { Runner } from "./runner.ts";
import { focusMovedTo, isSpreadOver, outranFocus } from "./text/boxes.ts";
import { cannotType, enter, typeKeys } from "./text/enter.ts";
import { erase } from "./text/erase.ts";
import { type Field, focusField, type ReadBack, readBack, readyField } from "./text/field.ts";
import { aroundCursor, tookText, valueAfter } from "./text/field-text.ts";

const MAX_RETYPES = 2;

/** Inserts text at the cursor and reads it back. A field that garbles it is emptied and gets it again, slowly. */
export const inputText: Runner<"inputText"> = async (run) => {
  const { text, locator } = run.step;
  const { secrets, device } = run.app;
  const { input, descriptor } = await device.ui;
  if (!isTypeable(text) && !input.replaceText) {
    const hint = "Use `--backend driver` or `--backend resident`, which set any Unicode text.";
    throw cannotType(`the ${descriptor.id} backend types only printable ASCII`, hint);
  }
  const target = await readyField(run, locator);
  if (target?.node.password) secrets.add(text);
  const field = await focusField(run, target);
  const { node } = field;
  if (node.password) secrets.add(text);
  const { mayOutrunFocus } = await enter(run, field, text);
  const secret = node.password || secrets.appearsIn(text);
  if (!node.password) run.report.description += ` ${quote(shorten(secrets.mask(text), 60))}`;
  const arrived = (shown: UiNode): boolean =>
    tookText(node, text, valueAfter(node, shown)) || (!shown.focused && isSpreadOver(shown, text));

  let back = await readBack(run, field, arrived);
  for (let retypes = 0; back.node && !back.accepted; retypes++) {
    // With one character lost, the field's text no longer matches the secret, but still gives nearly all of it away.
    if (secret && !node.password && back.node.text && back.node.text !== node.text) secrets.add(back.node.text);
    if (mayOutrunFocus && focusMovedTo(back.node)) throw outranFocus();
    const retyped = retypes < MAX_RETYPES && back.node.focused && (await retype(run, field, back, text));
    if (!retyped) throw garbled(text, back.node, secret);
    run.note("The field did not show the text as it was sent, so it was typed again, slowly.");
    back = await readBack(run, field, arrived);
  }
  if (!back.node) run.note("The field went away after typing, so its text could not be read back.");
  const typed = back.node && maskedText(back.node);
  if (typed) run.handOn({ typedTexts: new Set(run.handover.typedTexts).add(typed) });
  return { readBack: back.accepted };
};

/** Empties the field and types all that it should hold. False if its old text cannot be typed. */
async function retype(run: StepRun, original: Field, back: ReadBack, text: string): Promise<boolean> {
  const { tellsHints } = await run.app.device.ui;
  const whole = aroundCursor(original.node).join(text);
  const mayHaveBeenHint = !tellsHints && original.node.hint === undefined;
  const restorable = original.node.password ? whole === text : isTypeable(whole);
  if (!back.node || !isTypeable(text) || !(restorable || mayHaveBeenHint)) return false;
  const emptied = await erase(run, { seen: back.seen, node: back.node });
  if (!emptied.node?.focused || !emptied.accepted) return false;
  const wasHint = mayHaveBeenHint && emptied.node.text === original.node.text;
  if (!wasHint && !restorable) return false;
  await typeKeys(run, emptied, wasHint ? text : whole, true);
  return true;
}

function garbled(text: string, { text: shown = "" }: UiNode, secret: boolean): Failure {
  const [wanted, found] = [text, shown].map((value) =>
    secret ? count(value.length, "character") : quote(shorten(value, 200)),
  );
  return new Failure(
    "ACTION_FAILED",
    `Typed ${wanted}, but the field shows ${found}${secret ? ", not the same" : ""}.`,
    {
      hint: "The field loses, changes or refuses input. Check its filters, its length limit and its text watchers.",
    },
  );
}
