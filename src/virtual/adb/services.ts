import { Buffer } from "node:buffer";
import { posix } from "node:path";
import type { Duplex } from "node:stream";
import type { Device } from "../device.ts";
import { Pipe } from "../pipe.ts";
import type { Output } from "../shell/program.ts";
import { Shell } from "../shell/shell.ts";
import { farEnd } from "./link.ts";
import { framed, PACKET, packet, readShellPacket, readSyncPacket, syncData, words } from "./wire.ts";

const MODES = { file: 0o100644, folder: 0o040771 };

/** Serves one of adbd's services on a socket that has chosen its device. */
export async function serveDevice(service: string, socket: Duplex, incoming: Pipe, device: Device): Promise<void> {
  if (device.timing.oneWayMs === 0) return serve(service, socket, incoming, device);
  const far = farEnd(socket, incoming, device.timing);
  const arriving = Pipe.from(far);
  await device.timing.sleep(device.timing.oneWayMs);
  return serve(service, far, arriving, device);
}

async function serve(service: string, socket: Duplex, incoming: Pipe, device: Device): Promise<void> {
  device.record({ kind: "service", service });
  if (device.hanging) return;
  await device.timing.spend("openStream");
  const [, name, options = "", command = ""] = /^(\w+)([^:]*):(.*)$/s.exec(service) ?? [];
  if (name !== "shell" && name !== "exec" && name !== "sync") {
    device.record({ kind: "unknown", what: service });
    socket.end(`FAIL${framed("closed")}`);
    return;
  }
  socket.write("OKAY");
  if (name === "sync") await sync(socket, incoming, device);
  else await runShell(command, name === "exec" ? ["exec"] : options.split(","), socket, incoming, device);
  if (!device.hanging) socket.end();
}

async function runShell(
  command: string,
  options: string[],
  socket: Duplex,
  incoming: Pipe,
  device: Device,
): Promise<void> {
  const packets = options.includes("v2");
  const pty = options.includes("pty");
  const channel =
    (id: number): Output =>
    (data) => {
      const bytes = pty ? Buffer.from(Buffer.from(data).toString("latin1").replaceAll("\n", "\r\n"), "latin1") : data;
      if (socket.writable && !device.hanging && bytes.length > 0) socket.write(packets ? packet(id, bytes) : bytes);
    };
  const stdout = channel(PACKET.stdout);
  const stdin = packets ? new Pipe() : incoming;
  const shell = new Shell(device, new AbortController());
  const hangUp = (): void => {
    shell.hangUp();
    stdin.end();
  };
  socket.on("close", hangUp);
  if (socket.destroyed) hangUp();
  if (packets) void unpack(incoming, stdin, pty, device);
  const terminal = pty || options.includes("exec") ? stdout : undefined;
  const io = { stdin, stdout, stderr: pty ? stdout : channel(PACKET.stderr), terminal, signal: device.running };
  const status = await shell.main(command || undefined, io);
  await Promise.all([...shell.jobs.values()].filter((job) => job.holdsOutput).map((job) => job.done));
  if (packets && socket.writable && !device.hanging) socket.write(packet(PACKET.exit, Buffer.from([status])));
}

async function unpack(incoming: Pipe, stdin: Pipe, pty: boolean, device: Device): Promise<void> {
  for (let next = await readShellPacket(incoming); next; next = await readShellPacket(incoming)) {
    if (next.id === PACKET.stdin && !device.hanging) stdin.write(next.data);
    // A pty has no way to close one direction.
    if (next.id === PACKET.closeStdin && !pty) stdin.end();
  }
}

async function sync(socket: Duplex, incoming: Pipe, { files, faults }: Device): Promise<void> {
  for (let request = await readSyncPacket(incoming); request; request = await readSyncPacket(incoming)) {
    const path = request.data.toString();
    const bytes = files.read(path);
    if (request.id === "STAT") {
      const mode = bytes ? MODES.file : files.isFolder(path) ? MODES.folder : 0;
      socket.write(
        Buffer.concat([
          Buffer.from("STAT"),
          words(mode, bytes?.length ?? 0, Math.floor(files.modifiedAt(path) / 1000)),
        ]),
      );
    } else if (request.id === "RECV") {
      socket.write(bytes ? syncData(bytes) : packet("FAIL", "open failed: No such file or directory"));
    } else if (request.id === "SEND") {
      const chunks: Buffer[] = [];
      for (let part = await readSyncPacket(incoming); part?.id === "DATA"; part = await readSyncPacket(incoming))
        chunks.push(part.data);
      const target = path.replace(/,\d+$/, "");
      const refusal = faults.has("push-refused")
        ? "Permission denied"
        : !files.isWritable(target) && "Read-only file system";
      if (!refusal) {
        files.makeFolder(posix.dirname(target));
        files.write(target, Buffer.concat(chunks));
      }
      socket.write(refusal ? packet("FAIL", `couldn't create file: ${refusal}`) : packet("OKAY"));
    } else return;
  }
}
