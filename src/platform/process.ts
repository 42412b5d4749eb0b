import { Buffer } from "node:buffer";
import { accessSync, constants, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import process from "node:process";
import { spawn } from "#spawn";
import type { Child, SpawnOptions } from "./child.ts";
import { Failure, type FailureCode } from "./failure.ts";
import type { Env } from "./runtime.ts";
import { within } from "./time.ts";

export { type Child, spawn };

/** A runaway program must not fill memory. */
const MAX_OUTPUT_MIB = 64;

const DRAIN_MS = 2_000;

export interface Finished {
  exitCode: number;
  stdout: Buffer;
  stderr: Buffer;
  timedOut: boolean;
}

export interface RunOptions extends Pick<SpawnOptions, "env" | "cwd"> {
  timeoutMs: number;
  signal?: AbortSignal;
  input?: string;
  /** The code to fail with when it prints too much; IO_ERROR by default. */
  overflowCode?: FailureCode;
}

/** Runs a program to its end, without a shell. A time-out, an abort or too much output ends its whole process tree. */
export async function run(argv: readonly string[], options: RunOptions): Promise<Finished> {
  const { env, cwd, timeoutMs, signal, input } = options;
  signal?.throwIfAborted();
  const child = spawn(argv, {
    env,
    cwd,
    stdin: input !== undefined,
    detached: true,
  });
  if (input !== undefined) {
    child.write(input);
    child.closeStdin();
  }
  let timedOut = false;
  let overflowed = false;
  const overflow = (): void => {
    overflowed = true;
    end();
  };
  const stdout = collect(child.stdout, overflow);
  const stderr = collect(child.stderr, overflow);
  const end = (): void => {
    killTree(child);
    stdout.cancel();
    stderr.cancel();
  };
  const timer = setTimeout(() => {
    timedOut = true;
    end();
  }, timeoutMs);
  signal?.addEventListener("abort", end);
  try {
    const exitCode = await child.exited;
    clearTimeout(timer);
    const output = Promise.all([stdout.bytes, stderr.bytes]);
    // A daemon that the program left behind, as Gradle does, can hold the pipes open for good.
    await within<unknown>(output, DRAIN_MS, () => [stdout.cancel(), stderr.cancel()]);
    const [out, err] = await output;
    signal?.throwIfAborted();
    if (overflowed) {
      const message = `${basename(argv[0] ?? "")} printed more than the limit of ${MAX_OUTPUT_MIB} MiB, and was ended.`;
      throw new Failure(options.overflowCode ?? "IO_ERROR", message, {
        hint: "Have it print less, or write to a file.",
      });
    }
    return { exitCode, stdout: out, stderr: err, timedOut };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
  }
}

/** Reads a stream to its end. One that passes the limit gives no bytes at all. */
export function collect(
  stream: ReadableStream<Uint8Array>,
  onOverflow?: () => void,
): {
  bytes: Promise<Buffer>;
  cancel(): void;
} {
  const reader = stream.getReader();
  const drain = async (): Promise<Buffer> => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > MAX_OUTPUT_MIB * 1024 * 1024) {
        onOverflow?.();
        return Buffer.alloc(0);
      }
      chunks.push(next.value);
    }
    return Buffer.concat(chunks);
  };
  return { bytes: drain(), cancel: () => void reader.cancel().catch(() => {}) };
}

/** Calls back with each line of a stream, without its LF or CRLF. */
export async function eachLine(stream: ReadableStream<Uint8Array>, onLine: (line: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of stream) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
  }
  if (rest) onLine(rest);
}

/** Ends a detached child and everything that it started. */
export function killTree(child: Child): void {
  try {
    if (process.platform === "win32")
      spawn(["taskkill", "/pid", String(child.pid), "/t", "/f"], {
        env: process.env,
      });
    else {
      for (const pid of linuxDescendants(child.pid)) killQuietly(pid);
      process.kill(-child.pid, "SIGKILL");
    }
  } catch {
    child.kill();
  }
}

/** Those that left the child's process group are found only by their parentage. */
function linuxDescendants(pid: number): number[] {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    const children = threads.flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.map(Number).flatMap((child) => [child, ...linuxDescendants(child)]);
  } catch {
    return [];
  }
}

function killQuietly(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

/** Finds a program on the PATH of `env`, then in `extraFolders`. */
export function findProgram(name: string, env: Env, extraFolders: readonly string[] = []): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  return [...(env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean), ...extraFolders]
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
