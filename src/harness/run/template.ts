import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { split } from "shlex";
import { Failure } from "../../platform/failure.ts";
import type { Env } from "../../platform/runtime.ts";
import { quote, shorten } from "../../platform/text.ts";
import type { ScriptSpec, TemplateSpec } from "../registry/manifest-schema.ts";
import type { Input } from "../tool.ts";

/** `{name}`, or `{first|second}` for the first that is given. `${NAME}` belongs to the program. */
const PLACEHOLDER = /(?<!\$)\{([A-Za-z_][\w|-]*)\}/g;
const SHELL = /^((ba|z|da|k|mk|fi|a|c|tc)?sh|cmd|pwsh|powershell)(\.exe)?$/i;
const SCRIPT_OPTION = /^(-[a-z]*c[a-z]*|\/[ck]|--?command)$/i;

/** The paths that the harness fills in when a program starts. */
export const RUN_PATHS = ["input", "preview_dir"];

export function resolvePath(root: string, path: string, env: Env): string {
  return /^~($|[/\\])/.test(path) ? resolve(env.HOME || homedir(), `.${path.slice(1)}`) : resolve(root, path);
}

export function namesIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, names = ""]) => names.split("|"));
}

/** A script's path starts at its manifest. */
export function scriptOf({ target }: ScriptSpec, folders: Record<string, string>): string {
  return resolve(folders.tool_dir ?? "", fill(target, folders));
}

export function programOf(spec: TemplateSpec): string {
  return split(spec.target)[0] ?? "";
}

export function unknownNameProblem(template: string, known: readonly string[]): string | undefined {
  const unknown = namesIn(template).find((name) => !known.includes(name));
  return unknown && `{${unknown}} is not known; the names here are ${known.join(", ")}`;
}

/** Why the spec cannot be used, if it cannot. `values` are the names that a caller controls. */
export function specProblem(spec: TemplateSpec, values: string[], folders: string[]): string | undefined {
  const options = spec.options ?? {};
  const stray = Object.keys(options).find((key) => !values.includes(key));
  if (stray) return `options.${stray} is not a property of input_schema`;
  let words: string[];
  try {
    words = [spec.target, ...Object.values(options)].flatMap((template) => split(template));
  } catch (error) {
    return `it cannot be split into words (${(error as Error).message})`;
  }
  const given = [...values, ...RUN_PATHS];
  const unknown = unknownNameProblem([...words, spec.cwd ?? ""].join(" "), [...given, ...folders]);
  if (unknown) return unknown;
  const takesValue = (word = ""): boolean => namesIn(word).some((name) => given.includes(name));
  if (!programOf(spec)) return "the target names no program";
  if (takesValue(words[0])) return "a value cannot choose the program";
  const option = words.find((word) => /^-+\{/.test(word) && takesValue(word));
  if (option) return `${quote(option)} would make an option of a value`;
  const shell = words.findIndex((word) => SHELL.test(basename(word)));
  const script = shell < 0 ? -1 : words.findIndex((word, index) => index > shell && SCRIPT_OPTION.test(word));
  if (script >= 0 && takesValue(words.slice(script + 1).find((word) => !word.startsWith("-")))) {
    return `a value cannot be part of a shell script; pass it after the script, as in: sh -c 'echo "$1"' sh {name}`;
  }
  return undefined;
}

/** The spec's words with values filled in. They were split before, so no value can add a word. */
export function argumentsOf(spec: TemplateSpec, values: Input): string[] {
  const options = Object.entries(spec.options ?? {})
    .filter(([key]) => (lookUp(key, values) ?? false) !== false)
    .map(([, template]) => template);
  return [spec.target, ...options].flatMap((template) => split(template)).flatMap((word) => fillWord(word, values));
}

/** A word with a list in it is repeated for each item. */
function fillWord(word: string, values: Input): string[] {
  const list = namesIn(word).find((name) => Array.isArray(values[name]));
  const filled = list
    ? (values[list] as unknown[]).map((item) => fill(word, { ...values, [list]: item }))
    : [fill(word, values)];
  const option = !word.startsWith("-") && filled.find((text) => text.startsWith("-"));
  if (!option) return filled;
  throw new Failure(
    "CONFIG_INVALID",
    `${namesIn(word).join(" or ")}: ${quote(shorten(option, 60))} begins with "-", so the program would read it as an option.`,
    { hint: "Begin the value with another character; write a file's name as ./-name." },
  );
}

export function fill(template: string, values: Input): string {
  return template.replace(PLACEHOLDER, (_, names: string) => {
    const value = lookUp(names, values);
    const refuse = (problem: string): never => {
      throw new Failure("CONFIG_INVALID", `${names.replaceAll("|", " or ")}: ${problem}.`, {
        hint: "Correct the input.",
      });
    };
    if (value === undefined) refuse("is required");
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text.includes("\0") ? refuse("a program's argument cannot hold a NUL character") : text;
  });
}

function lookUp(names: string, values: Input): unknown {
  const name = names.split("|").find((each) => Object.hasOwn(values, each) && values[each] !== null);
  return name && values[name];
}
