import type { Buffer } from "node:buffer";
import process from "node:process";
import { stripVTControlCharacters } from "node:util";
import { Failure } from "../../platform/failure.ts";
import { run } from "../../platform/process.ts";
import type { Redactor } from "../redaction/redact.ts";
import { locateProgram } from "../registry/requirements.ts";
import type { Workplace } from "../tool.ts";

const TAIL_LENGTH = 600;

export interface Ran {
  /** As printed, secrets and all. */
  stdout: Buffer;
  stderr: Buffer;
  /** Set unless it exited with 0 in time. */
  failure?: Failure;
  /** The failure in a few words, with nothing of what the program printed. */
  problem?: string;
}

export interface ProgramOptions extends Workplace {
  cwd: string;
  timeoutSeconds: number;
  stdin?: string;
  /** What a failure calls it, in place of the program's name. */
  label?: string;
  redact: Redactor;
}

/** Colour codes would split a secret in two, and keep JSON from parsing. */
export function textOf(bytes: Uint8Array): string {
  return stripVTControlCharacters(new TextDecoder().decode(bytes));
}

/** Runs another tool's program, without a shell. */
export async function runProgram([name = "", ...args]: readonly string[], options: ProgramOptions): Promise<Ran> {
  const { cwd, env, signal, timeoutSeconds, redact, stdin, label = name } = options;
  const program = locateProgram(name, options);
  if (!program) {
    throw new Failure("ENVIRONMENT_MISSING_TOOL", `The program ${name} was not found.`, {
      hint: `Install ${name} and put it on PATH.`,
    });
  }
  // Windows hands a batch file's arguments to cmd.exe, which has no safe way to quote these.
  if (process.platform === "win32" && /\.(cmd|bat)$/i.test(program) && args.some((arg) => /["%!^&|<>\r\n]/.test(arg))) {
    const message = `${name} is a batch file, so its arguments cannot hold a line break or any of " % ! ^ & | < >.`;
    throw new Failure("CONFIG_INVALID", message, { hint: "Correct the input." });
  }
  const finished = await run([program, ...args], {
    cwd,
    env,
    signal,
    timeoutMs: timeoutSeconds * 1000,
    input: stdin,
    overflowCode: "TOOL_OUTPUT_INVALID",
  });
  const ran = { stdout: finished.stdout, stderr: finished.stderr };
  if (finished.timedOut) {
    const message = `${label} was ended after ${timeoutSeconds} s, with all that it had started.`;
    return {
      ...ran,
      problem: `was ended after ${timeoutSeconds} s`,
      failure: new Failure("TOOL_TIMEOUT", message, { hint: "Find what it waits for, or raise timeout_seconds." }),
    };
  }
  if (finished.exitCode === 0) return ran;
  const tail = redact
    .text([ran.stderr, ran.stdout].map((bytes) => textOf(bytes).replaceAll("\0", "").trim()).find(Boolean) ?? "")
    .slice(-TAIL_LENGTH)
    .toWellFormed();
  const message = `${label} exited with ${finished.exitCode}${tail ? `: ${tail}` : "."}`;
  return {
    ...ran,
    problem: `exited with ${finished.exitCode}`,
    failure: new Failure("TOOL_FAILED", message, { hint: "Fix what the program reports, then run it again." }),
  };
}
