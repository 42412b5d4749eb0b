import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { Journey } from "../../journey/schema.ts";
import { placedSteps } from "../../journey/steps.ts";
import { everyStepOf } from "../../journey/variable-uses.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { errorAnswer, Failure } from "../../platform/failure.ts";
import { writeFileAtomic } from "../../platform/files.ts";
import { spawn } from "../../platform/process.ts";
import { type Env, selfCommand } from "../../platform/runtime.ts";
import { printable } from "../../platform/text.ts";
import { now, sleep } from "../../platform/time.ts";
import { WORKSPACE } from "../../workspace/layout.ts";
import { ownerOf } from "../session/owner.ts";
import { checkId, type SessionStore } from "../session/store.ts";
import { verificationBegun } from "../session/transitions.ts";
import type { FinalizeFlags } from "./finalize.ts";

/** Tells a finalize that it is a detached one, and which. */
export const JOB_VARIABLE = "TAPHOUND_FINALIZE_JOB";

/** A job saves its answer just after the session's last change. */
const OUTPUT_TIMEOUT_MS = 2_000;
const OUTPUT_POLL_MS = 10;

interface Job {
  root: string;
  /** The session's. */
  id: string;
  jobId: string;
}

export interface Detached {
  status: "finalizationStarted";
  exitCode: 0;
  generationId: string;
  jobId: string;
  ownerPid: number;
  outputPath: string;
  progressPath: string;
}

function pathsOf({ root, id, jobId }: Job): Pick<Detached, "outputPath" | "progressPath"> {
  checkId(id, "--session");
  checkId(jobId, JOB_VARIABLE);
  const stem = join(root, WORKSPACE.jobs, id, jobId);
  return { outputPath: `${stem}-output.json`, progressPath: `${stem}-progress.log` };
}

/** Another process would load the manifests anew, and so could run what a server did not see at its start. */
export function toolFlagsFor(journey: Journey, { tools }: CommandContext): string[] {
  if (tools?.flags) return tools.flags;
  if (placedSteps(everyStepOf(journey)).every(({ step }) => step.action !== "run")) return [];
  throw new Failure("CONFIG_INVALID", "A Journey with `run` steps can be finalized only by this server itself.", {
    hint: "Leave out `detach`.",
  });
}

/** Starts a process for the finalize. The session names it as the owner before the lock is released. */
export function detach(store: SessionStore, flags: FinalizeFlags, env: Env, toolFlags: string[]): Detached {
  const { root, session } = store;
  const jobId = crypto.randomUUID();
  const paths = pathsOf({ root, id: session.id, jobId });
  writeFileAtomic(paths.progressPath, "");
  const { output, config, context, name, force, allowEvidenceDrift } = flags;
  const given = {
    project: root,
    session: session.id,
    output,
    config,
    context,
    name,
    force,
    "allow-evidence-drift": allowEvidenceDrift,
  };
  const args = Object.entries(given).flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`));
  const child = spawn([...selfCommand(), "generation", "finalize", ...args, ...toolFlags, "--json"], {
    env: { ...env, [JOB_VARIABLE]: jobId },
    detached: true,
  });
  child.unref();
  store.apply(verificationBegun(jobId, ownerOf(child.pid)));
  return { status: "finalizationStarted", exitCode: 0, generationId: session.id, jobId, ownerPid: child.pid, ...paths };
}

/** Runs a detached finalize. Nobody reads its streams, so its progress and its answer go to the job's files. */
export async function runAsJob<T>(
  job: Job,
  context: CommandContext,
  work: (context: CommandContext) => Promise<T>,
): Promise<T> {
  const { outputPath, progressPath } = pathsOf(job);
  const save = (answer: unknown): void => writeFileAtomic(outputPath, `${JSON.stringify(answer)}\n`);
  const progress = (line: string): void => appendFileSync(progressPath, `${printable(line)}\n`);
  try {
    const answer = await work({ ...context, ask: undefined, progress });
    save(answer);
    return answer;
  } catch (error) {
    save(errorAnswer(error));
    throw error;
  }
}

/** Returns at once if the finalize was not detached. */
export async function waitForJobOutput(job: Job, signal: AbortSignal): Promise<void> {
  const { outputPath, progressPath } = pathsOf(job);
  const deadline = now() + OUTPUT_TIMEOUT_MS;
  while (existsSync(progressPath) && !existsSync(outputPath) && now() < deadline) await sleep(OUTPUT_POLL_MS, signal);
}
