import * as v from "valibot";
import type { Command } from "../platform/command.ts";
import { Failure } from "../platform/failure.ts";
import { nearest, quote, shorten } from "../platform/text.ts";
import { helpHint } from "./commands.ts";
import { type Parameter, parametersOf } from "./parameters.ts";

const isFlag = (arg: string): boolean => /^(--|-[A-Za-z][\w-]*(=|$))/.test(arg);

/** Turns the arguments after a command's name into its input, or fails naming the argument at fault. */
export async function parseInput(command: Command, args: readonly string[]): Promise<Record<string, unknown>> {
  const parameters = parametersOf(command);
  const code = command.badValueCode ?? "CONFIG_INVALID";
  const hint = helpHint([command.name]);
  const input: Record<string, unknown> = {};
  for (const [parameter, texts] of sortArguments(command, parameters, args)) {
    const values: unknown[] = [];
    for (const text of texts) {
      if (parameter.type !== "json") values.push(scalarOf(parameter, text));
      else values.push((await import("../workspace/json-file.ts")).parseJson(text, parameter.label, { code }));
    }
    input[parameter.key] = parameter.list ? values : values[0];
  }
  const result = v.safeParse(command.input, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const parameter = parameters.find(({ key }) => key === issue.path?.[0]?.key);
  if (!parameter) throw new Failure(code, issue.message, { hint });
  const { validate } = await import("../platform/validate.ts");
  const schema = command.input.entries[parameter.key] as v.GenericSchema;
  validate(schema, input[parameter.key], parameter.label, code, hint);
  throw new Failure(code, `${parameter.label}: ${issue.message}`, { hint });
}

/** The value after each flag, by the flag's key, from arguments that may be wrong in any way. */
export function uncheckedInput(command: Command, args: readonly string[]): Record<string, string> {
  const input: Record<string, string> = {};
  for (const { key, label } of parametersOf(command)) {
    const at = args.findIndex((arg) => arg.split("=", 1)[0] === label);
    const value = args[at] === label ? args[at + 1] : args[at]?.slice(label.length + 1);
    if (value) input[key] = value;
  }
  return input;
}

/** Text that is no number or boolean stays text, for the schema to refuse. */
function scalarOf({ type }: Parameter, text: string): unknown {
  if (type === "number" && /^-?(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  if (type === "boolean" && (text === "true" || text === "false")) return text === "true";
  return text;
}

/**
 * Gives each parameter its arguments. citty's own parser would accept unknown flags, keep only the last of a repeated
 * one and read a missing value as "": each a way to verify something other than what was asked.
 */
export function sortArguments(
  command: Command,
  parameters: readonly Parameter[],
  args: readonly string[],
): Map<Parameter, string[]> {
  const refuse = (message: string, hint = helpHint([command.name])): never => {
    throw new Failure("CONFIG_INVALID", message, { hint });
  };
  const flags = parameters.filter(({ positional }) => !positional);
  const spelledOut = (label: string): boolean => args.some((arg) => arg.split("=", 1)[0] === label);
  const positionals = parameters.filter(
    ({ positional, key, label }) => positional || (key === command.bare && !spelledOut(label)),
  );
  const given = new Map<Parameter, string[]>();
  const give = (parameter: Parameter, text: string): void => {
    const texts = given.get(parameter) ?? [];
    if (texts.push(text) > 1 && !parameter.list) refuse(`${parameter.label} is given twice.`);
    given.set(parameter, texts);
  };
  let flagsEnded = false;
  let awaited: Parameter | undefined;
  let openList: Parameter | undefined;
  for (const [at, arg] of args.entries()) {
    if (flagsEnded || !isFlag(arg)) {
      const parameter = awaited ?? openList ?? positionals.find((next) => next.list || !given.has(next));
      give(parameter ?? refuse(`\`${command.name}\` takes no argument ${quote(shorten(arg, 200))} here.`), arg);
      awaited = undefined;
    } else if (awaited) {
      refuse(`${awaited.label} needs a value.`, `Give one; if it begins with a dash, write ${awaited.label}=VALUE.`);
    } else if (arg === "--") {
      flagsEnded = true;
      openList = undefined;
    } else {
      const [label = arg] = arg.split("=", 1);
      const flag = flags.find((known) => known.label === label) ?? refuse(unknownFlag(command, parameters, label));
      const alone = command.alone?.[flag.key];
      if (label !== arg) give(flag, arg.slice(label.length + 1));
      else if (flag.type === "boolean") give(flag, "true");
      else if (alone !== undefined && isFlag(args[at + 1] ?? "--")) give(flag, alone);
      else awaited = flag;
      // Beside positionals, `--var A=1 cart.json` must leave the file to them.
      openList = flag.list && positionals.length === 0 ? flag : undefined;
    }
  }
  if (awaited) refuse(`${awaited.label} needs a value.`);
  const missing = parameters.filter((parameter) => parameter.required && !given.has(parameter));
  if (missing.length > 0) refuse(`\`${command.name}\` needs ${missing.map(({ label }) => label).join(" and ")}.`);
  return given;
}

function unknownFlag(command: Command, parameters: readonly Parameter[], label: string): string {
  if (["--json", "--help"].includes(label)) return `${label} takes no value but true or false.`;
  const name = nearest(label.replace(/^-+/, ""), [...parameters.map((known) => known.name), "json", "help"]);
  const positional = parameters.find((known) => known.positional && known.name === name);
  const advice = positional ? ` Give ${positional.label} without a flag.` : name ? ` Did you mean --${name}?` : "";
  return `\`${command.name}\` has no flag ${quote(shorten(label, 200))}.${advice}`;
}
