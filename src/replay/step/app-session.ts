import { installedApp, pidsOf } from "../../device/app.ts";
import { AppLog } from "../../device/app-log.ts";
import type { Device } from "../../device/open.ts";
import type { Incident } from "../../device/parse/logcat.ts";
import type { PackageInfo } from "../../device/parse/package.ts";
import type { ScreenSample } from "../../device/screen/sample.ts";
import type { Launch } from "../../journey/schema.ts";
import type { ExternalStep } from "../../journey/step-schema.ts";
import type { Progress } from "../../platform/ask.ts";
import { Failure } from "../../platform/failure.ts";
import type { FileContent } from "../../platform/files.ts";
import { shorten } from "../../platform/text.ts";
import { inBackground, now } from "../../platform/time.ts";
import { Secrets } from "../../secrets/secrets.ts";
import type { Project } from "../../workspace/config.ts";
import { foreignDialog } from "../watch/obstruction.ts";
import { ScreenWatch } from "../watch/screen-watch.ts";

/** A dump, a launch or a tap on a hung app may rightly take long, so something else must notice a device that hangs. */
const HEARTBEAT_MS = 3_000;

export interface AppSessionOptions {
  project: Pick<Project, "packageName" | "launchActivity" | "config">;
  signal: AbortSignal;
  progress: Progress;
  /** A person is there to work the other app of a manual bridge. */
  attended?: boolean;
  secrets?: Secrets;
  /** The starting state, which a `relaunch` step sets up again. */
  launch?: Launch;
  /** The steps of the External Flows that bridges name. */
  externalFlows?: ReadonlyMap<string, readonly ExternalStep[]>;
}

/** One app on one open device, watched for as long as steps run on it. Start it with `launchApp` or `attachApp`. */
export class AppSession implements AsyncDisposable {
  readonly device: Device;
  readonly options: AppSessionOptions;
  readonly packageName: string;
  readonly timeoutMs: number;
  readonly secrets: Secrets;
  readonly log: AppLog;
  readonly watch: ScreenWatch;
  readonly installed: Promise<PackageInfo>;
  /** Aborts on an interruption, and at once when the app crashes, hangs or dies. */
  readonly signal: AbortSignal;
  readonly startedAt = now();
  /** Evidence, already masked, by its path in the run's folder. */
  readonly files = new Map<string, FileContent>();
  readonly notes: string[] = [];
  /** How many actions have been sent. */
  actions = 0;
  /** The latest reason to doubt that an action reached the app as it was meant. */
  mishap: { action: number; failure: Failure } | undefined;
  /** No action may happen before this resolves: the log is being followed. */
  prepared: Promise<unknown> = Promise.resolve();
  /** The screen just before the latest action; undefined straight after a launch. */
  beforeLastAction: ScreenSample | undefined;
  /** Where the latest step said that it leads: an Activity, anywhere in the app, or on purpose out of it. */
  leadsTo: { activity?: string; away?: boolean } = {};
  readonly #ended = new AbortController();
  readonly #heartbeat = setInterval(() => this.confirmProcess().catch((error) => this.fail(error)), HEARTBEAT_MS);
  #process: { pids: number[]; since: number } | undefined;

  constructor(device: Device, options: AppSessionOptions) {
    const { packageName, config } = options.project;
    this.device = device;
    this.options = options;
    this.packageName = packageName;
    this.timeoutMs = config.idle.timeoutMs;
    this.secrets = options.secrets ?? new Secrets();
    this.signal = AbortSignal.any([options.signal, this.#ended.signal]);
    this.installed = inBackground(installedApp(device.shell, packageName));
    this.log = new AppLog(device, packageName);
    this.log.onIncident = (incident) => this.fail(incidentFailure(packageName, incident));
    this.watch = new ScreenWatch({
      device,
      config,
      signal: this.signal,
      app: { packageName, onPids: (pids, askedAt) => this.#checkProcess(pids, askedAt) },
      onDismissed: (owner) => {
        this.doubtLastAction(foreignDialog(owner, "may have taken a touch"));
        this.notes.push(`Dismissed an error dialog about ${owner}, which is not the app.`);
      },
    });
  }

  /** The app's main process, once it is known. */
  get pid(): number | undefined {
    return this.#process?.pids[0];
  }

  /** From now on the app must stay one of these processes. With none, it may come and go. */
  expectProcess(pids: readonly number[]): void {
    this.#process = pids.length > 0 ? { pids: pids.toSorted((a, b) => a - b), since: now() } : undefined;
    this.log.adopt(pids);
  }

  /** Asks the device now. If the app's process has gone, the app's signal aborts. */
  async confirmProcess(): Promise<void> {
    const askedAt = now();
    const pids = await pidsOf(this.device.shell, this.packageName);
    if (pids) this.#checkProcess(pids, askedAt);
  }

  #checkProcess(pids: readonly number[], askedAt: number): void {
    const known = this.#process;
    if (!known || askedAt < known.since || known.pids.some((pid) => pids.includes(pid))) return;
    const fate = pids.length > 0 ? `was restarted (pid ${this.pid}, now ${pids[0]})` : `died (pid ${this.pid})`;
    this.fail(
      new Failure("APP_CRASHED", `The process of ${this.packageName} ${fate}, and logged no crash.`, {
        hint: "Read logcat.txt for why: the app may have exited, or the system killed it.",
      }),
    );
  }

  /** If the app now seems to fail, `failure` is given instead. A pass stays a pass. */
  doubtLastAction(failure: Failure): void {
    if (this.actions > 0) this.mishap = { action: this.actions, failure };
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
