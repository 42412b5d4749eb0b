import { fstatSync } from "node:fs";
import process from "node:process";
import type { styleText } from "node:util";
import { writeAll } from "../platform/descriptors.ts";
import { errnoOf } from "../platform/failure.ts";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/**
 * Writes all of `text` before it returns, so that exiting cuts nothing off. It avoids `process.stdout`, whose streams
 * take milliseconds to load. Gives the error if the text was lost, as on a full disk.
 */
export function write(descriptor: number, text: string): Error | undefined {
  try {
    writeAll(descriptor, text);
    return undefined;
  } catch (error) {
    // The reader has gone and wants no more, as after `| head`. Windows calls that EOF.
    return errnoOf(error) === "EPIPE" || errnoOf(error) === "EOF" ? undefined : (error as Error);
  }
}

export function isTerminal(descriptor: number): boolean {
  try {
    // The cheap test spares pipes and files the loading of node:tty.
    return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
  } catch {
    return false;
  }
}

export function usesColour(descriptor: number): boolean {
  return !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(descriptor);
}

/** Always styled: the caller knows which stream the text is for, and asks `usesColour`. */
export function styled(format: Parameters<typeof styleText>[0], text: string): string {
  return process.getBuiltinModule("node:util").styleText(format, text, { validateStream: false });
}
