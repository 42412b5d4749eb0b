import { Buffer } from "node:buffer";
import { writeSync } from "node:fs";
import { errnoOf } from "./failure.ts";
import { sleepSync } from "./time.ts";

/** A pipe may be set not to block. This tries a read or a write of one until it is ready. */
export function whenReady(call: () => number): number {
  for (;;) {
    try {
      return call();
    } catch (error) {
      if (errnoOf(error) !== "EAGAIN") throw error;
      sleepSync(1);
    }
  }
}

export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) written += whenReady(() => writeSync(descriptor, bytes, written));
}
