import { stripVTControlCharacters } from "node:util";
import { type ArgDef, renderUsage } from "citty";
import type { Command } from "../platform/command.ts";
import { VERSION } from "../platform/runtime.ts";
import { byText } from "../platform/text.ts";
import { commandNamed, commands, topics } from "./commands.ts";
import { type Parameter, parametersOf } from "./parameters.ts";
import { styled } from "./terminal.ts";

const TAGLINE = "Prove that an Android app does what it should";
const FIRST_STEPS = ["taphound demo", "taphound doctor", "taphound verify .taphound/journeys/search.json"];

const JSON_FLAG: ArgDef = { type: "boolean", description: "Print exactly one JSON value on stdout" };

export function valueHintOf({ type, choices, list }: Parameter): string {
  return `${choices?.join("|") ?? type}${list ? "..." : ""}`;
}

function argumentOf(parameter: Parameter): ArgDef {
  const { description, required, fallback, type, positional, list, choices } = parameter;
  const shared = { description, required, default: String(fallback ?? "") || undefined };
  if (positional) return { ...shared, type: "positional", valueHint: list || choices ? valueHintOf(parameter) : "" };
  if (type === "boolean") return { description, type };
  if (!choices) return { ...shared, type: "string", valueHint: valueHintOf(parameter) };
  // citty aligns the flags on the right, so one long list of choices would push them all off the screen.
  const valueHint = list ? "name..." : "name";
  return { ...shared, type: "string", valueHint, description: `${description} [${choices.join(", ")}]` };
}

function commandsUnder(words: readonly string[]): Command[] {
  const prefix = words.map((word) => `${word} `).join("");
  return commands.filter(({ name }) => name.startsWith(prefix)).sort(byText((each) => each.name));
}

function section(title: string, lines: readonly string[]): string {
  return [styled(["underline", "bold"], title), "", ...lines.map((line) => `  ${line}`)].join("\n");
}

function topicsAt(words: readonly string[]): [title: string, commands: Command[]][] {
  return words.length > 0 ? [["COMMANDS", commandsUnder(words)]] : Object.entries(topics);
}

/** Lists every command below `words`, so that one page of help shows them all. citty's list has no headings. */
function groupUsage(words: readonly string[]): string {
  const program = ["taphound", ...words].join(" ");
  const shortName = ({ name }: Command): string => name.split(" ").slice(words.length).join(" ");
  const width = Math.max(...commandsUnder(words).map((command) => shortName(command).length));
  const row = (command: Command): string => `${styled("cyan", shortName(command).padEnd(width))}  ${command.summary}`;
  return [
    `${TAGLINE} (taphound v${VERSION})`,
    section("USAGE", [`${program} <command> [--json]`, `${program} <command> --help`]),
    ...topicsAt(words).map(([title, listed]) => section(title, listed.map(row))),
  ].join("\n\n");
}

function commandUsage(command: Command): Promise<string> {
  const own = parametersOf(command).map((parameter) => [parameter.name, argumentOf(parameter)]);
  return renderUsage({
    meta: { name: `taphound ${command.name}`, version: VERSION, description: command.summary },
    args: { ...Object.fromEntries(own), json: JSON_FLAG },
  });
}

function examplesAt(words: readonly string[]): readonly string[] {
  if (words.length === 0) return FIRST_STEPS;
  return commandNamed(words)?.examples ?? commandsUnder(words).flatMap(({ examples }) => examples.slice(0, 1));
}

export async function helpAt(words: readonly string[], colourful: boolean): Promise<string> {
  const command = commandNamed(words);
  const usage = command ? await commandUsage(command) : groupUsage(words);
  const text = `${usage.trimEnd()}\n\n${section("EXAMPLES", examplesAt(words))}`;
  // citty colours a pipe too, and knows only the value 1 of NO_COLOR.
  const shown = colourful ? text : stripVTControlCharacters(text);
  return shown.replace(/(?<! ) +$/gm, "");
}
