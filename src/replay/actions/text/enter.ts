import { isTypeable } from "../../../device/backends/shell-input.ts";
import { KEY_CODES } from "../../../journey/actions/press-key.ts";
import { Failure } from "../../../platform/failure.ts";
import { sleep } from "../../../platform/time.ts";
import type { StepRun } from "../../step/step-run.ts";
import { waitFor } from "../../step/wait.ts";
import { focusMovedTo, hasBoxForEach, isOneOfBoxes } from "./boxes.ts";
import { type Field, focusedFieldIn, readBack, sameField, setText } from "./field.ts";
import { aroundCursor, tookText } from "./field-text.ts";
import { graphemesOf, piecesOf } from "./pieces.ts";

/** A quick typist's time between two keys. */
const KEY_PAUSE_MS = 100;

/** Ctrl-C ends a long text after this many more keys. */
const KEYS_AT_ONCE = 64;

/** In such text the Left key does not move the cursor backwards. */
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** Enters text into a field or a row of boxes. `mayOutrunFocus` says that some keys did not wait for the focus to move. */
export async function enter(run: StepRun, field: Field, text: string): Promise<{ mayOutrunFocus: boolean }> {
  // React Native, Compose and Flutter hand the focus on a frame or more after the key, so a burst would stay in one box.
  const slowly = text.length > 1 && isOneOfBoxes(field);
  if (slowly && isTypeable(text) && hasBoxForEach(field.node, text)) {
    return { mayOutrunFocus: !(await typeCode(run, field, text)) };
  }
  await enterAtCursor(run, field, text, slowly);
  return { mayOutrunFocus: slowly };
}

/**
 * A busy app hands the focus on late, and a full box drops the key. So each key waits for the focus to move.
 * A box that keeps the focus may take several characters. The rest is then typed with only a pause, and this gives false.
 */
async function typeCode(run: StepRun, first: Field, text: string): Promise<boolean> {
  let box = first;
  for (const [at, key] of [...text].entries()) {
    await typeKeys(run, box, key, true);
    const rest = text.slice(at + 1);
    if (!rest) break;
    const { seen, node } = await readBack(run, box, (shown) => !!focusMovedTo(shown));
    const next = node && focusMovedTo(node);
    if (!next) {
      await typeKeys(run, { seen }, rest, true);
      return false;
    }
    box = { seen, node: next };
  }
  return true;
}

/** Uses keys where the text has them, and otherwise sets the field's text. */
async function enterAtCursor(run: StepRun, field: Field, text: string, slowly: boolean): Promise<void> {
  const { node } = field;
  if (isTypeable(text)) return typeKeys(run, field, text, slowly);
  if (node.password && node.text) {
    throw cannotType("what this password holds cannot be read, to be kept", "Add a `clearText` step first.");
  }
  if (aroundCursor(node)[1]) return insertBeforeTail(run, field, text);

  // The field that has the focus, as it was before it got its share of the text.
  let [owner, share] = [field, ""];
  let latest = field;
  for (const [at, piece] of piecesOf(text, slowly).entries()) {
    if (at > 0) {
      if (slowly) await sleep(KEY_PAUSE_MS, run.app.signal);
      // Keys reach Flutter and a WebView later than a text that is set, so each piece must show before the next is sent.
      await readBack(run, owner, (shown) => !shown.focused || tookText(owner.node, share, shown.text ?? ""));
      latest = await waitFor(run.app.watch, run.app.timeoutMs, focusedFieldIn);
      if (sameField(owner, latest.seen.latest) !== latest.node) [owner, share] = [latest, ""];
    }
    // The text is built from what was sent, since Compose reports a field as it is drawn and a password is not reported.
    if (isTypeable(piece)) await typeKeys(run, latest, piece, slowly);
    else if (!(await setText(run, latest, aroundCursor(owner.node).join(share + piece)))) {
      throw declined(at === 0 || (owner === field && (await takeBack(run, owner, latest, share))));
    }
    share += piece;
  }
}

/** `slowly` sends one key at a time, as a person does. */
export function typeKeys(run: StepRun, { seen }: Pick<Field, "seen">, text: string, slowly: boolean): Promise<void> {
  const { signal } = run.app;
  const size = slowly ? 1 : KEYS_AT_ONCE;
  return run.act(seen, async (input) => {
    for (let at = 0; at < text.length; at += size) {
      if (slowly && at > 0) await sleep(KEY_PAUSE_MS, signal);
      signal.throwIfAborted();
      await input.type(text.slice(at, at + size));
    }
  });
}

/** Setting the text puts the cursor last. So in the middle of a text it is set once, and the cursor is moved back. */
async function insertBeforeTail(run: StepRun, field: Field, text: string): Promise<void> {
  const [head, tail] = aroundCursor(field.node);
  const whole = head + text + tail;
  if (!(await setText(run, field, whole))) throw declined(true);
  const { seen, accepted } = await readBack(run, field, (shown) => shown.text === whole);
  if (!accepted || RIGHT_TO_LEFT.test(whole)) return;
  await run.act(seen, (input) => input.keys(graphemesOf(tail).map(() => KEY_CODES.left)));
}

/** Deletes the keys that were typed before the field declined the rest. Whether it is now as it was. */
async function takeBack(run: StepRun, before: Field, { seen }: Field, typed: string): Promise<boolean> {
  const backspaces = graphemesOf(typed).map(() => KEY_CODES.backspace);
  await run.act(seen, (input) => input.keys([KEY_CODES.moveEnd, ...backspaces]));
  return (await readBack(run, before, (shown) => shown.text === before.node.text)).accepted;
}

function declined(unchanged: boolean): Failure {
  const hint = "Type a text that has only printable ASCII into this field.";
  return cannotType("this field takes only key presses", hint, unchanged ? "Nothing" : "Only a part");
}

export function cannotType(reason: string, hint: string, typed = "Nothing"): Failure {
  const message = `${typed} was typed: the text has characters outside printable ASCII, and ${reason}.`;
  return new Failure("INPUT_UNAVAILABLE", message, { hint });
}
