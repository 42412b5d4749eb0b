/** A process of its own, which holds in memory the secrets that a session's steps have brought back. */
import { existsSync, mkdtempSync, rmdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { Failure } from "../../platform/failure.ts";
import { eachLine, spawn } from "../../platform/process.ts";
import { type Env, selfCommand } from "../../platform/runtime.ts";
import { isPrivateFolder } from "../../platform/temporary.ts";

const IDLE_MS = 12 * 60 * 60 * 1_000;
const CHECK_MS = 5_000;
const ANSWER_MS = 10_000;
const ON_WINDOWS = process.platform === "win32";

/** A request is one line: one of these, or the JSON to hold from now on. The answer is the JSON that is held. */
export const GIVE = "give";
export const END = "end";

/** Serves until it is told to end, has been idle for long, or the session's `file` has been deleted. */
export async function holdSecrets([address = "", file = ""]: readonly string[]): Promise<number> {
  const ended = Promise.withResolvers<unknown>();
  let held = "null";
  let usedAt = Date.now();
  const server = createServer((socket) => {
    socket.on("error", () => {});
    createInterface({ input: socket })
      .on("error", () => {})
      .once("line", (line) => {
        usedAt = Date.now();
        if (line !== GIVE) held = line === END ? "null" : line;
        socket.end(`${held}\n`, () => line === END && ended.resolve(undefined));
      });
  });
  server.on("error", ended.resolve).listen(address, () => process.stdout.write("listening\n"));
  setInterval(() => (Date.now() - usedAt > IDLE_MS || !existsSync(file)) && ended.resolve(undefined), CHECK_MS);
  await ended.promise;
  server.close();
  if (!ON_WINDOWS) rmSync(address, { force: true });
  if (!ON_WINDOWS) rmdirSync(dirname(address));
  return 0;
}

/** Gives the address of a new holder, which only this user can write to. */
export async function startHolder(file: string, env: Env): Promise<string> {
  const address = ON_WINDOWS
    ? `\\\\.\\pipe\\taphound-${crypto.randomUUID()}`
    : join(mkdtempSync(join(tmpdir(), "taphound-")), "secrets");
  const holder = spawn([...selfCommand(), "hold-secrets", address, file], { env, detached: true });
  holder.unref();
  if (await new Promise((resolve) => eachLine(holder.stdout, resolve).then(resolve))) return address;
  throw new Failure("IO_ERROR", `The session's secrets could not be kept: no socket could be opened at ${address}.`, {
    hint: "Allow local sockets in this sandbox, or set TMPDIR to a folder with a short path.",
  });
}

/** Undefined if the holder has gone. */
export function askHolder(address: string, request: string): Promise<string | undefined> {
  if (!ON_WINDOWS && (!isAbsolute(address) || !isPrivateFolder(dirname(address)))) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const socket = connect(address, () => socket.write(`${request}\n`));
    socket.setTimeout(ANSWER_MS, () => socket.destroy());
    socket.on("error", () => {}).on("close", () => resolve(undefined));
    createInterface({ input: socket })
      .on("error", () => {})
      .once("line", resolve);
  });
}
