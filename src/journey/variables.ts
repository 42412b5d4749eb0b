import { Failure } from "../platform/failure.ts";
import { type Env, envNameOf } from "../platform/runtime.ts";
import { escapePattern, nearest, quote } from "../platform/text.ts";
import type { TextKind } from "./keys.ts";
import type { Variables } from "./schema.ts";
import { type Part, partsOf, placeholder } from "./template.ts";
import { mapTexts, type TextHolder } from "./texts.ts";

/** What looks like a use of a variable. It knows nothing of `$${`, so a Journey's own text needs `partsOf`. */
export const PLACEHOLDER = /\$\{(\w+)\}/g;

export interface VariableValues {
  values: ReadonlyMap<string, string>;
  /** The secret ones among them. */
  secrets: ReadonlyMap<string, string>;
}

/** Reads `--var NAME=value` flags, refusing a name that none of `declarations` has. */
export function parseAssignments(
  flags: readonly string[],
  declarations: readonly (Variables | undefined)[],
): Map<string, string> {
  const names = declarations.flatMap((variables) => Object.keys(variables ?? {}));
  return new Map(
    flags.map((flag) => {
      const at = flag.indexOf("=");
      if (at < 1) throw new Failure("CONFIG_INVALID", "--var takes NAME=value.");
      const name = flag.slice(0, at);
      if (!names.includes(name)) {
        const meant = nearest(name, names);
        throw new Failure("CONFIG_INVALID", `--var ${quote(name)} is not declared under "variables".`, {
          hint: meant ? `Did you mean ${meant}?` : "Declare it in the Journey, or drop the flag.",
        });
      }
      return [name, flag.slice(at + 1)];
    }),
  );
}

/**
 * Gives each declared variable its value: from `--var`, then `TAPHOUND_VAR_NAME`, then its default. One that a step
 * sets, which `setBySteps` names, may begin with none.
 */
export function resolveVariables(
  declared: Variables | undefined,
  assignments: ReadonlyMap<string, string>,
  env: Env,
  setBySteps: ReadonlySet<string> = new Set(),
): VariableValues {
  const values = new Map<string, string>();
  const secrets = new Map<string, string>();
  for (const [name, { default: fallback, secret }] of Object.entries(declared ?? {})) {
    const variable = envNameOf(name);
    if (secret && assignments.has(name)) {
      throw new Failure("CONFIG_INVALID", `${name} is secret, and other processes can read a command line.`, {
        hint: `Set ${variable} instead of --var.`,
      });
    }
    // CI systems hand an undefined variable over as the empty string, which as a pattern would match anything.
    const value = assignments.get(name) || env[variable] || fallback;
    if (value === undefined) {
      if (setBySteps.has(name)) continue;
      const wasEmpty = assignments.has(name) || env[variable] === "";
      throw new Failure("CONFIG_INVALID", `The variable ${name} has no value.`, {
        hint: `Set ${variable}${secret ? "" : `, or pass --var ${name}=value`}.${wasEmpty ? " An empty value counts as none." : ""}`,
      });
    }
    values.set(name, value);
    if (secret && value) secrets.set(name, value);
  }
  return { values, secrets };
}

/** Replaces each `${NAME}` that has a value, and each `$${`. What it gives must not be filled in again. */
export function fillVariables<T extends TextHolder>(holder: T, values: ReadonlyMap<string, string>): T {
  return mapTexts(holder, (text, kind) => fillText(text, kind, (name) => values.get(name)));
}

/** Inside a regular expression a value stands for itself, and so does the `${` that `$${` gives. */
export function fillText(text: string, kind: TextKind, valueFor: (name: string) => string | undefined): string {
  if (!text.includes("${")) return text;
  const fill = (part: Part): string => {
    if (typeof part === "string") return kind === "pattern" ? part.replace(/\\?\$\{/g, "\\$\\{") : part;
    const value = valueFor(part.name);
    if (value === undefined) return placeholder(part.name);
    return kind === "pattern" ? escapePattern(value) : value;
  };
  return partsOf(text).map(fill).join("");
}
