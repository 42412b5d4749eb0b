import { isTypeable, typeText } from "../../device/backends/shell-input.ts";
import { Failure } from "../../platform/failure.ts";
import { count, quote, shorten } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Target } from "../rules/ready.ts";
import type { StepRun } from "../step/step-run.ts";
import type { Runner } from "./runner.ts";
import { erase } from "./text/erase.ts";
import { type Field, fieldsOf, focusField, type ReadBack, readBack, readyField } from "./text/field.ts";
import { aroundCursor, tookText } from "./text/field-text.ts";

const MAX_RETYPES = 2;

/** Inserts text at the cursor and reads it back. A field that garbles it is emptied and gets it again, slowly. */
export const inputText: Runner<"inputText"> = async (run) => {
  const { text, locator } = run.step;
  const { secrets, device } = run.app;
  const { input, descriptor } = await device.ui;
  if (!isTypeable(text) && !input.replaceText) {
    const hint = "Use `--backend resident`, which sets any Unicode text.";
    throw cannotType(`the ${descriptor.id} backend types only printable ASCII`, hint);
  }
  const field = await enter(run, text, locator);
  const { node } = field;
  const secret = node.password || secrets.appearsIn(text);
  if (!node.password) run.report.description += ` ${quote(shorten(secrets.mask(text), 60))}`;
  const arrived = (shown: UiNode, screen: Screen): boolean =>
    tookText(node, text, shown.text ?? "") || (!shown.focused && spreadOver(screen, shown).startsWith(text));

  let back = await readBack(run, field, arrived);
  for (let retypes = 0; back.node && !back.accepted; retypes++) {
    // With one character lost, the field's text no longer matches the secret, but still gives nearly all of it away.
    if (secret && !node.password && back.node.text && back.node.text !== node.text) secrets.add(back.node.text);
    const retyped = retypes < MAX_RETYPES && back.node.focused && (await retype(run, field, back, text));
    if (!retyped) throw garbled(text, back.node, secret);
    run.note("The field did not show the text as it was sent, so it was typed again, slowly.");
    back = await readBack(run, field, arrived);
  }
  if (!back.node) run.note("The field went away after typing, so its text could not be read back.");
  if (back.node?.text) run.handOn({ typedTexts: new Set(run.handover.typedTexts).add(back.node.text) });
  return { readBack: back.accepted };
};

/** Sends the text once, and gives the field as it was before. */
async function enter(run: StepRun, text: string, locator: Locator | undefined): Promise<Field> {
  const { device, signal, secrets } = run.app;
  const { replaceText } = (await device.ui).input;
  const replace = async (field: Field | Target): Promise<"replaced" | "tapped" | "untouched"> => {
    const { node, seen, point } = field;
    if (node.password) secrets.add(text);
    // Replacing keeps what the field holds only if that can be read, which a password cannot.
    const fits = node.editable && (!node.text || (!isTypeable(text) && !node.password && node.focused));
    if (!replaceText || !point || !fits) return "untouched";
    const send = async () => ((await replaceText(aroundCursor(node).join(text), point)) ? "replaced" : "tapped");
    return "locator" in field ? run.touch(field, send) : run.act(seen, send);
  };
  const target = await readyField(run, locator);
  const direct = target ? await replace(target) : "untouched";
  if (target && direct === "replaced") return target;
  const field = await focusField(run, target, direct === "tapped");
  if ((await replace(field)) === "replaced") return field;
  if (!isTypeable(text)) {
    const hint = "If it is a password that is not empty, add a `clearText` step first.";
    throw cannotType("this field takes only key presses, which cover printable ASCII", hint);
  }
  await run.act(field.seen, () => typeText(device.shell, text, false, signal));
  return field;
}

/** Empties the field and types all that it should hold. False if its old text cannot be typed. */
async function retype(run: StepRun, original: Field, back: ReadBack, text: string): Promise<boolean> {
  const { device, signal } = run.app;
  const { tellsHints } = await device.ui;
  const whole = aroundCursor(original.node).join(text);
  const mayHaveBeenHint = !tellsHints && original.node.hint === undefined;
  const restorable = original.node.password ? whole === text : isTypeable(whole);
  if (!back.node || !isTypeable(text) || !(restorable || mayHaveBeenHint)) return false;
  const emptied = await erase(run, { ...original, seen: back.seen, node: back.node }, "byKeys");
  if (!emptied.node?.focused || !emptied.accepted) return false;
  const wasHint = mayHaveBeenHint && emptied.node.text === original.node.text;
  if (!wasHint && !restorable) return false;
  await run.act(emptied.seen, () => typeText(device.shell, wasHint ? text : whole, true, signal));
  return true;
}

/** The text of a field and those after it: a code's boxes hand the focus on after each character. */
function spreadOver(screen: Screen, first: UiNode): string {
  const fields = fieldsOf(screen);
  return fields
    .slice(fields.indexOf(first))
    .map(({ text = "" }) => text)
    .join("");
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

function cannotType(reason: string, hint: string): Failure {
  return new Failure(
    "INPUT_UNAVAILABLE",
    `Nothing was typed: the text has characters outside printable ASCII, and ${reason}.`,
    { hint },
  );
}
