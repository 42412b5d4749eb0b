import { isTypeable, pressKeys, typeText } from "../../device/backends/shell-input.ts";
import { KEY_CODES, type StepOf } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { count, quote, shorten } from "../../platform/text.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { StepRun } from "../step/step-run.ts";
import { type Field, fieldsOf, focusField, type ReadBack, readBack, readyField } from "./text/field.ts";
import { aroundCursor, tookText } from "./text/field-text.ts";

const MAX_RETYPES = 2;

/** Inserts text at the cursor and reads it back. A field that garbles it is emptied and gets it again, slowly. */
export async function inputText(run: StepRun<StepOf<"inputText">>): Promise<void> {
  const { text } = run.step;
  const { secrets, device } = run.app;
  if (!isTypeable(text) && !(await device.ui).input.replaceText) {
    throw cannotType(
      `the ${(await device.ui).descriptor.id} backend types only printable ASCII`,
      "Use `--backend resident`, which sets any Unicode text.",
    );
  }
  const field = await enter(run, text);
  const { node } = field;
  const secret = node.password || secrets.appearsIn(text);
  if (!node.password) run.report.description += ` ${quote(shorten(secrets.mask(text), 60))}`;
  const arrived = (shown: UiNode, screen: Screen): boolean =>
    tookText(node, text, shown.text ?? "") || (!shown.focused && spreadOver(screen, shown).startsWith(text));

  let seen = await readBack(run, field, arrived);
  for (let retypes = 0; seen.node && !seen.accepted; retypes++) {
    // A garbled secret is still most of the secret.
    if (secret && !node.password && seen.node.text && seen.node.text !== node.text) secrets.add(seen.node.text);
    const retyped = retypes < MAX_RETYPES && seen.node.focused && (await retype(run, field, seen, text));
    if (!retyped) throw garbled(text, seen.node, secret);
    run.note("The field did not show the text as it was sent, so it was typed again, slowly.");
    seen = await readBack(run, field, arrived);
  }
  if (!seen.node) run.note("The field went away after typing, so its text could not be read back.");
  run.readBack = seen.accepted;
}

/** Sends the text once, and gives the field as it was before. */
async function enter(run: StepRun<StepOf<"inputText">>, text: string): Promise<Field> {
  const { device, signal, secrets } = run.app;
  const { replaceText } = (await device.ui).input;
  const replace = async ({ node, sample, point }: Field): Promise<"replaced" | "tapped" | "untouched"> => {
    if (node.password) secrets.add(text);
    // Replacing keeps what the field holds only if that can be read, which a password cannot.
    const fits = node.editable && (!node.text || (!isTypeable(text) && !node.password && node.focused));
    return replaceText && point && fits
      ? run.act(sample, () => replaceText(point, aroundCursor(node).join(text)))
      : "untouched";
  };
  const target = await readyField(run);
  const direct = target ? await replace(target) : "untouched";
  if (target && direct === "replaced") return target;
  const field = await focusField(run, target, direct === "tapped");
  if ((await replace(field)) === "replaced") return field;
  if (!isTypeable(text)) {
    throw cannotType(
      "this field takes only key presses, which cover printable ASCII",
      "If it is a password that is not empty, add a `clearText` step first.",
    );
  }
  await run.act(field.sample, () => typeText(device.shell, text, false, signal));
  return field;
}

/** Empties the field and types all that it should hold. False if its old text cannot be typed. */
async function retype(run: StepRun, original: Field, seen: ReadBack, text: string): Promise<boolean> {
  const { device, signal } = run.app;
  const { tellsHints } = await device.ui;
  const whole = aroundCursor(original.node).join(text);
  const mayHaveBeenHint = !tellsHints && original.node.hint === undefined;
  const restorable = original.node.password ? whole === text : isTypeable(whole);
  if (!seen.node || !isTypeable(text) || !(restorable || mayHaveBeenHint)) return false;
  const emptied = await erase(run, { ...original, sample: seen.sample, node: seen.node }, false);
  if (!emptied.node?.focused || !emptied.accepted) return false;
  const wasHint = mayHaveBeenHint && emptied.node.text === original.node.text;
  if (!wasHint && !restorable) return false;
  await run.act(emptied.sample, () => typeText(device.shell, wasHint ? text : whole, true, signal));
  return true;
}

export async function clearText(run: StepRun<StepOf<"clearText">>): Promise<void> {
  const field = await focusField(run, await readyField(run));
  const { node, sample } = field;
  const wanted = run.step.count;
  const old = node.text ?? "";
  if (!old) return run.begin(sample);
  let seen: ReadBack;
  if (wanted === undefined) {
    seen = await erase(run, field, true);
  } else {
    const [head, tail] = aroundCursor(node);
    const presses = Math.min(wanted, head.length + 1);
    await run.act(sample, () => pressKeys(run.app.device.shell, Array(presses).fill(KEY_CODES.backspace)));
    const unsure = !(await run.app.device.ui).tellsHints;
    const shortest = Math.max(0, old.length - wanted, tail.length);
    seen = await readBack(
      run,
      field,
      ({ text = "" }) => text.length <= shortest || (unsure && (text !== old || node.hint === undefined)),
    );
  }
  if (seen.node && !seen.accepted) {
    const left = node.password
      ? count(seen.node.text?.length ?? 0, "character")
      : quote(shorten(seen.node.text ?? "", 200));
    throw new Failure("ACTION_FAILED", `The field still shows ${left} after it was cleared.`);
  }
  if (seen.node?.text === old)
    run.note("The field's text did not change. This backend cannot tell whether it is a hint.");
}

async function erase(run: StepRun, field: Field, mayReplace: boolean): Promise<ReadBack> {
  const { sample, node, point } = field;
  const { input, tellsHints } = await run.app.device.ui;
  const old = node.text ?? "";
  const { replaceText } = input;
  if (!(mayReplace && replaceText && point && (await run.act(sample, () => replaceText(point, ""))) === "replaced")) {
    const [head, tail] = node.selection ? aroundCursor(node) : [old, old];
    const keys = [...Array(head.length + 1).fill(KEY_CODES.backspace), ...Array(tail.length).fill(KEY_CODES.delete)];
    await run.act(sample, () => pressKeys(run.app.device.shell, keys));
  }
  // A dump shows an empty field's hint as its text: whatever is no remnant of the old text, or was there all along.
  const isHint = ({ text = "", hint }: UiNode): boolean =>
    !tellsHints && hint === undefined && (text === old || !old.includes(text));
  return readBack(run, field, (shown) => !/[\p{L}\p{N}•]/u.test(shown.text ?? "") || isHint(shown));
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
