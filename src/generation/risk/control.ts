/** Whether pressing a control is risky, by what the control says and by the question that it answers. */
import { quote } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { clickableOf, shortClass, shortId } from "../../screen/node.ts";
import { touchPoint } from "../../screen/reach.ts";
import { holds } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import {
  agrees,
  isHarmless,
  lengthInWords,
  MAX_LABEL_WORDS,
  namesSearch,
  onlySaysSignIn,
  ownWordIn,
  riskyWordInId,
  riskyWordInLabel,
  riskyWordInQuestion,
} from "./risky-words.ts";

/** The confirming button of an AlertDialog: Android's, AppCompat's and Material's. */
const POSITIVE_BUTTON = "android:id/button1";

/** Around a button that says "OK", more texts than this are a page and no question. */
const MAX_QUESTION_TEXTS = 6;

const QUESTION_MARK = /[?？؟]/;

interface Names {
  ids: string[];
  labels: string[];
}

export function riskOfNode(screen: Screen, target: UiNode, ownWords: readonly string[]): string | undefined {
  const controls = [...new Set([target, clickableOf(target), controlAtTouch(screen, target)])].filter((node) => !!node);
  const ids = controls.flatMap(({ resourceId }) => (resourceId ? shortId(resourceId) : []));
  const isPositive = controls.some(({ resourceId }) => resourceId === POSITIVE_BUTTON);
  // An AlertDialog's panel takes taps too, and its question is no label.
  const mayBePanel = !isPositive && screen.nodes.some(({ resourceId }) => resourceId === POSITIVE_BUTTON);
  const labels = controls.flatMap(labelsOf).filter((label) => !(mayBePanel && QUESTION_MARK.test(label)));
  if (
    labels.length > 0 &&
    labels.every(onlySaysSignIn) &&
    !hasCredentials(screen) &&
    !firstWordIn([...labels, ...ids], (text) => ownWordIn(text, ownWords))
  ) {
    return undefined;
  }
  const own = riskOfNames({ ids, labels }, ownWords);
  if (own || labels.some((label) => isHarmless(label, ids))) return own;
  if (!isPositive && !labels.some(agrees)) return undefined;
  const texts = questionAround(clickableOf(target) ?? target, isPositive);
  const word = firstWordIn(texts, (text) => ownWordIn(text, ownWords) ?? riskyWordInQuestion(text));
  return word && `it confirms a question that says ${quote(word)}`;
}

/** Without them, "Sign in" only opens the form. */
function hasCredentials({ nodes }: Screen): boolean {
  return nodes.some((node) => node.editable && (node.password || (!!node.text && !isSearchField(node))));
}

/** By the field's own names, or its class or id or those of the two boxes around it. What was typed does not count. */
export function isSearchField(field: UiNode): boolean {
  const boxes = [field, field.parent, field.parent?.parent].filter((node) => !!node);
  const names = boxes.flatMap(({ resourceId = "", className = "" }) => [shortId(resourceId), shortClass(className)]);
  return !field.password && [field.hint ?? "", field.contentDescription ?? "", ...names].some(namesSearch);
}

/** For a target that cannot be seen yet. */
export function riskOfLocator(locator: Locator, ownWords: readonly string[]): string | undefined {
  const { resourceId, text, contentDescription, label, has } = locator;
  const labels = [text, contentDescription, label].filter((words) => words !== undefined);
  const names = { ids: resourceId ? [shortId(resourceId)] : [], labels };
  return riskOfNames(names, ownWords) ?? (has && riskOfLocator(has, ownWords));
}

function riskOfNames({ ids, labels }: Names, ownWords: readonly string[]): string | undefined {
  // The buttons of a login screen may all have "login" in their ids, and the one that says "Skip" only leaves it.
  const telling = labels.filter((label) => /\p{L}/u.test(label) && !isHarmless(label, ids));
  const tellingIds = telling.length === 0 && labels.some((label) => isHarmless(label, ids)) ? [] : ids;
  const word =
    firstWordIn([...labels, ...ids], (text) => ownWordIn(text, ownWords)) ??
    firstWordIn(telling, riskyWordInLabel) ??
    firstWordIn(tellingIds, (id) => riskyWordInId(id, { hasLabel: labels.length > 0 }));
  return word && `its target says ${quote(word)}`;
}

function firstWordIn(texts: readonly string[], wordIn: (text: string) => string | undefined): string | undefined {
  return texts.map((text) => wordIn(text)).find(Boolean);
}

/** A tap on a box may go to a control inside it. */
function controlAtTouch(screen: Screen, box: UiNode): UiNode | undefined {
  const reach = touchPoint(screen, box);
  if (!("point" in reach)) return undefined;
  return descendants(box, () => true).findLast(({ clickable, bounds }) => clickable && holds(bounds, reach.point));
}

function descendants(node: UiNode, enters: (node: UiNode) => boolean, into: UiNode[] = []): UiNode[] {
  for (const child of node.children.filter(enters)) {
    into.push(child);
    descendants(child, enters, into);
  }
  return into;
}

/** What a user has typed into a field is no name of it. */
function wordsOf({ text, contentDescription, editable }: UiNode): string[] {
  return [editable ? undefined : text, contentDescription].filter((words) => words !== undefined);
}

/** A control's own words, and those of its texts and icons. A card holds many, and only the first is its label. */
function labelsOf(control: UiNode): string[] {
  const isPart = ({ clickable, editable, scrollable }: UiNode): boolean => !clickable && !editable && !scrollable;
  const inner = control.scrollable ? [] : descendants(control, isPart).flatMap(wordsOf);
  const isCard = lengthInWords(inner.slice(0, MAX_LABEL_WORDS + 1).join(" ")) > MAX_LABEL_WORDS;
  return [...wordsOf(control), ...(isCard ? inner.slice(0, 1) : inner)];
}

/** The texts of the smallest box around the button that has any outside its controls. */
function questionAround(button: UiNode, isInAlertDialog: boolean): string[] {
  for (let box = button.parent; box; box = box.parent) {
    const inBox = descendants(box, ({ visible }) => visible);
    const outer = clickableOf(box);
    const texts = inBox
      .filter((node) => clickableOf(node) === outer && !node.editable)
      .flatMap(({ text }) => text ?? []);
    if (texts.length === 0) continue;
    // With one button and no question mark it is a notice, such as "The note was deleted".
    const asks =
      inBox.filter(({ clickable }) => clickable).length > 1 || texts.some((text) => QUESTION_MARK.test(text));
    return asks && (isInAlertDialog || texts.length <= MAX_QUESTION_TEXTS) ? texts : [];
  }
  return [];
}
