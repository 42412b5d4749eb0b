import { catalogue, TOPICS } from "../commands/list.ts";
import mcp from "../mcp/command.ts";
import type { Command } from "../platform/command.ts";
import { Failure } from "../platform/failure.ts";
import { nearest, quote } from "../platform/text.ts";

export const commands: readonly Command[] = [...catalogue, mcp];

export const topics = { ...TOPICS, "CODING AGENTS": [mcp, ...TOPICS["CODING AGENTS"]] };

/** What other tools have as commands, and TapHound has as steps. */
const GESTURES = /^(tap|click|press|type|fill|input|swipe|scroll|back|wait|open|launch)$/;

export interface Route {
  /** The leading arguments that name a command or a group of commands. None for the program itself. */
  words: string[];
  command: Command | undefined;
  rest: string[];
}

/** The words that may follow `words`: `["generation"]` gives `start`, `step` and so on. */
function wordsAfter(words: readonly string[]): string[] {
  const prefix = words.map((word) => `${word} `).join("");
  const next = commands.flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length).split(" ", 1) : []));
  return [...new Set(next)].sort();
}

export function commandNamed(words: readonly string[]): Command | undefined {
  return commands.find(({ name }) => name === words.join(" "));
}

export function routeOf(args: readonly string[]): Route {
  const words: string[] = [];
  for (const arg of args) {
    if (!wordsAfter(words).includes(arg)) break;
    words.push(arg);
  }
  return { words, command: commandNamed(words), rest: args.slice(words.length) };
}

export function helpHint(words: readonly string[]): string {
  return `Run \`${["taphound", ...words, "--help"].join(" ")}\`.`;
}

/** Says why a route that ends on a group, or on nothing, names no command. */
export function noSuchCommand({ words, rest: [typed] }: Route): Failure {
  const choices = wordsAfter(words);
  const hint = helpHint(words);
  if (typed === undefined || typed.startsWith("-")) {
    const place = typed === undefined ? "" : `, before ${quote(typed)}`;
    const message = `\`${["taphound", ...words].join(" ")}\` needs a command${place}: ${choices.join(", ")}.`;
    return new Failure("CONFIG_INVALID", message, { hint });
  }
  if (words.length === 0 && GESTURES.test(typed)) {
    const message = `Unknown command ${quote(typed)}. To act on the app, give \`taphound do\` a step.`;
    return new Failure("CONFIG_INVALID", message, { hint: `For example: ${commandNamed(["do"])?.examples[0]}` });
  }
  const sibling = nearest(typed, choices);
  const namesakes = commands
    .map(({ name }) => name)
    .filter((name) => name.endsWith(` ${typed}`))
    .sort();
  // The word `lint` is close to `init`, but the last word of `journey lint` is the better guess.
  const meant = sibling && (words.length > 0 || namesakes.length === 0) ? [[...words, sibling].join(" ")] : namesakes;
  const advice = meant.length
    ? `Did you mean ${meant.map((name) => `\`taphound ${name}\``).join(" or ")}?`
    : `The commands here are ${choices.join(", ")}.`;
  return new Failure("CONFIG_INVALID", `Unknown command ${quote([...words, typed].join(" "))}. ${advice}`, { hint });
}
