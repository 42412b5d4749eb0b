import type { Command, Script } from "./parse.ts";

/** On Android these are shell scripts, which start `cmd` or a runtime as a second process. */
const SCRIPTS = new Set(["am", "pm", "input", "settings", "wm", "ime", "monkey"]);

/** How many processes a program starts besides its own. */
export function childrenOf(program: string): number {
  return Number(SCRIPTS.has(program) || program === "timeout");
}

/** mksh, forked to run one simple command, turns into that program. For anything more it forks again. */
export function isOneCommand(body: Script | Command): boolean {
  if (!Array.isArray(body)) return body.kind === "simple";
  const commands = body.flatMap(({ pipelines }) => pipelines.flatMap(({ commands }) => commands));
  return commands.length === 1 && commands.every(isOneCommand);
}
