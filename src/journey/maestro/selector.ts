import * as v from "valibot";
import { DIRECTIONS, type Locator } from "../../screen/locator-schema.ts";
import { patternsOf } from "./patterns.ts";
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
  const selector = read(name, SelectorSchema, value, "text");
  // Every element has an empty text, hint or description.
  return selector.text === "" ? { ...selector, text: undefined } : selector;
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
    unsupported("only a tap can name a point within an element");
  const locator = patternsOf(selector, context);
  for (const state of STATES) if (selector[state] !== undefined) locator[state] = selector[state];
  const isNamed = Object.keys(locator).length > 0;
  const nested = (name: string, value: unknown): Locator => matchesOf(readSelector(name, value), context);

  const held = [...(selector.containsDescendants ?? []), ...(selector.containsChild ? [selector.containsChild] : [])];
  if (held.length > 1) unsupported("a locator can name one descendant, not several");
  // Alone, `has` finds the direct parent, which is what containsChild means and containsDescendants does not.
  if (held.length === 1 && isNamed === Boolean(selector.containsChild)) {
    context.note(
      isNamed ? "containsChild: the child may be at any depth" : "containsDescendants: the nearest parent is taken",
    );
  }
  if (held.length === 1) locator.has = nested("containsChild", held[0]);
  else if (isNamed && !locator.label && !locator.resourceId)
    Object.assign(locator, { className: ".*", match: "regex" });

  if (selector.childOf)
    Object.assign(locator, { within: locatorOf(readSelector("childOf", selector.childOf), context), orSelf: true });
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
  if (index === undefined && place.compare) return undefined;
  note(
    index === undefined
      ? "childOf with no text, id or state: the parent itself is taken"
      : "index: with no text, id or state it counts every element, layout containers too, and here only the app's",
  );
  return index ?? 0;
}
