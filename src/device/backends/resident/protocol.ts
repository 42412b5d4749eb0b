import { Buffer } from "node:buffer";
import { connect } from "node:net";

export interface Reply {
  fields: Record<string, string>;
  body: Buffer;
}

export interface Address {
  host: string;
  port: number;
}

/** Reads `key=value` lines, an empty line and a body. Undefined unless it is a whole reply to this request. */
function parseReply(bytes: Buffer, id: string): Reply | undefined {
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

/**
 * Sends one command over a connection of its own, and reads until the helper closes it. The helper ends when it cannot
 * write a reply, so we hang up only once the time is over.
 */
function exchange(address: Address, request: string, timeoutMs: number): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const socket = connect({ ...address, noDelay: true });
    const finish = (): void => {
      clearTimeout(timer);
      socket.destroy();
      resolve(Buffer.concat(chunks));
    };
    const timer = setTimeout(finish, timeoutMs);
    socket.on("data", (chunk: Buffer) => chunks.push(chunk));
    socket.on("end", finish).on("close", finish).on("error", finish);
    socket.write(request);
  });
}

/** Sends commands to the helper in turn, since it serves one at a time. */
export class Channel {
  readonly #address: Address;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(address: Address) {
    this.#address = address;
  }

  /** Undefined when no whole reply came in time. A command still waiting its turn when `signal` aborts is never sent. */
  send(
    command: string,
    payload: object | undefined,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<Reply | undefined> {
    const turn = this.#queue.then(async () => {
      signal?.throwIfAborted();
      if (this.#closed) return undefined;
      const id = crypto.randomUUID().slice(0, 8);
      const encoded = payload ? ` ${Buffer.from(JSON.stringify(payload)).toString("base64")}` : "";
      return parseReply(await exchange(this.#address, `${command} ${id}${encoded}\n`, timeoutMs), id);
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /** Sends nothing more, and resolves once the command under way has its reply. */
  close(): Promise<unknown> {
    this.#closed = true;
    return this.#queue;
  }
}
