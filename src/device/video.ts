import { randomBytes } from "node:crypto";
import { Failure } from "../platform/failure.ts";
import { inBackground, now, within } from "../platform/time.ts";
import { type DeviceProcess, startDeviceProcess } from "./adb/device-process.ts";
import type { DeviceConnection } from "./connection.ts";

const BITS_A_SECOND = 2_000_000;
const START_TIMEOUT_MS = 10_000;
const STOP_TIMEOUT_MS = 10_000;
const FETCH_TIMEOUT_MS = 120_000;
/** A recorder that ends by itself sooner than this has failed, and another would fail too. */
const SHORTEST_PART_MS = 1_000;

/** An MP4 file, and when it began and ended by `now()`. */
export interface VideoPart {
  mp4: Uint8Array;
  from: number;
  until: number;
}

/** One run of Android's `screenrecord`. Its file is deleted when our end of the connection closes, even if we are killed. */
class Recorder {
  readonly #connection: DeviceConnection;
  readonly #file = `/data/local/tmp/taphound-${randomBytes(4).toString("hex")}.mp4`;
  readonly #said: string[] = [];
  readonly #process: DeviceProcess;
  #pid = "";
  #discarded = false;
  /** Gives the time of the first frame. */
  readonly began: Promise<number>;
  readonly ended: Promise<number>;

  constructor(connection: DeviceConnection) {
    this.#connection = connection;
    const file = this.#file;
    const began = Promise.withResolvers<number>();
    // The file stays empty until the encoder has its first frame.
    const command = `{ screenrecord --bit-rate ${BITS_A_SECOND} ${file} & pid=$!; { until [ -s ${file} ]; do sleep 0.05; done; echo began $pid; } & wait $pid; }`;
    const hear = (line: string): void => {
      const pid = /^began (\d+)$/.exec(line)?.[1];
      if (!pid) return void this.#said.push(line);
      this.#pid = pid;
      began.resolve(now());
    };
    this.#process = startDeviceProcess(connection.adb, command, hear, `rm -f ${file}`);
    this.ended = this.#process.ended.then(now);
    void this.ended.then(() => began.reject(this.#failure("did not start")));
    this.began = inBackground(
      within(began.promise, START_TIMEOUT_MS, () => {
        throw this.#failure("did not start");
      }),
    );
  }

  /** An MP4 file cannot be played unless its recorder closes it, which `screenrecord` does on SIGINT. */
  async interrupt(): Promise<void> {
    await this.began;
    await this.#connection.shell.attempt(`kill -2 ${this.#pid}`);
    await within<unknown>(this.ended, STOP_TIMEOUT_MS, () => this.discard());
  }

  async fetch(): Promise<VideoPart> {
    const { adb, signal } = this.#connection;
    const [from, until] = await Promise.all([this.began, this.ended]);
    if (this.#discarded) throw this.#failure("did not stop");
    const { stdout } = await adb.call(["exec-out", "cat", this.#file], { signal, timeoutMs: FETCH_TIMEOUT_MS });
    if (!stdout.includes("moov")) throw this.#failure("left no whole file");
    return { mp4: stdout, from, until };
  }

  discard(): Promise<void> {
    this.#discarded = true;
    return this.#process.stop();
  }

  #failure(what: string): Failure {
    const said = this.#said.filter(Boolean).at(-1);
    return new Failure("COLLECTION_FAILED", `screenrecord ${what}${said ? ` (${said})` : ""}.`);
  }
}

/** A video of the screen. `screenrecord` ends after three minutes, and then the next part begins. */
export class ScreenVideo implements AsyncDisposable {
  readonly #connection: DeviceConnection;
  readonly #parts: Promise<VideoPart>[] = [];
  readonly #recorders: Recorder[] = [];
  #running: Recorder | undefined;

  constructor(connection: DeviceConnection) {
    this.#connection = connection;
  }

  /** Resolves at the first frame. */
  async start(): Promise<void> {
    const recorder = new Recorder(this.#connection);
    this.#recorders.push(recorder);
    this.#running = recorder;
    this.#parts.push(inBackground(recorder.fetch().finally(() => recorder.discard())));
    const began = await recorder.began;
    void recorder.ended.then((ended) => {
      if (this.#running !== recorder) return;
      this.#running = undefined;
      if (ended - began >= SHORTEST_PART_MS) inBackground(this.start());
    });
  }

  /** Stops it, and gives the parts that could be had, and why any other could not. */
  async finish(): Promise<{ parts: VideoPart[]; problems: unknown[] }> {
    const last = this.#running;
    this.#running = undefined;
    await last?.interrupt().catch(() => last.discard());
    const results = await Promise.allSettled(this.#parts);
    return {
      parts: results.flatMap((each) => (each.status === "fulfilled" ? [each.value] : [])),
      problems: results.flatMap((each) => (each.status === "rejected" ? [each.reason] : [])),
    };
  }

  /** Stops it, and leaves nothing on the device. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#running = undefined;
    await Promise.all(this.#recorders.map((recorder) => recorder.discard()));
  }
}
