import process from "node:process";
import { stripVTControlCharacters } from "node:util";
import { run } from "../../platform/process.ts";
import { HarnessError } from "../envelope.ts";
import type { Redactor } from "../redaction/redact.ts";
import { locateProgram } from "../registry/requirements.ts";
import type { Workplace } from "../tool.ts";

const TAIL_LENGTH = 600;

export interface Ran {
  /** As printed, secrets and all. */
  stdout: string;
  stderr: string;
  /** Set unless it exited with 0 in time. */
  trouble?: HarnessError;
}

export interface ProgramOptions extends Workplace {
  cwd: string;
  timeoutSeconds: number;
  redact: Redactor;
}

/** Runs another tool's program, without a shell. */
export async function runProgram([name = "", ...args]: readonly string[], options: ProgramOptions): Promise<Ran> {
  const { cwd, env, signal, timeoutSeconds, redact } = options;
  const program = locateProgram(name, options);
  if (!program) {
    throw new HarnessError(
      "missing_dependency",
      `The program ${name} was not found.`,
      `Install ${name} and put it on PATH.`,
    );
  }
  // Windows hands a batch file's arguments to cmd.exe, which has no safe way to quote these.
  if (process.platform === "win32" && /\.(cmd|bat)$/i.test(program) && args.some((arg) => /["%!^&|<>\r\n]/.test(arg))) {
    const message = `${name} is a batch file, so its arguments cannot hold a line break or any of " % ! ^ & | < >.`;
    throw new HarnessError("invalid_input", message, "Correct the input.");
  }
  const finished = await run([program, ...args], { cwd, env, signal, timeoutMs: timeoutSeconds * 1000 });
  const decode = (bytes: Uint8Array): string => stripVTControlCharacters(new TextDecoder().decode(bytes));
  const ran = { stdout: decode(finished.stdout), stderr: decode(finished.stderr) };
  if (finished.timedOut) {
    const message = `${name} was ended after ${timeoutSeconds} s, with all that it had started.`;
    return {
      ...ran,
      trouble: new HarnessError("backend_timeout", message, "Find what it waits for, or raise timeout_seconds."),
    };
  }
  if (finished.exitCode === 0) return ran;
  const tail = redact
    .text(ran.stderr.trim() || ran.stdout.trim())
    .slice(-TAIL_LENGTH)
    .toWellFormed();
  const message = `${name} exited with ${finished.exitCode}${tail ? `: ${tail}` : "."}`;
  return {
    ...ran,
    trouble: new HarnessError("backend_failed", message, "Fix what the program reports, then run it again."),
  };
}
