import { createServer, type Server, type Socket } from "node:net";
import type { Device } from "../device.ts";
import { Pipe } from "../pipe.ts";
import { farEnd } from "./link.ts";
import { listenOnLoopback } from "./wire.ts";

/** Host ports that lead to ports on one device. */
export class Forwards {
  private readonly open = new Map<string, { remote: string; server: Server }>();

  constructor(private readonly device: Device) {}

  list(): { local: string; remote: string }[] {
    return [...this.open].map(([local, { remote }]) => ({ local, remote }));
  }

  /** Resolves to the host's port. */
  async add(local: string, remote: string): Promise<number> {
    let port = Number(local.replace("tcp:", ""));
    let server = this.open.get(local)?.server;
    if (!server) {
      server = createServer({ noDelay: true }, (socket) => this.accept(socket, `tcp:${port}`));
      port = await listenOnLoopback(server, port);
    }
    this.open.set(`tcp:${port}`, { remote, server });
    this.device.record({ kind: "forward", change: "added", local: `tcp:${port}`, remote });
    return port;
  }

  remove(local: string): boolean {
    const forward = this.open.get(local);
    if (!forward) return false;
    forward.server.close();
    this.device.record({ kind: "forward", change: "removed", local, remote: forward.remote });
    return this.open.delete(local);
  }

  removeAll(): void {
    for (const local of this.open.keys()) this.remove(local);
  }

  private accept(socket: Socket, local: string): void {
    const { device } = this;
    device.adopt(socket);
    const listener = device.listeners.get(Number(this.open.get(local)?.remote.replace("tcp:", "")));
    if (device.hanging) socket.resume();
    else if (listener) listener(device.timing.oneWayMs > 0 ? farEnd(socket, Pipe.from(socket), device.timing) : socket);
    else socket.resume().end();
  }
}
