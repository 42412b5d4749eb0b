import * as v from "valibot";
import { isObject } from "../../platform/exact-json.ts";
import { Failure } from "../../platform/failure.ts";
import { strict, validate } from "../../platform/validate.ts";
import { Refusal } from "./problem.ts";

/** Schemas for the values of commands. YAML scalars arrive as text. */

export const Text = v.optional(v.string());

export const Flag = v.optional(
  v.pipe(
    v.string(),
    v.regex(/^(true|false)$/i, "must be true or false"),
    v.transform((text) => text.toLowerCase() === "true"),
  ),
);

export const Whole = v.optional(
  v.pipe(
    v.string(),
    v.regex(/^-?\d[\d_]*(\.0+)?$/, "must be a whole number"),
    v.transform((text) => Number(text.replaceAll("_", ""))),
  ),
);

export const Decimal = v.optional(
  v.pipe(v.string(), v.regex(/^[-+]?\d+(\.\d+)?$/, "must be a number"), v.transform(Number)),
);

/** `v.record` alone would take a list for a map. */
export function mapOf<Value extends v.GenericSchema>(value: Value) {
  return v.optional(
    v.pipe(
      v.unknown(),
      v.check((given) => isObject(given), "must be a map"),
      v.record(v.string(), value),
    ),
  );
}

export const TextMap = mapOf(v.string());

/** A command's own keys, and the two that every command takes. */
export function options<const Entries extends v.ObjectEntries>(entries: Entries) {
  return strict({ ...entries, label: Text, optional: Flag });
}

/** Checks a command's value. A plain scalar is short for `{[shorthand]: scalar}`. */
export function read<Schema extends v.GenericSchema>(
  name: string,
  schema: Schema,
  value: unknown,
  shorthand?: string,
): v.InferOutput<Schema> {
  const isShort = shorthand !== undefined && typeof value === "string" && value !== "";
  const given = isShort ? { [shorthand]: value } : value || {};
  try {
    // An empty value reads as a key that was left out.
    const set = isObject(given)
      ? Object.fromEntries(
          Object.entries(given).filter(([key, each]) => each !== null && (each !== "" || key === "text")),
        )
      : given;
    return validate(schema, set, name);
  } catch (error) {
    throw error instanceof Failure ? new Refusal("invalid", error.message) : error;
  }
}
