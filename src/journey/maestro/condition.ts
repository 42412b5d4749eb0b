import * as v from "valibot";
import { strict } from "../../platform/validate.ts";
import type { ScreenWhen } from "../actions/when.ts";
import { OPTIONAL_LOOKUP_MS } from "./commands.ts";
import { unsupported } from "./problem.ts";
import { locatorOf, readSelector, type SelectorContext } from "./selector.ts";
import { Flag, Text } from "./values.ts";

export type When = ScreenWhen;

export const ConditionSchema = v.optional(
  strict({
    ...v.entriesFromList(["visible", "notVisible"], v.optional(v.unknown())),
    platform: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(["android", "ios", "web"]))),
    true: Text,
    label: Text,
    optional: Flag,
  }),
);

/** What must be looked at on the screen, or undefined for a condition that never holds on Android. */
export function conditionsOf(
  condition: v.InferOutput<typeof ConditionSchema>,
  context: SelectorContext,
): When[] | undefined {
  const { platform = "android", true: truth = "true", visible, notVisible } = condition ?? {};
  if (platform !== "android" || /^(\s*|false|undefined|null|0)$/i.test(truth)) return undefined;
  // Outside `${…}` a comparison is only text, which Maestro takes as true.
  if (truth.includes("${") && !/[=<>'"]/.test(truth)) unsupported("a condition cannot depend on a variable");
  const when = (name: string, selector: unknown, absent: boolean): When[] => {
    if (!selector) return [];
    const locator = locatorOf(readSelector(name, selector), context);
    return [{ locator, ...(absent && { absent }), timeoutMs: OPTIONAL_LOOKUP_MS }];
  };
  return [...when("visible", visible, false), ...when("notVisible", notVisible, true)];
}
