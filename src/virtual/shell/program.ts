import type { Device } from "../device.ts";
import type { Pipe } from "../pipe.ts";

export type Output = (data: Uint8Array | string) => void;

export interface Io {
  stdin: Pipe;
  stdout: Output;
  stderr: Output;
  /** What `/dev/tty` writes to; absent without a pty. */
  terminal?: Output | undefined;
  /** Under `run-as`: the app as which it runs. */
  runsAs?: string;
  /** Reads its environment. */
  variable?(name: string): string | undefined;
  /** Aborts when the program is killed. */
  signal: AbortSignal;
}

/** A program on the device. Returning nothing is exit 0. */
export type Program = (args: string[], io: Io, device: Device) => Exit | Promise<Exit>;
// biome-ignore lint/suspicious/noConfusingVoidType: most programs end without a return statement
export type Exit = number | void;

/** The exit code after SIGKILL. */
export const KILLED = 137;

export function complain(io: Io, message: string, exitCode = 1): number {
  io.stderr(`${message}\n`);
  return exitCode;
}

/** How a system service's shell command reports an exception of `java.lang`. */
export function thrown(io: Io, command: string, exception: string): number {
  return complain(io, `\nException occurred while executing '${command}':\njava.lang.${exception}`, 255);
}

export function printLines(output: Output, lines: readonly string[]): void {
  if (lines.length > 0) output(`${lines.join("\n")}\n`);
}

/** Notes a gap in the simulation, so that it is not mistaken for the client's fault. */
export function unsimulated(what: string[], io: Io, device: Device): number {
  device.record({ kind: "unknown", what: what.join(" ") });
  return complain(io, `Unknown command: ${what.slice(1).join(" ")}`, 255);
}

/** Undefined when the pattern is not valid. */
export function compile(source: string, flags = ""): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

export interface Flags {
  operands: string[];
  has(letter: string): boolean;
  all(letter: string): string[];
  last(letter: string): string | undefined;
}

/** Reads getopt-style arguments. `valued` lists the letters that take a value; `--name=value` is kept under its name. */
export function readFlags(args: readonly string[], valued = ""): Flags {
  const found: [string, string][] = [];
  const operands: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const long = /^--([^=]+)=?(.*)$/s.exec(arg);
    if (arg === "--") operands.push(...rest.splice(0));
    else if (long) found.push([long[1] ?? "", long[2] ?? ""]);
    else if (!/^-./.test(arg)) operands.push(arg);
    else {
      for (let at = 1; at < arg.length; at++) {
        const letter = arg.charAt(at);
        found.push([letter, valued.includes(letter) ? arg.slice(at + 1) || (rest.shift() ?? "") : ""]);
        if (valued.includes(letter)) break;
      }
    }
  }
  const all = (letter: string): string[] => found.filter(([name]) => name === letter).map(([, value]) => value);
  return {
    operands,
    all,
    has: (letter) => all(letter).length > 0,
    last: (letter) => all(letter).at(-1),
  };
}
