import { Buffer } from "node:buffer";
import { Failure } from "../platform/failure.ts";
import { escapePattern } from "../platform/text.ts";
import { abortable, now, within } from "../platform/time.ts";
import type { DeviceConnection } from "./connection.ts";
import { droppedByLevel, TURN_LOGGING_ON } from "./log-level.ts";
import { LogStream } from "./log-stream.ts";
import { type Incident, IncidentReader, type LogLine, messageOf, parseLogLine } from "./parse/logcat.ts";

const MARKER_TAG = "TapHound";
const SYNC_TIMEOUT_MS = 8_000;
const RESEND_AFTER_MS = 150;

/** The newest lines are kept, up to this many characters. Expectations are matched as lines arrive, so none is missed. */
const MAX_KEPT_CHARACTERS = 4_000_000;

/** A phone's buffers can hold many megabytes, which would take too long to fetch. */
const RECENT_LINES = 10_000;

const SYSTEM_TAGS = ["ActivityManager", "ActivityTaskManager", "WindowManager", "InputDispatcher"];

/** Follows Logcat for one app: its own lines, the system's lines about it, and its crashes. */
export class AppLog {
  readonly #connection: DeviceConnection;
  readonly #packageName: string;
  readonly #named: RegExp;
  readonly #stream: LogStream;
  readonly #incidents = new IncidentReader();
  readonly #markers = new Map<string, () => void>();
  readonly #listeners = new Set<(line: LogLine) => void>();
  readonly #pids = new Set<number>();
  #uid: number | undefined;
  #following = false;
  #kept: string[] = [];
  #keptCharacters = 0;
  #dropped = 0;
  /** The first crash or ANR of the app since `begin`. */
  incident: Incident | undefined;
  onIncident: ((incident: Incident) => void) | undefined;
  /** Why the log cannot be relied on, from the first time that a marker did not come through it. */
  silence: Failure | undefined;
  onSilence: ((silence: Failure) => void) | undefined;

  constructor(connection: DeviceConnection, packageName: string) {
    this.#connection = connection;
    this.#packageName = packageName;
    this.#named = mentionOf(packageName);
    this.#stream = new LogStream(connection.adb, (line, raw) => this.#take(line, raw));
  }

  /**
   * Starts counting lines, from a marker in the log and not from a time, since the device's clock may be wrong. If the
   * marker does not come, `silence` is set, and whatever lines the device does deliver still count.
   */
  async begin(uid: number | undefined): Promise<void> {
    const follow = (ownUid: number | undefined): void => {
      this.#uid = ownUid;
      this.#pids.clear();
      this.#following = true;
    };
    this.#following = false;
    // With no marker, a line with the app's uid may be an earlier process's, so only known pids count.
    if (!(await this.#sendMarker(() => follow(uid)))) follow(undefined);
  }

  /** Stops counting lines, ahead of ending the app on purpose. */
  pause(): void {
    this.#following = false;
  }

  adopt(pids: readonly number[]): void {
    for (const pid of pids) this.#pids.add(pid);
  }

  /** Returns once every line written so far has been read: a marker is sent through the log after them. */
  async sync(): Promise<void> {
    if (!(await this.#sendMarker())) throw this.silence;
  }

  /** As `sync`, but says whether the log is whole up to now, and does not fail if it is not. */
  async isWhole(): Promise<boolean> {
    return (await this.#sendMarker()) && this.#stream.gaps === 0;
  }

  /**
   * Hands on each line that the app writes after this call returns. Fails if the device would not log the `wanted` line.
   * `heard` is false if the marker or any later line was lost.
   */
  async listen(
    wanted: { tag: string; level?: string },
    onLine: (line: LogLine) => void,
  ): Promise<{ heard(): boolean; stop(): void }> {
    const dropped = this.silence ?? droppedByLevel((await this.#connection.facts).properties, wanted.level, wanted.tag);
    if (dropped) throw new Failure(dropped.code, `${dropped.message} This step reads the log.`, dropped);
    let gapsBefore: number | undefined;
    const token = this.#expect(() => {
      gapsBefore = this.#stream.gaps;
      this.#listeners.add(onLine);
    });
    await this.#write(token);
    return {
      heard: () => gapsBefore === this.#stream.gaps,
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
    return this.#stream.stop();
  }

  /** Whether a marker came back. If not, `silence` says why. */
  async #sendMarker(onArrival?: () => void): Promise<boolean> {
    const { facts, signal } = this.#connection;
    const off = this.silence ?? droppedByLevel((await facts).properties);
    if (off) return this.#fallSilent(off);
    const arrived = Promise.withResolvers<boolean>();
    const token = this.#expect(() => {
      onArrival?.();
      arrived.resolve(true);
    });
    // The log daemon drops lines under load, and logcat may not be attached yet.
    for (const deadline = now() + SYNC_TIMEOUT_MS; now() < deadline && !this.#stream.ended; ) {
      await this.#write(token);
      const inTime = within(arrived.promise, RESEND_AFTER_MS, () => false);
      if (await abortable(inTime, signal)) return true;
    }
    this.#markers.delete(token);
    // If logcat ended because the device has gone, this fails and says so.
    await this.#write(token);
    const message = this.#stream.ended ? "Logcat keeps ending on the device." : "Logcat does not deliver new lines.";
    return this.#fallSilent(new Failure("COLLECTION_FAILED", message, { hint: TURN_LOGGING_ON }));
  }

  #fallSilent(reason: Failure): false {
    if (!this.silence) this.onSilence?.(reason);
    this.silence ??= reason;
    return false;
  }

  #expect(onArrival: () => void): string {
    const token = crypto.randomUUID().slice(0, 13);
    this.#markers.set(token, onArrival);
    return token;
  }

  async #write(token: string): Promise<void> {
    await this.#connection.shell.run(`log -p i -t ${MARKER_TAG} ${token}`);
  }

  #take(line: LogLine, raw: string): void {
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
  const lines = (await shell.run(`logcat -t ${RECENT_LINES} -v threadtime -v uid`)).split("\n").filter((raw) => {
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
