/** A Journey's `setup` and `teardown`. They run on the host alone, whatever state the app and the device are in. */
import { describeStep } from "../../journey/describe.ts";
import type { RunStep } from "../../journey/step-schema.ts";
import { placeholder } from "../../journey/template.ts";
import { variablesIn } from "../../journey/variable-uses.ts";
import type { Progress } from "../../platform/ask.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { now, seconds } from "../../platform/time.ts";
import type { ReportFailure, StepReport } from "../../report/report.ts";
import { runTool, type ToolPlace } from "./run-tool.ts";

/** The command line gives a stopped command 10 s, in which it must also save its report. */
const AFTER_INTERRUPTION_MS = 7_000;

export interface HostPlace extends ToolPlace {
  progress: Progress;
  /** When the run began, for the steps' times. */
  startedAt?: number;
}

/** Neither is masked. */
export interface HostOutcome {
  reports: StepReport[];
  failures: ReportFailure[];
}

/** The first failure ends it. */
export function runSetup(steps: readonly RunStep[] | undefined, place: HostPlace): Promise<HostOutcome> {
  return runList("setup", steps ?? [], place);
}

/** Tries every step, also after an interruption. One that uses a variable that was never set has nothing to remove. */
export async function runTeardown(steps: readonly RunStep[] | undefined, place: HostPlace): Promise<HostOutcome> {
  const late = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const countDown = (): void => {
    const message = `It had not ended ${seconds(AFTER_INTERRUPTION_MS)} after the interruption, and was stopped.`;
    timer = setTimeout(() => late.abort(new Failure("INTERRUPTED", message)), AFTER_INTERRUPTION_MS);
  };
  if (place.signal.aborted) countDown();
  else place.signal.addEventListener("abort", countDown);
  try {
    return await runList("teardown", steps ?? [], { ...place, signal: late.signal });
  } finally {
    clearTimeout(timer);
    for (const each of place.values.held?.values() ?? []) each[Symbol.dispose]();
    place.signal.removeEventListener("abort", countDown);
  }
}

async function runList(phase: "setup" | "teardown", steps: readonly RunStep[], place: HostPlace): Promise<HostOutcome> {
  const { values, progress, startedAt = now() } = place;
  const outcome: HostOutcome = { reports: [], failures: [] };
  for (const [index, step] of steps.entries()) {
    const startedAtMs = now() - startedAt;
    const unset = phase === "teardown" && [...variablesIn(step)].find((name) => !values.all.has(name));
    let failure: Failure | undefined;
    try {
      if (!unset) await runTool(values.fill(step), place);
    } catch (error) {
      failure = toFailure(error);
    }
    const durationMs = now() - startedAt - startedAtMs;
    const description = describeStep(step);
    outcome.reports.push({
      index,
      action: step.action,
      description,
      status: unset ? "skipped" : failure ? "failed" : "passed",
      startedAtMs,
      finishedAtMs: startedAtMs + durationMs,
      durationMs,
      ...(unset && { notes: [`${placeholder(unset)} was never set.`] }),
    });
    progress(`${phase} ${description} (${unset ? "skipped" : seconds(durationMs)})`, failure ? "fail" : "pass");
    if (!failure) continue;
    outcome.failures.push({ ...failure.toJSON(), message: `In ${phase}: ${failure.message}`, phase });
    if (phase === "setup") break;
  }
  return outcome;
}
