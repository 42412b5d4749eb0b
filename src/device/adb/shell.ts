import { Failure } from "../../platform/failure.ts";
import { type Child, collect, eachLine, killTree } from "../../platform/process.ts";
import { shorten } from "../../platform/text.ts";
import { inBackground, within } from "../../platform/time.ts";
import { type Adb, CALL_TIMEOUT_MS, hung } from "./adb.ts";

export interface ShellResult {
  /** stdout and stderr together. */
  output: string;
  exitCode: number;
}

export interface RunOptions {
  timeoutMs?: number;
  /** Exit codes besides 0 that are an answer and no failure. */
  okExits?: readonly number[];
}

type LineFilter = (line: string) => boolean;

/** A small emulator that has just booted can take this long over any command. */
export const COMMAND_TIMEOUT_MS = 30_000;
const HEARTBEAT_MS = 2_500;

/** A command without any of these is one program with its arguments. */
const SHELL_SYNTAX = /[;&|<>#\n]/;

const MAX_MESSAGE_LENGTH = 300;

/** Makes any text one word of the device's shell, which expands nothing in it. */
export function shellWord(text: string | number): string {
  const word = String(text);
  if (word.includes("\0")) throw new Failure("CONFIG_INVALID", "Text for the device cannot hold a NUL character.");
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function shellLine(...words: (string | number)[]): string {
  return words.map(shellWord).join(" ");
}

/** A message names a command by its first two words, since the rest may hold a secret. */
function nameOf(command: string): string {
  return command.split(" ", 2).join(" ");
}

function withoutStackTrace(output: string): string {
  const lines = output.split("\n").filter((line) => !/^\s+at /.test(line));
  return lines.join(" ").trim();
}

/** One long-lived `adb shell`. Commands go in on stdin, so that they are in no process's arguments on the host. */
class Session {
  readonly #child: Child;
  readonly #marker = `taphound-${crypto.randomUUID()}`;
  #lines: string[] = [];
  #pending: PromiseWithResolvers<ShellResult> | undefined;
  #keep: LineFilter | undefined;
  #lost: Failure | undefined;

  constructor(adb: Adb) {
    this.#child = adb.start(["shell", "-T"]);
    const errors = collect(this.#child.stderr).bytes;
    void eachLine(this.#child.stdout, (line) => this.#take(line)).then(async () => {
      this.fail(adb.lost((await errors).toString()));
    });
  }

  get alive(): boolean {
    return !this.#lost;
  }

  run(command: string, keep?: LineFilter): Promise<ShellResult> {
    this.#pending = Promise.withResolvers();
    this.#keep = keep;
    // The subshell turns into a lone program. In braces, it would start a second process for it.
    const body = SHELL_SYNTAX.test(command) ? `{ ${command}\n}` : command;
    // The output and the marker go out in one write. TCP would hold a second small one back for up to 40 ms.
    this.#child.write(`o=$(${body} </dev/null 2>&1); print -r -- "\${o}${this.#marker} $?"\n`);
    return this.#pending.promise;
  }

  fail(failure: Failure): void {
    this.#lost = failure;
    this.#pending?.reject(failure);
  }

  #take(line: string): void {
    const at = line.indexOf(this.#marker);
    if (at < 0) {
      this.#lines.push(line);
      return;
    }
    const lines = [...this.#lines, line.slice(0, at)];
    const output = (this.#keep ? lines.filter(this.#keep) : lines).join("\n");
    this.#lines = [];
    this.#pending?.resolve({ output, exitCode: Number(line.slice(at + this.#marker.length)) });
    this.#pending = undefined;
  }

  async end(): Promise<void> {
    killTree(this.#child);
    await this.#child.exited;
  }
}

/** Runs short commands on one device, each on an idle session, so that they can overlap and none pays for a start. */
export class Shell {
  readonly #adb: Adb;
  readonly #sessions: Session[] = [];
  readonly #idle: Session[] = [];
  #closed = false;
  #heartbeat: Promise<void> | undefined;
  /** Set once the device has gone or hung. Every later command fails with it at once. */
  lost: Failure | undefined;

  constructor(adb: Adb) {
    this.#adb = adb;
  }

  /** Gives what a command printed. A bad exit code fails, with the device's own message. */
  async run(command: string, { timeoutMs, okExits = [] }: RunOptions = {}): Promise<string> {
    const { output, exitCode } = await this.attempt(command, timeoutMs);
    if (exitCode === 0 || okExits.includes(exitCode)) return output;
    const said = shorten(withoutStackTrace(output), MAX_MESSAGE_LENGTH) || "it printed nothing";
    throw new Failure("DEVICE_UNAVAILABLE", `\`${nameOf(command)}\` failed on the device (exit ${exitCode}): ${said}`, {
      hint: 'Check that the device has finished booting. Some phones also need "USB debugging (Security settings)" switched on.',
    });
  }

  /** The lines of a command's output that match. The host filters them, since `grep` would cost the device two processes. */
  async grep(command: string, pattern: string): Promise<string> {
    const wanted = new RegExp(pattern);
    const keep = (line: string): boolean => wanted.test(line);
    return (await this.attempt(command, COMMAND_TIMEOUT_MS, keep)).output;
  }

  /** For a caller that judges the exit code itself. It fails only if the device is lost, or the command does not end. */
  async attempt(command: string, timeoutMs = COMMAND_TIMEOUT_MS, keep?: LineFilter): Promise<ShellResult> {
    const heartbeat = setInterval(() => inBackground(this.confirmAlive()), HEARTBEAT_MS);
    try {
      const result = await this.#send(command, timeoutMs, keep);
      this.#adb.record(`adb shell ${command}`, result.output, result.exitCode);
      return result;
    } finally {
      clearInterval(heartbeat);
    }
  }

  /**
   * A command may be slow on a device that is only busy. So while one is open, the shell is asked for nothing at all,
   * and only if that gets no answer is the device lost.
   */
  confirmAlive(): Promise<void> {
    this.#heartbeat ??= this.#send("true", CALL_TIMEOUT_MS).then(
      () => (this.#heartbeat = undefined),
      (failure) => this.#lose(failure),
    );
    return this.#heartbeat;
  }

  async #send(command: string, timeoutMs: number, keep?: LineFilter): Promise<ShellResult> {
    if (this.lost) throw this.lost;
    if (this.#closed) throw new Failure("INTERNAL_ERROR", "The device is already closed.");
    const session = this.#takeSession();
    const answer = session.run(command, keep).catch((failure) => this.#lose(failure));
    const result = await within(answer, timeoutMs, () => {
      throw hung(`adb shell ${nameOf(command)}`, timeoutMs);
    });
    this.#idle.push(session);
    return result;
  }

  #lose(failure: Failure): never {
    this.lost ??= failure;
    // The other commands are waiting for the same device, and have a much longer deadline.
    for (const session of this.#sessions) session.fail(this.lost);
    throw this.lost;
  }

  #takeSession(): Session {
    const idle = this.#idle.pop();
    if (idle) return idle.alive ? idle : this.#takeSession();
    const session = new Session(this.#adb);
    this.#sessions.push(session);
    return session;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#sessions.map((session) => session.end()));
  }
}
