import { installedApp, pidsOf, processError, requireAwake } from "../../device/app.ts";
import { AppLog } from "../../device/app-log.ts";
import type { Input } from "../../device/backends/backend.ts";
import type { ChangedSetting } from "../../device/changes/settings.ts";
import type { Device } from "../../device/open.ts";
import type { Incident } from "../../device/parse/logcat.ts";
import type { PackageInfo } from "../../device/parse/package.ts";
import type { Launch } from "../../journey/schema.ts";
import type { Progress } from "../../platform/ask.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { shorten } from "../../platform/text.ts";
import { abortable, inBackground, now, sleep } from "../../platform/time.ts";
import type { Tools } from "../../platform/tools.ts";
import { Secrets } from "../../secrets/secrets.ts";
import type { Project } from "../../workspace/config.ts";
import { Evidence } from "../run/evidence.ts";
import type { StepPictures } from "../run/step-pictures.ts";
import { RunValues } from "../values/run-values.ts";
import { errorReportedBy } from "../watch/obstruction.ts";
import type { Dismissal } from "../watch/sampler.ts";
import { ScreenWatch } from "../watch/screen-watch.ts";

/** A dump, a launch or a tap on a hung app may rightly take long, so something else must notice a device that hangs. */
const HEARTBEAT_MS = 3_000;

/** A crash reporter keeps a crashed process alive while it saves its report, and only the log tells of the crash meanwhile. */
const CRASH_REPORTER_MS = 4_000;

const LINES_LOST = "Logcat ended during the run and was started again, so logcat.txt may lack some lines.";

export interface AppSessionOptions {
  project: Pick<Project, "root" | "packageName" | "launchActivity" | "config">;
  signal: AbortSignal;
  progress: Progress;
  /** A person is there to work the other app of a manual bridge. */
  attended?: boolean;
  /** The Journey is still being made, so a baseline that is missing is only a note. */
  unfinished?: boolean;
  /** Not needed beside `values`, which has them. */
  secrets?: Secrets;
  /** Without it, steps have only the fresh variables and those that they set. */
  values?: RunValues;
  tools?: Tools;
  /** The starting state, which a `relaunch` step sets up again. Its variables are not filled in. */
  launch?: Launch;
  /** Takes up an app that is already running, as this process if that is known. Otherwise call `launchApp`. */
  attach?: { pid?: number };
}

/** One app on one open device: its process, its log and its screen, watched for as long as steps run on it. */
export class AppSession implements AsyncDisposable {
  readonly device: Device;
  readonly options: AppSessionOptions;
  readonly packageName: string;
  readonly timeoutMs: number;
  readonly secrets: Secrets;
  readonly values: RunValues;
  readonly log: AppLog;
  readonly watch: ScreenWatch;
  readonly installed: Promise<PackageInfo>;
  /** Aborts on an interruption, and at once when the app crashes, hangs or dies. */
  readonly signal: AbortSignal;
  readonly startedAt = now();
  readonly evidence = new Evidence();
  /** Set for a run whose report shows its steps. */
  pictures: StepPictures | undefined;
  /** For the report, about the run as a whole. */
  readonly notes: string[] = [];
  /** For the report: the device's settings that were changed for this run, in order. */
  readonly changedSettings: ChangedSetting[] = [];
  /** Resolves once an emulator is set up and an attached app's log is followed. Reads may begin before that, but no action. */
  readonly prepared: Promise<unknown>;
  readonly #dismissals: (Dismissal & { at: number })[] = [];
  readonly #ended = new AbortController();
  readonly #heartbeat = setInterval(() => this.confirmProcess().catch((error) => this.fail(error)), HEARTBEAT_MS);
  #process: { pids: number[]; since: number } | undefined;

  constructor(device: Device, options: AppSessionOptions) {
    const { packageName, config } = options.project;
    this.device = device;
    this.options = options;
    this.packageName = packageName;
    this.timeoutMs = config.idle.timeoutMs;
    this.values = options.values ?? new RunValues(options.secrets ?? new Secrets());
    this.secrets = this.values.secrets;
    this.signal = AbortSignal.any([options.signal, this.#ended.signal]);
    this.installed = inBackground(installedApp(device.shell, packageName));
    this.log = new AppLog(device, packageName);
    this.log.onIncident = (incident) => this.fail(incidentFailure(packageName, incident));
    this.log.onSilence = ({ message }) =>
      this.notes.push(`${message} So crashes are judged by the app's main process, and logcat.txt is incomplete.`);
    this.watch = new ScreenWatch({
      device,
      config,
      signal: this.signal,
      secrets: this.secrets,
      app: { packageName, onPids: (pids, askedAt) => this.#checkProcess(pids, askedAt) },
      dismiss: (dismissal) => this.#dismiss(dismissal),
    });
    this.prepared = inBackground(
      Promise.all([this.#awaitSettings(), options.attach && this.#attach(options.attach.pid)]),
    );
  }

  /** The starting state, with its variables as they stand now. */
  get launch(): Launch | undefined {
    return this.values.fill(this.options.launch);
  }

  /** The app's main process, once it is known. */
  get pid(): number | undefined {
    return this.#process?.pids[0];
  }

  /** The dialogs that were dismissed: other apps' errors, and Android's warnings. */
  get dismissals(): readonly (Dismissal & { at: number })[] {
    return this.#dismissals;
  }

  /** The one way to do something to the device. Afterwards, whatever came of it, earlier samples no longer count. */
  async send<T>(action: (input: Input) => Promise<T>): Promise<T> {
    const { input } = await this.device.ui;
    this.signal.throwIfAborted();
    try {
      return await abortable(action(input), this.signal);
    } finally {
      this.watch.acted();
    }
  }

  /** From now on the app must stay one of these processes. With none, it may come and go. */
  expectProcess(pids: readonly number[]): void {
    this.#process = pids.length > 0 ? { pids: pids.toSorted((a, b) => a - b), since: now() } : undefined;
    this.log.adopt(pids);
  }

  /** Asks the device now. If the app's process has gone, `signal` aborts. */
  async confirmProcess(): Promise<void> {
    const askedAt = now();
    const pids = await pidsOf(this.device.shell, this.packageName);
    if (pids) this.#checkProcess(pids, askedAt);
  }

  /** Fails unless the app is still the same process, and the log up to now holds no crash. */
  async confirmHealth(): Promise<void> {
    const [, logIsWhole] = await abortable(Promise.all([this.confirmProcess(), this.log.isWhole()]), this.signal);
    if (!logIsWhole) await this.#confirmHealthWithoutLog();
    this.signal.throwIfAborted();
  }

  /** Ends every wait with this failure. */
  fail(failure: unknown): void {
    this.#ended.abort(failure);
  }

  [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#heartbeat);
    this.#ended.abort();
    return this.log.stop();
  }

  /** A run can do without these settings, as it does on a phone, so a device that refuses one is only a note. */
  async #awaitSettings(): Promise<void> {
    try {
      this.changedSettings.push(...(await this.device.emulatorSettings));
    } catch (error) {
      this.notes.push(`The emulator's settings stay as they are. ${toFailure(error).message}`);
    }
  }

  async #confirmHealthWithoutLog(): Promise<void> {
    const { device, packageName, signal } = this;
    if (!this.log.silence && !this.notes.includes(LINES_LOST)) this.notes.push(LINES_LOST);
    await sleep(CRASH_REPORTER_MS, signal);
    const error = await abortable(processError(device.shell, packageName), signal);
    if (error) this.fail(errorReportedBy(error, packageName));
    await abortable(this.confirmProcess(), signal);
  }

  async #attach(pid: number | undefined): Promise<void> {
    const { shell } = this.device;
    if (pid !== undefined) this.expectProcess([pid]);
    const [installed, pids = []] = await Promise.all([
      this.installed,
      pid === undefined ? pidsOf(shell, this.packageName) : [pid],
      requireAwake(shell),
    ]);
    await this.log.begin(installed.ownUid);
    // A known process has been expected from the start, so that the first sample already shows if it has gone.
    if (pid === undefined) this.expectProcess(pids);
    else this.log.adopt(pids);
  }

  async #dismiss(dismissal: Dismissal): Promise<void> {
    const { send, note } = dismissal;
    await this.send(send);
    this.#dismissals.push({ ...dismissal, at: now() });
    if (!this.notes.includes(note)) this.notes.push(note);
  }

  #checkProcess(pids: readonly number[], askedAt: number): void {
    const known = this.#process;
    if (!known || askedAt < known.since || known.pids.some((pid) => pids.includes(pid))) return;
    const fate = pids.length > 0 ? `was restarted (pid ${this.pid}, now ${pids[0]})` : `died (pid ${this.pid})`;
    const { silence } = this.log;
    const ending = silence ? "." : ", and logged no crash.";
    this.fail(
      new Failure("APP_CRASHED", `The process of ${this.packageName} ${fate}${ending}`, {
        hint: silence
          ? `There is no log to say why. ${silence.hint}`
          : "Read logcat.txt for why: the app may have exited, or the system killed it.",
      }),
    );
  }
}

export function incidentFailure(packageName: string, { kind, process = packageName, lines }: Incident): Failure {
  const details = { stackTrace: [...lines] };
  const line = (pattern: RegExp): string => {
    const found = lines.find((text) => pattern.test(text));
    return found ? `: ${shorten(found.replace(/^.*Reason: ?/, ""), 300)}` : ".";
  };
  if (kind === "anr")
    return new Failure("APP_NOT_RESPONDING", `${process} is not responding${line(/Reason:/)}`, { details });
  const cause = kind === "java" ? /^(?!FATAL EXCEPTION|Process: |PID: )\S/ : /signal \d+/;
  return new Failure("APP_CRASHED", `${process} crashed${line(cause)}`, { details });
}
