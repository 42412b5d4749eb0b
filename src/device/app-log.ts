import { Buffer } from "node:buffer";
import { Failure } from "../platform/failure.ts";
import { escapePattern } from "../platform/text.ts";
import { abortable, now, within } from "../platform/time.ts";
import { type DeviceProcess, startDeviceProcess } from "./adb/device-process.ts";
import type { DeviceConnection } from "./connection.ts";
import { type Incident, IncidentReader, type LogLine, messageOf, parseLogLine } from "./parse/logcat.ts";

const MARKER_TAG = "TapHound";
const SYNC_TIMEOUT_MS = 8_000;
const RESEND_AFTER_MS = 150;

/** The newest lines are kept, up to this many characters. Expectations are matched as lines arrive, so none is missed. */
const MAX_KEPT_CHARACTERS = 4_000_000;

const SYSTEM_TAGS = ["ActivityManager", "ActivityTaskManager", "WindowManager", "InputDispatcher"];

/** Follows Logcat for one app: its own lines, the system's lines about it, and its crashes. */
export class AppLog {
  readonly #connection: DeviceConnection;
  readonly #packageName: string;
  readonly #named: RegExp;
  readonly #logcat: DeviceProcess;
  readonly #incidents = new IncidentReader();
  readonly #markers = new Map<string, () => void>();
  readonly #listeners = new Set<(line: LogLine) => void>();
  readonly #pids = new Set<number>();
  #uid: number | undefined;
  #following = false;
  #ended = false;
  #kept: string[] = [];
  #keptCharacters = 0;
  #dropped = 0;
  /** The first crash or ANR of the app since `begin`. */
  incident: Incident | undefined;
  onIncident: ((incident: Incident) => void) | undefined;

  constructor(connection: DeviceConnection, packageName: string) {
    this.#connection = connection;
    this.#packageName = packageName;
    this.#named = mentionOf(packageName);
    this.#logcat = startDeviceProcess(connection.adb, "logcat -v threadtime -v uid -T 1", (line) => this.#take(line));
    void this.#logcat.ended.then(() => {
      this.#ended = true;
    });
  }

  /** Starts counting lines, from a marker in the log and not from a time, since the device's clock may be wrong. */
  async begin(uid: number | undefined): Promise<void> {
    this.#following = false;
    this.#uid = uid;
    await this.sync(() => {
      this.#pids.clear();
      this.#following = true;
    });
  }

  /** Stops counting lines, ahead of ending the app on purpose. */
  pause(): void {
    this.#following = false;
  }

  adopt(pids: readonly number[]): void {
    for (const pid of pids) this.#pids.add(pid);
  }

  /** Returns once every line written so far has been read: a marker is sent through the log after them. */
  async sync(onArrival?: () => void): Promise<void> {
    const arrived = Promise.withResolvers<boolean>();
    const token = this.#expect(() => {
      onArrival?.();
      arrived.resolve(true);
    });
    // The log daemon drops lines under load, and logcat may not be attached yet.
    for (const deadline = now() + SYNC_TIMEOUT_MS; now() < deadline && !this.#ended; ) {
      await this.#write(token);
      if (
        await abortable(
          within(arrived.promise, RESEND_AFTER_MS, () => false),
          this.#connection.signal,
        )
      )
        return;
    }
    await this.#write(token);
    throw new Failure(
      "COLLECTION_FAILED",
      this.#ended ? "Logcat ended during the run." : "Logcat does not deliver new lines.",
    );
  }

  /** Hands on each line that the app writes after this call returns. `heard` stays false if the marker is lost. */
  async listen(onLine: (line: LogLine) => void): Promise<{ heard(): boolean; stop(): void }> {
    let heard = false;
    const token = this.#expect(() => {
      heard = true;
      this.#listeners.add(onLine);
    });
    await this.#write(token);
    return {
      heard: () => heard,
      stop: () => {
        this.#markers.delete(token);
        this.#listeners.delete(onLine);
      },
    };
  }

  /** How many lines have been kept so far: a position for `text`. */
  get position(): number {
    return this.#dropped + this.#kept.length;
  }

  text(from = 0, to = this.position): string {
    const missing = Math.min(to, this.#dropped) - from;
    const lines = this.#kept.slice(Math.max(0, from - this.#dropped), Math.max(0, to - this.#dropped));
    return [...(missing > 0 ? [`[${missing} earlier lines were not kept]`] : []), ...lines, ""].join("\n");
  }

  stop(): Promise<void> {
    return this.#logcat.stop();
  }

  #expect(onArrival: () => void): string {
    const token = crypto.randomUUID().slice(0, 13);
    this.#markers.set(token, onArrival);
    return token;
  }

  async #write(token: string): Promise<void> {
    await this.#connection.shell.run(`log -p i -t ${MARKER_TAG} ${token}`);
  }

  #take(raw: string): void {
    const line = parseLogLine(raw);
    if (!line) return;
    const token = messageOf(line, MARKER_TAG);
    if (token !== undefined && this.#markers.has(token)) {
      this.#markers.get(token)?.();
      this.#markers.delete(token);
    }
    if (!this.#following) return;
    if (line.uid !== undefined && line.uid === this.#uid) this.#pids.add(line.pid);
    const own = this.#pids.has(line.pid);
    const about = !own && isSystemLineAbout(line, this.#named);
    if (about) this.#adoptStarted(line);
    const incident = this.#incidents.feed(line);
    const ours = incident !== undefined && this.#owns(incident);
    if (own || about || ours) this.#keep(raw);
    if (own) for (const listener of this.#listeners) listener(line);
    if (ours && !this.incident) {
      this.incident = incident;
      this.onIncident?.(incident);
    }
  }

  #adoptStarted({ body }: LogLine): void {
    const [, pid, name] = /Start proc (\d+):([\w.]+)[:/]/.exec(body) ?? [];
    if (name === this.#packageName) this.#pids.add(Number(pid));
  }

  /** Android logs an ANR seconds late, so one with our name may be about a process from before the launch. The pid tells. */
  #owns({ pid, process, lines }: Incident): boolean {
    if (pid !== undefined) return this.#pids.has(pid);
    return process === this.#packageName && lines[0]?.startsWith("ANR in Window") === true;
  }

  #keep(raw: string): void {
    // A copy, since a slice would keep the whole chunk that it came in alive.
    this.#kept.push(Buffer.from(raw).toString());
    this.#keptCharacters += raw.length;
    if (this.#keptCharacters <= MAX_KEPT_CHARACTERS) return;
    const older = this.#kept.splice(0, this.#kept.length >> 1);
    this.#dropped += older.length;
    for (const line of older) this.#keptCharacters -= line.length;
  }
}

function mentionOf(packageName: string): RegExp {
  return new RegExp(`(?<![\\w.])${escapePattern(packageName)}(?![\\w.])`);
}

function isSystemLineAbout(line: LogLine, named: RegExp): boolean {
  return SYSTEM_TAGS.some((tag) => messageOf(line, tag) !== undefined) && named.test(line.body);
}

/** The last lines that the app, or the system about it, wrote before now. */
export async function recentLog(
  { shell }: DeviceConnection,
  packageName: string,
  owner: { uid?: number; pids: number[] },
  count: number,
): Promise<string[]> {
  const named = mentionOf(packageName);
  const lines = (await shell.run("logcat -d -v threadtime -v uid")).split("\n").filter((raw) => {
    const line = parseLogLine(raw);
    if (!line) return false;
    return (
      (owner.uid !== undefined && line.uid === owner.uid) ||
      owner.pids.includes(line.pid) ||
      isSystemLineAbout(line, named)
    );
  });
  return lines.slice(-count);
}
