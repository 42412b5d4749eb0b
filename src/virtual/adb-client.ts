import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { basename } from "node:path";
import process from "node:process";
import { framed, LOOPBACK, PACKET, packet, readFramed, readShellPacket, readSyncPacket, syncData } from "./adb/wire.ts";
import { Pipe } from "./pipe.ts";

class AdbError extends Error {}

interface Stream {
  socket: Socket;
  incoming: Pipe;
}

function write(stream: NodeJS.WriteStream, data: Uint8Array | string): Promise<void> {
  return new Promise((resolve) => stream.write(data, () => resolve()));
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The part of adb's command line that TapHound and people trying the virtual device use. */
class Client {
  constructor(
    private readonly port: number,
    private readonly serial: string | undefined,
  ) {}

  async run(command: string, args: string[]): Promise<number> {
    const [first = "", second = ""] = args;
    switch (command) {
      case "version":
      case "--version":
        return this.print("Android Debug Bridge version 1.0.41\nVersion 35.0.0-taphound-stand-in\n");
      case "start-server":
        return this.query("host:version").then(() => 0);
      case "devices":
        return this.print(
          `List of devices attached\n${await this.query(first === "-l" ? "host:devices-l" : "host:devices")}\n`,
        );
      case "connect":
      case "disconnect":
        return this.print(`${await this.query(`host:${command}:${first}`)}\n`);
      case "features":
      case "get-state":
      case "get-serialno":
        return this.print(`${(await this.query(this.scoped(command))).replaceAll(",", "\n")}\n`);
      case "wait-for-device":
        return this.waitForDevice().then(() => 0);
      case "forward":
        return this.forward(args);
      case "shell": {
        const start = args.findIndex((arg) => !/^-[tTnx]+$/.test(arg));
        const flags = args.slice(0, start < 0 ? undefined : start).join("");
        return this.shell(start < 0 ? "" : args.slice(start).join(" "), flags.includes("tt"), !flags.includes("n"));
      }
      case "exec-out":
        return this.execOut([first, ...args.slice(1).map(quote)].join(" "));
      case "logcat":
        await this.query(this.scoped("get-state")).catch(async () => {
          await write(process.stderr, "- waiting for device -\n");
          await this.waitForDevice();
        });
        return this.shell(["exec logcat", ...args.map(quote)].join(" "), false, false);
      case "install":
        return this.install(args.at(-1) ?? "", args.slice(0, -1));
      case "install-multiple":
        return this.installMultiple(
          args.filter((arg) => !arg.startsWith("-")),
          args.filter((arg) => arg.startsWith("-")),
        );
      case "uninstall":
        return this.shell(["cmd package uninstall", ...args.map(quote)].join(" "), false, false);
      case "push":
        return this.push(first, second.endsWith("/") ? second + basename(first) : second);
      case "pull":
        return this.pull(first, second || basename(first));
      default:
        throw new AdbError(`unknown command ${command}`);
    }
  }

  private async print(text: string): Promise<number> {
    await write(process.stdout, text);
    return 0;
  }

  private scoped(query: string): string {
    return this.serial ? `host-serial:${this.serial}:${query}` : `host:${query}`;
  }

  private async expectOkay({ incoming }: Stream): Promise<void> {
    const status = (await incoming.exactly(4))?.toString();
    if (status !== "OKAY")
      throw new AdbError((status && (await readFramed(incoming))) ?? "protocol fault (couldn't read status)");
  }

  private async open(...requests: string[]): Promise<Stream> {
    const socket = connect({ host: LOOPBACK, port: this.port, noDelay: true });
    const stream = { socket, incoming: Pipe.from(socket) };
    await new Promise((resolve, reject) => {
      socket
        .once("connect", resolve)
        .once("error", () => reject(new AdbError(`cannot connect to daemon at tcp:${LOOPBACK}:${this.port}`)));
    });
    for (const request of requests) {
      socket.write(framed(request));
      await this.expectOkay(stream);
    }
    return stream;
  }

  private openService(service: string): Promise<Stream> {
    return this.open(this.serial ? `host:transport:${this.serial}` : "host:transport-any", service);
  }

  private async query(request: string): Promise<string> {
    return (await readFramed((await this.open(request)).incoming)) ?? "";
  }

  private async waitForDevice(): Promise<void> {
    await this.expectOkay(await this.open(this.scoped("wait-for-any-device")));
  }

  private async forward([first = "", second = "", third = ""]: string[]): Promise<number> {
    if (first === "--list") return this.print(`${await this.query("host:list-forward")}\n`);
    const special = {
      "--remove": `killforward:${second}`,
      "--remove-all": "killforward-all",
      "--no-rebind": `forward:norebind:${second};${third}`,
    };
    const stream = await this.open(this.scoped(special[first as keyof typeof special] ?? `forward:${first};${second}`));
    await this.expectOkay(stream);
    const port = await readFramed(stream.incoming);
    return this.print(port ? `${port}\n` : "");
  }

  private async shell(command: string, pty: boolean, withStdin: boolean): Promise<number> {
    const { socket, incoming } = await this.openService(`shell,v2,${pty ? "pty" : "raw"}:${command}`);
    const closeStdin = (): void => void socket.write(packet(PACKET.closeStdin));
    if (withStdin) process.stdin.on("data", (data) => socket.write(packet(PACKET.stdin, data))).on("end", closeStdin);
    else closeStdin();
    for (let next = await readShellPacket(incoming); next; next = await readShellPacket(incoming)) {
      if (next.id === PACKET.exit) return next.data.readUInt8(0);
      await write(next.id === PACKET.stderr ? process.stderr : process.stdout, next.data);
    }
    return 255;
  }

  private async execOut(command: string): Promise<number> {
    const { incoming } = await this.openService(`exec:${command}`);
    for (let data = await incoming.some(); data; data = await incoming.some()) await write(process.stdout, data);
    return 0;
  }

  private async install(path: string, flags: string[]): Promise<number> {
    const apk = readFileSync(path);
    const { socket, incoming } = await this.openService(
      `exec:cmd package install ${flags.map(quote).join(" ")} -S ${apk.length}`,
    );
    await this.print("Performing Streamed Install\n");
    socket.write(apk);
    const outcome = (await incoming.all()).toString();
    if (!outcome.startsWith("Success")) throw new AdbError(`failed to install ${path}: ${outcome.trimEnd()}`);
    return this.print(outcome);
  }

  private async installMultiple(paths: string[], flags: string[]): Promise<number> {
    const ask = async (command: string, data: Buffer = Buffer.alloc(0)): Promise<string> => {
      const { socket, incoming } = await this.openService(`exec:cmd package ${command}`);
      socket.write(data);
      return (await incoming.all()).toString();
    };
    const session = /\[(\d+)\]/.exec(await ask(`install-create ${flags.map(quote).join(" ")}`))?.[1];
    for (const path of paths) {
      const apk = readFileSync(path);
      await ask(`install-write -S ${apk.length} ${session} ${quote(basename(path))} -`, apk);
    }
    const outcome = await ask(`install-commit ${session}`);
    if (!outcome.startsWith("Success")) throw new AdbError(`failed to finalize session\n${outcome.trimEnd()}`);
    return this.print(outcome);
  }

  private async push(local: string, remote: string): Promise<number> {
    const { socket, incoming } = await this.openService("sync:");
    socket.write(Buffer.concat([packet("SEND", `${remote},33188`), syncData(readFileSync(local))]));
    const reply = await readSyncPacket(incoming);
    if (reply?.id !== "OKAY")
      throw new AdbError(`error: failed to copy '${local}' to '${remote}': remote ${reply?.data}`);
    return this.print(`${local}: 1 file pushed.\n`);
  }

  private async pull(remote: string, local: string): Promise<number> {
    const { socket, incoming } = await this.openService("sync:");
    socket.write(packet("RECV", remote));
    const chunks: Buffer[] = [];
    for (let part = await readSyncPacket(incoming); part?.id !== "DONE"; part = await readSyncPacket(incoming)) {
      if (part?.id !== "DATA") throw new AdbError(`error: remote object '${remote}' does not exist`);
      chunks.push(part.data);
    }
    writeFileSync(local, Buffer.concat(chunks));
    return this.print(`${remote}: 1 file pulled.\n`);
  }
}

/** Acts as `adb ARGV...` towards a server on loopback, and resolves to the exit code. */
export async function runStandInAdb(argv: readonly string[]): Promise<number> {
  const { ANDROID_SERIAL, ANDROID_ADB_SERVER_PORT, ADB_SERVER_SOCKET } = process.env;
  const options = new Map([
    ["-s", ANDROID_SERIAL],
    ["-P", ADB_SERVER_SOCKET?.split(":").at(-1) || ANDROID_ADB_SERVER_PORT],
  ]);
  const args = [...argv];
  while (options.has(args[0] ?? "")) options.set(args.shift() ?? "", args.shift());
  try {
    const port = Number(options.get("-P"));
    if (!port)
      throw new AdbError("no virtual device is named: set the variables that `taphound virtual-device` prints");
    return await new Client(port, options.get("-s")).run(args.shift() ?? "help", args);
  } catch (error) {
    await write(process.stderr, `adb: ${(error as Error).message}\n`);
    return 1;
  }
}
