import type { ScreenSample } from "../../../device/screen/sample.ts";
import { KEY_CODES } from "../../../journey/actions/press-key.ts";
import { fieldsNamedBy } from "../../../screen/fields.ts";
import type { Locator } from "../../../screen/locator-schema.ts";
import { maskedText } from "../../../screen/node.ts";
import { isEmpty } from "../../../screen/rect.ts";
import { focusedFields, type Screen } from "../../../screen/screen.ts";
import { candidateOf } from "../../../screen/suggest.ts";
import type { Point, UiNode } from "../../../screen/tree.ts";
import { MAX_CANDIDATES } from "../../rules/not-found.ts";
import { NotYet } from "../../rules/not-yet.ts";
import { freePoint, moving, type Target } from "../../rules/ready.ts";
import { GIVE_UP_SETTLING_MS, isSettled } from "../../rules/settle.ts";
import type { Timeline } from "../../rules/timeline.ts";
import { waitAskingKeyboard } from "../../step/await-keyboard.ts";
import { pastKeyboard, ready, readyTarget } from "../../step/await-ready.ts";
import type { StepRun } from "../../step/step-run.ts";
import { waitFor, watchUntil } from "../../step/wait.ts";

export interface Field {
  seen: Timeline;
  node: UiNode;
}

/** A field gets this long to show what was sent before the lack of it counts. */
const READ_BACK_MS = 1_500;

export async function readyField(run: StepRun, locator: Locator | undefined): Promise<Target | undefined> {
  const target = locator && (await readyTarget(run, locator));
  if (target) run.report.touch = { bounds: target.node.bounds, points: [target.point] };
  return target;
}

/**
 * Waits for the one focused field. A `target` is tapped first, unless it has the focus already. `cursorLast` then moves
 * the cursor to the end of its line.
 */
export async function focusField(run: StepRun, target: Target | undefined, cursorLast = true): Promise<Field> {
  const focused = target && focusedFields(target.seen.latest.screen)[0];
  const mustTap = target && !(focused && fieldsNamedBy(target.node).includes(focused));
  if (mustTap) await run.touch(target, (input) => input.tap(target.point));
  const mustLeave = mustTap && focused ? { seen: target.seen, node: focused } : undefined;
  const rule = (seen: Timeline): Field | NotYet =>
    (target && tappedFieldIn(seen, target)) ?? focusedFieldIn(seen, mustLeave);
  // The tap may open a search screen of its own, so `activity.before` no longer binds.
  const field = await (mustTap ? waitFor(run.app.watch, run.app.timeoutMs, rule) : ready(run, rule));
  run.report.touch ??= { bounds: field.node.bounds, points: [] };
  return mustTap && cursorLast ? moveCursorToEnd(run, field) : field;
}

/** Keys go to the focus wherever it is drawn. So if that is on the very field that was meant, it need not stand still. */
function tappedFieldIn(seen: Timeline, target: Target): Field | undefined {
  const [node, ...others] = focusedFields(seen.latest.screen);
  const isMeant = fieldsNamedBy(target.node).some(
    (meant) => sameField({ ...target, node: meant }, seen.latest) === node,
  );
  const fieldsOn = (screen: Screen): number => screen.nodes.filter(({ editable }) => editable).length;
  const isSamePage = fieldsOn(seen.latest.screen) === fieldsOn(target.seen.latest.screen);
  return node && others.length === 0 && isMeant && isSamePage ? { seen, node } : undefined;
}

/** A tap puts the cursor wherever the field's middle happens to be, which differs from one display to the next. */
async function moveCursorToEnd(run: StepRun, field: Field): Promise<Field> {
  const { text, hint, selection } = field.node;
  // A dump shows no cursor, and an old one shows a hint as a text.
  const isValue = hint !== undefined || run.handover.typedTexts.has(maskedText(field.node) ?? "");
  if (!text || (selection ? selection.end >= text.length : !isValue)) return field;
  await run.act(field.seen, (input) => input.key(KEY_CODES.moveEnd));
  if (!selection) return field;
  return waitFor(run.app.watch, run.app.timeoutMs, focusedFieldIn);
}

/** The one focused field, once it has stopped moving. It must not be `mustLeave`, which had the focus before a tap. */
export function focusedFieldIn(seen: Timeline, mustLeave?: Field): Field | NotYet {
  const { screen } = seen.latest;
  const [node, ...others] = focusedFields(screen);
  if (!node && screen.keyboard) {
    // Some codes and editors take their keys in a field that cannot be seen, which a dump leaves out.
    return new NotYet("INPUT_UNAVAILABLE", "one focused text field", "the keyboard is up for one that is not listed", {
      hint: "Use a backend that lists invisible elements, or `pressKey` steps.",
    });
  }
  const notYet = (why: string): NotYet =>
    new NotYet("ACTION_FAILED", "one focused text field", why, {
      hint: "Give the step a `locator`, or click the field first.",
      candidates: () =>
        screen.nodes
          .filter(({ editable }) => editable)
          .slice(0, MAX_CANDIDATES)
          .map((field) => candidateOf(screen, field)),
    });
  if (!node || others.length > 0) return notYet(node ? "several have focus" : "none has focus");
  if (mustLeave && sameField(mustLeave, seen.latest) === node) return notYet("the focus is still on another field");
  const problem = moving(seen, "the focused field", (then) => {
    const [field] = focusedFields(then);
    return field && [field.bounds];
  });
  return problem ?? { seen, node };
}

/** Replaces all the text of the focused field, with no key. False if the backend or the field cannot. */
export async function setText(run: StepRun, field: Field, text: string): Promise<boolean> {
  const { replaceText, tapsToReplace } = (await run.app.device.ui).input;
  if (!replaceText) return false;
  if (!tapsToReplace) return run.act(field.seen, () => replaceText(text, undefined));
  if (isEmpty(field.node.bounds)) return false;
  const { seen, point } = await pastKeyboard(run, touchableField, (need) =>
    waitAskingKeyboard(run.app, run.app.timeoutMs, need),
  );
  return run.act(seen, () => replaceText(text, point));
}

function touchableField(seen: Timeline): { seen: Timeline; point: Point } | NotYet {
  const field = focusedFieldIn(seen);
  if (field instanceof NotYet) return field;
  const reach = freePoint(seen, field.node, "the focused field");
  return reach instanceof NotYet ? reach : { seen, point: reach.point };
}

export interface ReadBack {
  seen: Timeline;
  /** Undefined when the field has gone, with its screen. */
  node: UiNode | undefined;
  accepted: boolean;
}

/** Reads until the field's text is acceptable, or has had time to be. */
export function readBack(run: StepRun, field: Field, accepts: (node: UiNode) => boolean): Promise<ReadBack> {
  return watchUntil(run.app.watch, (seen, first) => {
    const node = sameField(field, seen.latest);
    const accepted = !!node && accepts(node);
    const waited = seen.latest.readUntil - first.readFrom;
    const hadItsTime = isSettled(seen) ? !node || waited >= READ_BACK_MS : waited >= READ_BACK_MS + GIVE_UP_SETTLING_MS;
    return accepted || hadItsTime ? { seen, node, accepted } : undefined;
  });
}

/** The fields of a field's window, in order. Android calls those under another window invisible, but they still take keys. */
export function fieldsAround({ window }: UiNode): UiNode[] {
  return window.nodes.filter(({ editable, bounds }) => editable && !isEmpty(bounds));
}

/** Finds a field again in a later sample: by its id, else by its place among its like, else by its focus. */
export function sameField({ seen: { latest: sample }, node }: Field, later: ScreenSample): UiNode | undefined {
  if (later.foreground.activity !== sample.foreground.activity) return undefined;
  const likeIt = ({ tree, packageName }: Screen): UiNode[] =>
    tree.windows
      .flatMap(({ nodes }) => nodes)
      .filter((other) => other.packageName === packageName && other.editable === node.editable)
      .filter((other) => other.resourceId === node.resourceId && other.className === node.className);
  const [then, now] = [likeIt(sample.screen), likeIt(later.screen)];
  return then.length === now.length ? now[then.indexOf(node)] : now.find(({ focused }) => focused);
}
