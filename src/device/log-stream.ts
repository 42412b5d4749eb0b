import { sleep } from "../platform/time.ts";
import type { Adb } from "./adb/adb.ts";
import { type DeviceProcess, startDeviceProcess } from "./adb/device-process.ts";
import { shellLine } from "./adb/shell.ts";
import { type LogLine, parseLogLine } from "./parse/logcat.ts";

const MAX_TRIES_WITHOUT_A_LINE = 3;
const RESTART_AFTER_MS = 100;
/** A restart repeats the lines of the last millisecond or so, and this many are enough to recognise them. */
const REMEMBERED_LINES = 256;

/** Hands on each new line of the device's log, once. logd drops a reader that is slow, so `logcat` is started again if it ends. */
export class LogStream {
  readonly #adb: Adb;
  readonly #onLine: (line: LogLine, raw: string) => void;
  readonly #latest: string[] = [];
  #count = 0;
  #logcat: DeviceProcess | undefined;
  #stopped = false;
  /** `logcat` keeps ending, and is no longer started. */
  ended = false;
  /** How often lines may have been lost: they had left the device's buffer by the time that `logcat` ran again. */
  gaps = 0;

  constructor(adb: Adb, onLine: (line: LogLine, raw: string) => void) {
    this.#adb = adb;
    this.#onLine = onLine;
    void this.#follow()
      .catch(() => {})
      .then(() => {
        this.ended = true;
      });
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#logcat?.stop();
  }

  async #follow(): Promise<void> {
    for (let tries = 0; tries < MAX_TRIES_WITHOUT_A_LINE && !this.#stopped; tries++) {
      const before = this.#count;
      this.#logcat = this.#start();
      await this.#logcat.ended;
      if (this.#stopped) return;
      await Promise.all([this.#logcat.stop(), sleep(RESTART_AFTER_MS)]);
      if (this.#count > before) tries = -1;
    }
  }

  /** Begins at the last line that was read, by the time that the device itself gave it. */
  #start(): DeviceProcess {
    const since = this.#latest[(this.#count - 1) % REMEMBERED_LINES]?.split(" ", 2).join(" ");
    const known = new Set(this.#latest);
    let joined = since === undefined;
    const command = shellLine("logcat", "-v", "threadtime", "-v", "uid", "-T", since ?? 1);
    return startDeviceProcess(this.#adb, command, (raw) => {
      const line = parseLogLine(raw);
      if (!line) return;
      const repeated = known.size > 0 && known.has(raw);
      if (!joined && !repeated) this.gaps++;
      joined = true;
      if (repeated) return;
      this.#latest[this.#count++ % REMEMBERED_LINES] = raw;
      this.#onLine(line, raw);
    });
  }
}
