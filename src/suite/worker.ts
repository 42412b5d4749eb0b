import type { Device } from "../device/open.ts";
import { type FailureCode, toFailure } from "../platform/failure.ts";
import type { FinishedRun, RunPlan } from "../replay/index.ts";
import { type Cause, causeOf } from "../report/suite-report.ts";
import type { Queue } from "./queue.ts";

/** These say nothing about the Journey: the next one on that device would meet them too. */
const DEVICE_FAULTS: readonly FailureCode[] = ["DEVICE_UNAVAILABLE", "UI_BACKEND_UNAVAILABLE", "APP_NOT_INSTALLED"];
const MAX_FAULTS_IN_A_ROW = 2;

export interface Job {
  /** The Journey's path from the project. */
  path: string;
  plan: RunPlan;
  /** Why the device must be opened with `uiautomator dump` for it, if it must. */
  needsDump: string | undefined;
  repetition: number;
  attempt: number;
}

export interface Work {
  queue: Queue<Job>;
  /** Resolves once the device is ready to run `job`. */
  open(job: Job): Promise<Device>;
  run(device: Device, job: Job): Promise<FinishedRun>;
  /** Keeps the run, and gives the retry if there is to be one. */
  record(job: Job, record: FinishedRun): Job | undefined;
}

/** Runs jobs on one device until none is left. If the device drops out first, gives the cause. */
export async function workOnDevice(work: Work): Promise<Cause | undefined> {
  const { queue } = work;
  let held: { device: Device; needsDump: string | undefined } | undefined;
  let faults = 0;
  const release = async (): Promise<void> => {
    await held?.device.close();
    held = undefined;
  };
  try {
    while (await queue.hasWork()) {
      const job = queue.next;
      if (!job) continue;
      // No job is taken before the device is ready, so one that is busy or hung holds up nothing.
      if (!held || held.needsDump !== job.needsDump) {
        await release();
        try {
          held = { device: await work.open(job), needsDump: job.needsDump };
        } catch (error) {
          return queue.finished.aborted ? undefined : causeOf(toFailure(error));
        }
        continue;
      }
      const fault = await runJob(work, held.device, job);
      faults = fault ? faults + 1 : 0;
      if (fault && faults === MAX_FAULTS_IN_A_ROW) return fault;
      // Opening it anew restarts a helper that died, and finds out whether the device is gone.
      if (fault) await release();
    }
    return undefined;
  } finally {
    await release();
  }
}

/** Gives the device's fault, if that is what ended the run. */
async function runJob(work: Work, device: Device, job: Job): Promise<Cause | undefined> {
  let again: Job | undefined;
  work.queue.take();
  try {
    const record = await work.run(device, job);
    const failure = record.report.primaryFailure;
    const fault = failure && DEVICE_FAULTS.includes(failure.code) ? causeOf(failure) : undefined;
    again = fault && !mayHaveActed(record, job.plan) ? job : work.record(job, record);
    return fault;
  } finally {
    work.queue.finish(again);
  }
}

/** Whether running it again could do something twice. A plain launch is harmless, but a link may do anything. */
function mayHaveActed({ report }: FinishedRun, plan: RunPlan): boolean {
  const { url, intent } = plan.journey.launch ?? {};
  const openedLink = (url ?? intent) !== undefined && report.primaryFailure?.phase !== "install";
  return openedLink || !!report.setup || report.steps.some(({ acted }) => acted);
}
