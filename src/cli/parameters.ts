import * as v from "valibot";
import type { Command } from "../platform/command.ts";
import { isJsonText, PathOrJsonSchema, PathSchema } from "../platform/fields.ts";

/** One key of a command's input, as the command line takes it. */
export interface Parameter {
  key: string;
  /** `logcat-lines` for the key `logcatLines`. */
  name: string;
  /** How it is written in help and errors: `--logcat-lines`, or `PATH` for a positional. */
  label: string;
  type: "text" | "number" | "boolean" | "json";
  list: boolean;
  required: boolean;
  positional: boolean;
  choices: string[] | undefined;
  fallback: unknown;
  description: string;
  /** Whether a value of it names a file or a folder. */
  isPath(value: string): boolean;
}

type Schema = v.GenericSchema & { wrapped?: Schema; item?: Schema; options?: readonly unknown[]; pipe?: [Schema] };

const TYPES: Record<string, Parameter["type"]> = {
  number: "number",
  boolean: "boolean",
  object: "json",
  strict_object: "json",
  loose_object: "json",
  record: "json",
  variant: "json",
  lazy: "json",
};

/** Positionals first, in their order. */
export function parametersOf({ input, positionals = [] }: Command): Parameter[] {
  return [...new Set([...positionals, ...Object.keys(input.entries)])].map((key) => {
    const entry = input.entries[key] as Schema;
    const outer = entry.wrapped ?? entry;
    // A key that takes a list or one value names the list first, and the command line always gives it that.
    const first = outer.type === "union" ? (outer.options?.[0] as Schema) : undefined;
    const inner = first?.type === "array" ? first : outer;
    const value = inner.item ?? inner;
    const name = key.replace(/[A-Z]/g, "-$&").toLowerCase();
    const positional = positionals.includes(key);
    const options = value.type === "picklist" ? value.options : undefined;
    return {
      key,
      name,
      label: positional ? name.toUpperCase() : `--${name}`,
      type: TYPES[options ? typeof options[0] : value.type] ?? "text",
      list: inner.type === "array",
      required: !entry.wrapped,
      positional,
      choices: options?.map(String),
      fallback: v.getDefault(entry),
      description: v.getDescription(entry) ?? v.getDescription(outer) ?? "",
      isPath: (text) =>
        text !== "-" && (isBuiltOn(value, PathSchema) || (isBuiltOn(value, PathOrJsonSchema) && !isJsonText(text))),
    };
  });
}

function isBuiltOn(schema: Schema, base: v.GenericSchema): boolean {
  return schema === base || (schema.pipe !== undefined && isBuiltOn(schema.pipe[0], base));
}
