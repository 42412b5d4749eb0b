/** The condition of a group or a loop: about an element, or about a variable. */
import * as v from "valibot";
import { MillisecondsSchema, VariableNameSchema } from "../../platform/fields.ts";
import { quote, shorten } from "../../platform/text.ts";
import { strict } from "../../platform/validate.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { type Locator, LocatorSchema } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import { type Finding, mayGrow, mayShrink, mustStay } from "../audit/finding.ts";
import { auditLocator } from "../audit/locators.ts";
import type { KeyTables } from "../keys.ts";

const ValueSchema = v.union([v.string(), v.number(), v.boolean()]);

const KEY_SETS = [/^locator( absent)?( timeoutMs)?$/, /^variable (equals|notEquals)$/];

const KeysSchema = strict({
  locator: v.optional(LocatorSchema),
  absent: v.optional(v.boolean()),
  /** How long to keep looking for something that may come late. Without it one settled sample decides. */
  timeoutMs: v.optional(MillisecondsSchema),
  variable: v.optional(VariableNameSchema),
  equals: v.optional(ValueSchema),
  notEquals: v.optional(ValueSchema),
});

export type When = v.InferOutput<typeof KeysSchema>;

export type ScreenWhen = When & { locator: Locator };

export const WhenSchema = v.pipe(
  KeysSchema,
  v.check((when) => {
    const given = Object.keys(KeysSchema.entries).filter((key) => when[key as keyof When] !== undefined);
    return KEY_SETS.some((keys) => keys.test(given.join(" ")));
  }, "takes either a locator, or a variable with one of equals and notEquals"),
);

/**
 * Whether this screen shows that the condition holds, which it never does for a variable. An element under the
 * keyboard is there, since a step closes that first.
 */
export function whenHolds(screen: Screen, { locator, absent = false }: When): boolean {
  if (!locator) return false;
  const located = locate(screen, locator);
  const isUnderKeyboard = located.status === "hidden" && located.why === "under the keyboard";
  return (located.status === "found" || located.status === "ambiguous" || isUnderKeyboard) !== absent;
}

/** Whether a condition on a variable holds. A variable with no value equals nothing. */
export function valueHolds(value: string | undefined, { equals, notEquals }: When): boolean {
  return equals === undefined ? value !== String(notEquals) : value === String(equals);
}

export function describeWhen({ locator, absent, variable, equals, notEquals }: When): string {
  if (locator) return `there is ${absent ? "no " : ""}${describeLocator(locator)}`;
  return `${variable} is ${equals === undefined ? "not " : ""}${quote(shorten(String(equals ?? notEquals), 200))}`;
}

/** The rows of a definition whose step holds a condition under `key`. */
export function conditionKeys(key: "when" | "while"): Required<KeyTables<unknown>> {
  return {
    locators: { [`${key}.locator`]: "condition" },
    texts: { [`${key}.equals`]: "text", [`${key}.notEquals`]: "text" },
  };
}

/** A condition that holds less often skips its steps more often. */
export function auditWhen(path: string, was: When | undefined, now: When | undefined): Finding[] {
  if (!was?.locator || !now?.locator) return mustStay(path, was, now);
  return [
    ...auditLocator(`${path}.locator`, was.locator, now.locator, "same"),
    ...mustStay(`${path}.absent`, was.absent ?? false, now.absent ?? false),
    ...mayGrow(`${path}.timeoutMs`, was.timeoutMs ?? 0, now.timeoutMs ?? 0),
    ...mayShrink(`${path}.timeoutMs`, was.timeoutMs ?? 0, now.timeoutMs ?? 0),
  ];
}
