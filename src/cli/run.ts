import process from "node:process";
import { catalogue } from "../commands/list.ts";
import type { Command } from "../platform/command.ts";
import type { Answer, CommandContext } from "../platform/command-context.ts";
import { type ExitCode, errorAnswer, Failure, toFailure } from "../platform/failure.ts";
import { VERSION } from "../platform/runtime.ts";
import { printable } from "../platform/text.ts";
import { terminalAsk } from "./ask.ts";
import { noSuchCommand, type Route, routeOf } from "./commands.ts";
import { parseInput, uncheckedInput } from "./parse.ts";
import { progress } from "./progress.ts";
import { enterProject } from "./project.ts";
import { supervise } from "./supervise.ts";
import { STDOUT, usesColour, write } from "./terminal.ts";
import { failureText, fieldsText } from "./text.ts";
import { toolsOf } from "./tools.ts";

export interface CommandLine extends Route {
  json: boolean;
  help: boolean;
  version: boolean;
}

/** Takes out the flags that every command has, wherever they stand before a `--`. */
export function readCommandLine(args: readonly string[]): CommandLine {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const head = args.slice(0, end).map((arg) => arg.replace(/^(--json|--help)=true$/, "$1"));
  const own = head.filter((arg) => !/^((--json|--help)(=false)?|-h)$/.test(arg));
  const helpWord = own[0] === "help";
  return {
    ...routeOf([...own.slice(helpWord ? 1 : 0), ...args.slice(end)]),
    json: head.includes("--json"),
    help: helpWord || args.length === 0 || head.includes("--help") || head.includes("-h"),
    version: own.length === 1 && ["--version", "-v", "-V"].includes(own[0] ?? ""),
  };
}

/** Runs one command line, prints its one answer, and gives the exit code. It never throws. */
export async function runCli(args: readonly string[]): Promise<ExitCode> {
  const line = readCommandLine(args);
  const { command, json } = line;
  let answered = false;
  const print = (answer: Answer, text = ""): ExitCode => {
    const output = json ? JSON.stringify(answer) : text.trimEnd();
    const lost = output && !answered ? write(STDOUT, `${output}\n`) : undefined;
    answered = true;
    if (lost) throw new Failure("IO_ERROR", `The answer could not be written to stdout: ${lost.message}`);
    return answer.exitCode;
  };
  try {
    if (line.version) return print({ status: "version", exitCode: 0, version: VERSION } as Answer, VERSION);
    if (line.help && (command || (line.rest[0] ?? "-").startsWith("-"))) {
      const help = await (await import("./help.ts")).helpAt(line.words, !json && usesColour(STDOUT));
      return print({ status: "help", exitCode: 0, help } as Answer, help);
    }
    if (!command) throw noSuchCommand(line);
    const answer = await supervise(async (signal) => {
      if (command.beforeChecks) {
        const { input, cwd } = enterProject(command, uncheckedInput(command, line.rest), process.cwd());
        await command.beforeChecks(input, cwd);
      }
      const { input, cwd } = enterProject(command, await parseInput(command, line.rest), process.cwd());
      const context = { ...contextOf(signal, json), cwd, answerEarly: json ? print : undefined };
      return command.run(input, { ...context, tools: toolsOf(input, context) });
    });
    return print(answer, json ? "" : printable(await (command.render ?? fieldsText)(answer)));
  } catch (error) {
    const { answer, text } = await explain(error, command);
    const isOnStdout = json && !answered && !write(STDOUT, `${JSON.stringify(answer)}\n`);
    if (!isOnStdout) progress(text, "fail");
    return answer.exitCode;
  }
}

async function explain(error: unknown, command: Command | undefined): Promise<{ answer: Answer; text: string }> {
  if (command?.envelope) {
    const answer = (await import("../harness/envelope.ts")).failureEnvelope(error);
    return { answer, text: `${answer.error.type}: ${answer.error.message}\n  ${answer.error.fix}` };
  }
  const failure = toFailure(error);
  return { answer: errorAnswer(failure), text: failureText(failure) };
}

function contextOf(signal: AbortSignal, json: boolean): Omit<CommandContext, "cwd"> {
  return {
    catalogue,
    ask: terminalAsk(signal),
    progress,
    signal,
    env: process.env,
    audience: json ? "program" : "person",
    readStdin: async () => (await import("./stdin.ts")).readStdin(signal),
  };
}
