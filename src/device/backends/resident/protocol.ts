import { Buffer } from "node:buffer";
import { connect, type Socket } from "node:net";

export interface Reply {
  fields: Record<string, string>;
  body: Buffer;
}

export interface Address {
  host: string;
  port: number;
}

/** An unknown command: the helper answers it with an error, and goes on. */
const NOTHING = "nothing";
const UNBLOCK_AFTER_MS = 700;
const CLOSE_TIMEOUT_MS = 1_000;

/** Reads `key=value` lines, an empty line and a body. Undefined unless it is a whole reply to this request. */
export function parseReply(bytes: Buffer, id: string): Reply | undefined {
  const end = bytes.indexOf("\n\n");
  if (end < 0) return undefined;
  const lines = bytes.toString("utf8", 0, end).split("\n");
  const fields = Object.fromEntries(
    lines.map((line) => [line.slice(0, line.indexOf("=")), line.slice(line.indexOf("=") + 1)]),
  );
  const body = bytes.subarray(end + 2);
  const whole = fields.requestId === id && body.length === Number(fields.byteLength ?? 0);
  return whole ? { fields, body } : undefined;
}

/** Carries one command. Hanging up early can kill the helper, so it is never half-closed, nor dropped before its time is up. */
class Connection {
  readonly #socket: Socket;
  readonly #received: Promise<Buffer>;

  constructor(address: Address) {
    const chunks: Buffer[] = [];
    this.#socket = connect({ ...address, noDelay: true });
    this.#received = new Promise((resolve) => {
      const finish = (): void => {
        this.#socket.destroy();
        resolve(Buffer.concat(chunks));
      };
      this.#socket.on("data", (chunk: Buffer) => chunks.push(chunk));
      this.#socket.on("end", finish).on("close", finish).on("error", finish);
    });
  }

  get open(): boolean {
    return !this.#socket.destroyed;
  }

  async send(command: string, payload: object | undefined, timeoutMs: number): Promise<Reply | undefined> {
    const id = crypto.randomUUID().slice(0, 8);
    const encoded = payload ? ` ${Buffer.from(JSON.stringify(payload)).toString("base64")}` : "";
    const timer = setTimeout(() => this.#socket.destroy(), timeoutMs);
    this.#socket.write(`${command} ${id}${encoded}\n`);
    const bytes = await this.#received;
    clearTimeout(timer);
    return parseReply(bytes, id);
  }
}

/**
 * Sends commands to the helper, which takes one connection for each and serves one at a time. Opening one through adb
 * costs half as much as a read, so the next is opened while the present command runs.
 */
export class Channel {
  readonly address: Address;
  #spare: Connection | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(address: Address) {
    this.address = address;
  }

  /** Undefined when no whole reply came in time. A command still waiting its turn when `signal` aborts is never sent. */
  send(
    command: string,
    payload: object | undefined,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<Reply | undefined> {
    const turn = this.#queue.then(() => {
      signal?.throwIfAborted();
      return this.#closed ? undefined : this.#exchange(command, payload, timeoutMs);
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  async #exchange(command: string, payload: object | undefined, timeoutMs: number): Promise<Reply | undefined> {
    const established = this.#spare?.open ? this.#spare : undefined;
    const reply = (established ?? new Connection(this.address)).send(command, payload, timeoutMs);
    this.#spare = established && new Connection(this.address);
    // Should the spare have overtaken this connection, the helper is waiting for it to speak.
    const unblock = setTimeout(() => void this.#spendSpare(timeoutMs), UNBLOCK_AFTER_MS);
    const answer = await reply;
    clearTimeout(unblock);
    if (answer && !this.#closed) this.#spare ??= new Connection(this.address);
    return answer;
  }

  async #spendSpare(timeoutMs: number): Promise<void> {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare?.open) await spare.send(NOTHING, undefined, timeoutMs);
  }

  /** Leaves the helper waiting for nobody. */
  close(): Promise<void> {
    this.#closed = true;
    return this.#spendSpare(CLOSE_TIMEOUT_MS);
  }
}
