// A process of its own, which holds a warm driver's `adb shell` between a session's commands.
import { rmdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { type Child, eachLine, spawn } from "../../../platform/process.ts";
import { stopChild } from "../../adb/device-process.ts";

/**
 * A command's last line if the driver is to stay, with the milliseconds for which it may. A command that just goes, because
 * it was killed, takes the driver with it.
 */
export const STAY = "stay";

const FIRST_COMMAND_MS = 10_000;

/** Runs `adb` when the first command connects to `socketPath`, and carries lines both ways until the driver ends. */
export async function hold([socketPath = "", ...adb]: readonly string[]): Promise<number> {
  const ended = Promise.withResolvers<unknown>();
  const unused = setTimeout(ended.resolve, FIRST_COMMAND_MS);
  let driver: Child | undefined;
  let command: Socket | undefined;
  let cooling: ReturnType<typeof setTimeout> | undefined;

  const start = (): Child => {
    clearTimeout(unused);
    const child = spawn(adb, { env: process.env, stdin: true, detached: true });
    const carry = (line: string): unknown => command?.write(`${line}\n`);
    ended.resolve(Promise.allSettled([eachLine(child.stdout, carry), eachLine(child.stderr, carry)]));
    return child;
  };
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    driver ??= start();
    const child = driver;
    command = socket;
    clearTimeout(cooling);
    let stays = false;
    const left = (): void => (stays ? void socket.destroy() : void stopChild(child));
    socket.on("error", left).on("end", left);
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", (line) => {
        stays = line.startsWith(STAY);
        if (!stays) return child.write(`${line}\n`);
        command = undefined;
        cooling = setTimeout(() => stopChild(child), Number(line.slice(STAY.length)));
      });
  });
  server.on("error", ended.resolve).listen(socketPath, () => process.stdout.write("listening\n"));

  await ended.promise;
  clearTimeout(cooling);
  server.close();
  rmSync(socketPath, { force: true });
  rmdirSync(dirname(socketPath));
  const last = command;
  if (last?.writable) await new Promise<void>((resolve) => last.on("close", resolve).end(resolve));
  return 0;
}
