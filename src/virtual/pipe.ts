import { Buffer } from "node:buffer";
import type { Duplex } from "node:stream";
import { interruptible } from "./timing.ts";

/** Bytes on their way from one writer to a reader who awaits them. */
export class Pipe {
  private chunks: Buffer[] = [];
  private size = 0;
  private ended = false;
  private waiting: (() => void)[] = [];

  static of(data: Uint8Array | string = ""): Pipe {
    const pipe = new Pipe();
    pipe.write(data);
    pipe.end();
    return pipe;
  }

  static from(socket: Duplex): Pipe {
    const pipe = new Pipe();
    socket.on("data", pipe.write);
    for (const event of ["end", "close", "error"]) socket.on(event, () => pipe.end());
    return pipe;
  }

  readonly write = (data: Uint8Array | string): void => {
    if (data.length === 0) return;
    const chunk = Buffer.from(data);
    this.chunks.push(chunk);
    this.size += chunk.length;
    this.wake();
  };

  end(): void {
    this.ended = true;
    this.wake();
  }

  /** Whatever has arrived; undefined at the end. */
  async some(signal?: AbortSignal): Promise<Buffer | undefined> {
    while (this.size === 0 && !this.ended) await this.more(signal);
    return this.size === 0 ? undefined : this.take(this.size);
  }

  /** Exactly `count` bytes; undefined if the pipe ends first. */
  async exactly(count: number, signal?: AbortSignal): Promise<Buffer | undefined> {
    while (this.size < count && !this.ended) await this.more(signal);
    return this.size < count ? undefined : this.take(count);
  }

  /** One line with its line feed, if it has one; undefined at the end. */
  async line(signal?: AbortSignal): Promise<string | undefined> {
    for (;;) {
      const feed = this.joined().indexOf(10);
      if (feed >= 0) return this.take(feed + 1).toString();
      if (this.ended) return this.size === 0 ? undefined : this.take(this.size).toString();
      await this.more(signal);
    }
  }

  async all(signal?: AbortSignal): Promise<Buffer> {
    while (!this.ended) await this.more(signal);
    return this.take(this.size);
  }

  private joined(): Buffer {
    if (this.chunks.length !== 1) this.chunks = [Buffer.concat(this.chunks)];
    return this.chunks[0] as Buffer;
  }

  private take(count: number): Buffer {
    const all = this.joined();
    this.chunks = count < all.length ? [all.subarray(count)] : [];
    this.size -= count;
    return all.subarray(0, count);
  }

  private more(signal?: AbortSignal): Promise<void> {
    return interruptible((done) => this.waiting.push(done), signal);
  }

  private wake(): void {
    for (const done of this.waiting.splice(0)) done();
  }
}
