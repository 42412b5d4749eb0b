/**
 * The child process that holds a run's sandbox. A script waits for `http` without yielding, and may spin in order to
 * sleep, so it cannot share a thread with the run. Each line in is a script or an answer, and each line out a question or a result.
 */

import { readSync } from "node:fs";
import type { ScriptInput } from "../../journey/maestro/script/capabilities.ts";
import { loadSandbox } from "../../journey/maestro/script/sandbox.ts";
import { whenReady, writeAll } from "../../platform/descriptors.ts";

/** The parent sends one line and then waits, so a read never holds the start of another. */
function receive<Message>(): Message {
  const chunks: Buffer[] = [];
  do {
    const buffer = Buffer.alloc(65_536);
    const length = whenReady(() => readSync(0, buffer));
    if (length === 0) process.exit(0);
    chunks.push(buffer.subarray(0, length));
  } while (chunks.at(-1)?.at(-1) !== 0x0a);
  return JSON.parse(Buffer.concat(chunks).toString());
}

function send(message: object): void {
  writeAll(1, `${JSON.stringify(message)}\n`);
}

export async function serveScripts(): Promise<never> {
  const sandbox = (await loadSandbox())({ isImport: false });
  for (;;) {
    const { script = "", env, envIfSet = {}, copiedText, limitMs } = receive<ScriptInput & { limitMs: number }>();
    const names = new Map([...Object.entries(envIfSet).filter(([, value]) => value), ...Object.entries(env ?? {})]);
    const host = (what: string, detail: unknown): unknown => {
      if (what === "env") return names.get(String(detail));
      if (what === "copiedText") return copiedText;
      send({ http: detail });
      const { response, error } = receive<{ response?: object; error?: string }>();
      if (error !== undefined) throw new Error(error);
      return response;
    };
    send({ result: sandbox.evaluate(script, host, limitMs) });
  }
}
