import * as v from "valibot";
import { strict } from "../../platform/validate.ts";
import type { When } from "../actions/when.ts";
import { OPTIONAL_LOOKUP_MS } from "./call.ts";
import type { Filler } from "./fill.ts";
import { locatorOf, readSelector, type SelectorContext } from "./selector.ts";
import { Flag, Text } from "./values.ts";

export const ConditionSchema = v.optional(
  strict({
    ...v.entriesFromList(["visible", "notVisible"], v.optional(v.unknown())),
    platform: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(["android", "ios", "web"]))),
    true: Text,
    label: Text,
    optional: Flag,
  }),
);

/** As it is written, with nothing filled in. */
export type Condition = v.InferOutput<typeof ConditionSchema>;

/** What a run must test, or undefined for a condition that never holds on Android. */
export function conditionsOf(condition: Condition, filler: Filler, context: SelectorContext): When[] | undefined {
  const { platform = "android", true: truth = "true", visible, notVisible } = condition ?? {};
  const holds = platform === "android" && filler.truth(truth);
  if (!holds) return undefined;
  const when = (name: string, selector: unknown, absent: boolean): When[] => {
    if (!selector) return [];
    const locator = locatorOf(readSelector(name, filler.value(selector)), context);
    return [{ locator, ...(absent && { absent }), timeoutMs: OPTIONAL_LOOKUP_MS }];
  };
  return [
    ...(holds === true ? [] : [holds]),
    ...when("visible", visible, false),
    ...when("notVisible", notVisible, true),
  ];
}
