import type { Output } from "./program.ts";

const holders = new WeakMap<Output, Promise<unknown>>();

/** `cmd` hands its output to system_server, which keeps it open until `done`, even if `cmd` is killed before that. */
export function holdOpen(output: Output, done: Promise<unknown>): void {
  holders.set(output, Promise.all([holders.get(output), done]));
}

/** Resolves when a pipe that its own writer has closed really ends. Undefined if nothing holds it open. */
export function heldUntil(output: Output): Promise<unknown> | undefined {
  return holders.get(output);
}
