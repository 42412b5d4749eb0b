import * as v from "valibot";
import { compilePattern, patternProblem } from "../../platform/pattern.ts";
import { quote } from "../../platform/text.ts";
import { DIRECTIONS, type Locator } from "../../screen/locator-schema.ts";
import { mapLiterals } from "../template.ts";
import { PLACEHOLDER } from "../variables.ts";
import { unsupported } from "./problem.ts";
import type { Inputs } from "./scope.ts";
import { Flag, options, read, Text, Whole } from "./values.ts";

const STATES = ["enabled", "checked", "focused", "selected"] as const;
const UNSUPPORTED = ["width", "height", "tolerance", "traits", "css", "start", "end"] as const;
const NESTED = [...DIRECTIONS, "childOf", "containsChild"] as const;

const SelectorSchema = options({
  text: Text,
  id: Text,
  index: Whole,
  point: Text,
  ...v.entriesFromList(STATES, Flag),
  ...v.entriesFromList([...NESTED, ...UNSUPPORTED], v.optional(v.unknown())),
  containsDescendants: v.optional(v.array(v.unknown())),
  repeat: Whole,
  delay: Whole,
  retryTapIfNoChange: Flag,
  waitUntilVisible: Flag,
  waitToSettleTimeoutMs: Whole,
});

export type Selector = v.InferOutput<typeof SelectorSchema>;

export function readSelector(name: string, value: unknown): Selector {
  return read(name, SelectorSchema, value, "text");
}

/** What a selector needs of the command that holds it. */
export interface SelectorContext {
  inputs: Inputs;
  note(message: string): void;
}

/** Whether it names an element, and not only a point. */
export function namesElement(selector: Selector): boolean {
  const keys = ["text", "id", "index", "containsDescendants", ...STATES, ...NESTED, ...UNSUPPORTED] as const;
  return keys.some((key) => selector[key] !== undefined);
}

/** For a selector that is only an index, Maestro counts every element, and the first of them is a whole window. */
export function namesWindow(selector: Selector): boolean {
  return selector.index === 0 && !namesElement({ ...selector, index: undefined });
}

/** The locator of the one element that Maestro would take. */
export function locatorOf(selector: Selector, context: SelectorContext): Locator {
  const locator = matchesOf(selector, context);
  return locator.index === undefined ? { ...locator, pick: "first" } : locator;
}

function matchesOf(selector: Selector, context: SelectorContext): Locator {
  const key = UNSUPPORTED.find((name) => selector[name] !== undefined);
  if (key) unsupported(`a locator has nothing like the selector's ${key}`);
  if (selector.point && !/^50% *, *50%$/.test(selector.point))
    unsupported("a point within an element cannot be named; a Journey touches the element");
  const locator = patternsOf(selector, context.inputs);
  for (const state of STATES) if (selector[state] !== undefined) locator[state] = selector[state];
  const isNamed = Object.keys(locator).length > 0;
  const nested = (name: string, value: unknown): Locator => matchesOf(readSelector(name, value), context);

  const held = [...(selector.containsDescendants ?? []), ...(selector.containsChild ? [selector.containsChild] : [])];
  if (held.length > 1) unsupported("a locator can name one descendant, not several");
  // Alone, `has` finds the direct parent, which is what containsChild means and containsDescendants does not.
  if (held.length === 1 && isNamed === Boolean(selector.containsChild)) {
    unsupported(
      isNamed ? "containsChild is kept only on its own" : "containsDescendants needs a text or an id beside it",
    );
  }
  if (held.length === 1) locator.has = nested("containsChild", held[0]);
  else if (isNamed && !locator.label && !locator.resourceId)
    Object.assign(locator, { className: ".*", match: "regex" });

  if (selector.childOf) locator.within = locatorOf(readSelector("childOf", selector.childOf), context);
  for (const direction of DIRECTIONS) {
    if (selector[direction]) Object.assign(locator, { [direction]: nested(direction, selector[direction]) });
  }
  if (DIRECTIONS.some((direction) => locator[direction])) locator.compare = "corners";
  const index = isNamed || locator.has ? selector.index : indexByPlace(selector.index, locator, context);
  return index === undefined ? locator : { ...locator, index, order: "position" };
}

/** The index for a selector that says only where its element is. */
function indexByPlace(index: number | undefined, place: Locator, { note }: SelectorContext): number | undefined {
  if (!place.compare && !place.within) {
    unsupported("a selector with no text, id, state or relation chooses among the system's elements too");
  }
  // Maestro looks among the parent and its descendants; `within` leaves out the parent, which sorts first.
  if (place.within && (place.compare || !index)) {
    unsupported(
      "childOf with no text, id or state can find the parent itself; it is kept only with an index other than 0",
    );
  }
  if (index === undefined) return undefined;
  note("index: with no text, id or state it counts every element, layout containers too, and here only the app's");
  return place.within && index > 0 ? index - 1 : index;
}

const SYNTAX = /[\\^$.*+?()[\]{}|]/g;
/** What Java's engine reads one way and ours another, or not at all. */
const JAVA_ONLY =
  /\\[hHRXGZ]|\\p\{(?:java|Is|In|Alpha|Digit|Alnum|Upper|Lower|Punct|Space)|\[[^\]]*&&|\(\?>|[.\])][*+?]\+/;

/** Maestro's `text` and `id` are patterns for the whole value, in any case. Plain words stay plain. */
function patternsOf({ text, id }: Selector, inputs: Inputs): Locator {
  if (text?.trim() === "" || id?.trim() === "") unsupported("a selector's text or id is empty");
  if (text === undefined && id === undefined) return {};
  for (const [placeholder] of `${text ?? ""} ${id ?? ""}`.matchAll(PLACEHOLDER)) {
    const value = inputs.withDefaults(placeholder);
    if (value !== placeholder && /\.[*+]|[|\\[]/.test(value)) {
      unsupported(`${placeholder} holds the pattern ${quote(value)}, but in a Journey a value stands for itself`);
    }
  }
  // A dot between the words of an id is the dot of a package name.
  const idIsPlain = id === undefined || isPlain(id.replace(/(?<=[\w}])\.(?=\w)/g, ""));
  if (idIsPlain && (text === undefined || isPlain(text))) {
    return { ...(id && { resourceId: id }), ...(text && { label: text }), ignoreCase: true };
  }
  return {
    ...(id && { resourceId: isPlain(id) ? escaped(id) : id }),
    ...(text && { label: textPattern(text) }),
    match: "regex",
    ignoreCase: true,
  };
}

/** Whether it is plain text. Maestro also takes a pattern that does not compile as plain text. */
function isPlain(pattern: string): boolean {
  const bare = pattern.replace(PLACEHOLDER, "x");
  if (bare.search(SYNTAX) < 0) return true;
  if (JAVA_ONLY.test(bare)) unsupported(`the pattern ${quote(pattern)} uses syntax that only Java has`);
  return patternProblem(bare) !== undefined;
}

/** In Maestro a text that equals the pattern matches too, so `Total (2)` must find the text "Total (2)". */
function textPattern(pattern: string): string {
  if (isPlain(pattern)) return escaped(pattern);
  const bare = pattern.replace(PLACEHOLDER, "x");
  const isMeantAsPattern = /\.[*+]|\\|^\^|\(\?/.test(bare);
  // A pattern with repeat counts is slow to compile, and adding its own text to it is never wrong.
  if (isMeantAsPattern || (!/\{\d/.test(bare) && compilePattern(bare, { whole: true })(bare))) return pattern;
  return `${pattern}|${escaped(pattern)}`;
}

function escaped(text: string): string {
  return mapLiterals(text, (literal) => literal.replace(SYNTAX, "\\$&"));
}
