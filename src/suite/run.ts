import { type Device, openDevice } from "../device/open.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { exitCodeOf, type FailureCode, toFailure } from "../platform/failure.ts";
import { seconds } from "../platform/time.ts";
import { type FinishedRun, runJourney } from "../replay/index.ts";
import { saveRun } from "../report/run-folder.ts";
import {
  byPath,
  type Cause,
  causeOf,
  type JourneyResult,
  judgeJourney,
  type RunSummary,
  runSummaryOf,
  type SuiteReport,
} from "../report/suite-report.ts";
import { oneLine } from "../report/summary.ts";
import { Queue } from "./queue.ts";
import { SuitePasswords } from "./secrets.ts";
import { longestFirst } from "./shard.ts";
import { type Job, workOnDevice } from "./worker.ts";

export type PlannedJourney = Pick<Job, "path" | "plan" | "needsDump"> & { length: number; order?: number };

export interface Policy {
  repeat: number;
  retries: number;
  bail: boolean;
}

/** A suite while it runs. Each run goes to disk as it ends, and only its summary stays here. */
export class SuiteRun {
  readonly #queue: Queue<Job>;
  readonly #runs = new Map<string, RunSummary[]>();
  readonly #passwords: SuitePasswords;
  #done = 0;
  #bailed = false;
  #stoppedBy: Cause | undefined;

  constructor(
    private readonly journeys: readonly PlannedJourney[],
    private readonly policy: Policy,
    private readonly runsDir: string,
    private readonly context: CommandContext,
  ) {
    this.#passwords = new SuitePasswords(journeys.map(({ plan }) => plan));
    // Journeys that need the slow backend go first: they take longest, and a device then changes backend only once.
    const free = longestFirst(journeys.filter(({ order }) => !order)).sort(
      (a, b) => Number(!a.needsDump) - Number(!b.needsDump),
    );
    const inOrder = journeys.filter(({ order }) => order).sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
    const repetitions = Array.from({ length: policy.repeat }, (_, before) => before + 1);
    const jobOf = (journey: PlannedJourney, repetition: number): Job => ({ ...journey, repetition, attempt: 1 });
    this.#queue = new Queue([
      ...repetitions.flatMap((repetition) => inOrder.map((journey) => jobOf(journey, repetition))),
      ...free.flatMap((journey) => repetitions.map((repetition) => jobOf(journey, repetition))),
    ]);
  }

  /** Begins nothing more. `cause` is given for every Journey that is left. */
  stop(cause: Cause): void {
    this.#stoppedBy ??= cause;
    this.#queue.close();
  }

  /** Resolves when all is run, or nothing more can be, and every device is closed. */
  async onDevices(serials: readonly string[]): Promise<SuiteReport["devices"]> {
    const { signal, progress, ask } = this.context;
    const interrupt = (): void => this.stop(causeOf(toFailure(signal.reason)));
    if (signal.aborted) interrupt();
    signal.addEventListener("abort", interrupt);
    let left = serials.length;
    const attended = ask !== undefined && serials.length === 1;
    const use = async (serial: string): Promise<SuiteReport["devices"][number]> => {
      const dropped = await workOnDevice({
        queue: this.#queue,
        open: (job) => this.#open(serial, job),
        run: (device, { plan }) =>
          runJourney(device, this.#passwords.addTo(plan), {
            signal,
            attended,
            tools: this.context.tools,
            progress: (line, kind) => kind !== "pass" && kind !== "fail" && progress(`${serial}: ${line}`, kind),
          }),
        record: (job, record) => this.#record(job, record),
      }).catch((error) => void this.stop(causeOf(toFailure(error))));
      if (dropped) progress(oneLine(`${serial} dropped out: ${dropped.message}`), "warn");
      if (dropped && --left === 0) this.stop(dropped);
      return { serial, dropped };
    };
    return Promise.all(serials.map(use)).finally(() => signal.removeEventListener("abort", interrupt));
  }

  results(): JourneyResult[] {
    return this.journeys.toSorted(byPath).map(({ path, plan: { file, secrets } }) => {
      const runs = this.#passwords.secretsOf(secrets).maskData(this.#runs.get(path) ?? []);
      runs.sort((a, b) => a.repetition - b.repetition || a.attempt - b.attempt);
      const complete = new Set(runs.map(({ repetition }) => repetition)).size === this.policy.repeat;
      const stoppedBy = complete || this.#bailed ? undefined : this.#stoppedBy;
      const { journey, sha256, provenance } = file;
      const verdict = judgeJourney(runs, stoppedBy);
      return { name: journey.name, path, sha256, provenance, tags: journey.tags ?? [], ...verdict, runs, stoppedBy };
    });
  }

  async #open(serial: string, { plan: { project }, needsDump }: Job): Promise<Device> {
    const { env, progress } = this.context;
    // A device that is still busy or starting when the others have done all the work is not waited for.
    const signal = AbortSignal.any([this.context.signal, this.#queue.finished]);
    const { backend, config } = project;
    const device = await openDevice({
      env,
      root: project.root,
      serial,
      backend,
      needsDump,
      config,
      signal,
      progress,
      label: "taphound suite",
    });
    await device.ui.catch(async (error) => {
      await device.close();
      throw error;
    });
    return device;
  }

  #record(job: Job, record: FinishedRun): Job | undefined {
    const { repetition, attempt } = job;
    const { report } = saveRun(this.runsDir, record);
    this.#passwords.remember(report.artifacts.directory, job.plan, record);
    // At once, since a suite that is killed never reaches its end.
    this.#passwords.maskSavedRuns((directory, error) =>
      this.context.progress(`${directory} may still show a password: ${toFailure(error).message}`, "warn"),
    );
    const run = runSummaryOf(report, { repetition, attempt });
    this.#runs.set(job.path, [...(this.#runs.get(job.path) ?? []), run]);
    const { failure } = run;
    const retry = failure && attempt <= this.policy.retries && deservesRetry(failure);
    if (!retry) this.#done++;

    const position = `[${this.#done}/${this.journeys.length * this.policy.repeat}]`;
    const where = `(${seconds(run.durationMs)} on ${run.deviceSerial})`;
    const flaky = !failure && attempt > 1;
    const outcome = failure ? `: ${failure.code}${retry ? ", will retry" : ""}` : flaky ? ": flaky" : "";
    const line = oneLine(`${position} ${record.report.journey.name} ${where}${outcome}`);
    this.context.progress(line, retry || flaky ? "warn" : failure ? "fail" : "pass");

    if (retry) return { ...job, attempt: attempt + 1 };
    if (failure && this.policy.bail && !this.#stoppedBy) {
      this.#bailed = true;
      this.#queue.close();
    }
    return undefined;
  }
}

/** A crash or an ANR is a bug of the app however seldom it comes, and a pass on the next try would only hide it. */
const NEVER_RETRIED: readonly FailureCode[] = [
  "APP_CRASHED",
  "APP_NOT_RESPONDING",
  "MANUAL_STEP_REQUIRED",
  "BASELINE_MISSING",
];

function deservesRetry({ code }: Cause): boolean {
  return !NEVER_RETRIED.includes(code) && [1, 3].includes(exitCodeOf(code));
}
