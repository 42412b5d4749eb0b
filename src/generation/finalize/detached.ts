import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { CommandContext } from "../../platform/command-context.ts";
import { errorAnswer, toFailure } from "../../platform/failure.ts";
import { writeFileAtomic } from "../../platform/files.ts";
import { spawn } from "../../platform/process.ts";
import { type Env, selfCommand } from "../../platform/runtime.ts";
import { printable } from "../../platform/text.ts";
import { WORKSPACE } from "../../workspace/layout.ts";
import { ownerOf, UNVERIFIED, unobserved } from "../session/schema.ts";
import { checkId, type HeldSession } from "../session/store.ts";
import type { FinalizeFlags } from "./finalize.ts";

/** Tells a finalize that it is a detached one, and which. */
export const JOB_VARIABLE = "TAPHOUND_FINALIZE_JOB";

export interface Detached {
  status: "finalizationStarted";
  exitCode: 0;
  generationId: string;
  jobId: string;
  ownerPid: number;
  outputPath: string;
  progressPath: string;
}

export function jobPaths(root: string, id: string, jobId: string): Pick<Detached, "outputPath" | "progressPath"> {
  checkId(id, "--session");
  checkId(jobId, JOB_VARIABLE);
  const stem = join(root, WORKSPACE.jobs, id, jobId);
  return { outputPath: `${stem}-output.json`, progressPath: `${stem}-progress.log` };
}

/** Hands the finalize to a process of its own, which the session names as its owner before this one lets go. */
export function detach(held: HeldSession, flags: FinalizeFlags, env: Env): Detached {
  const { root, session } = held;
  const jobId = crypto.randomUUID();
  const paths = jobPaths(root, session.id, jobId);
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
  const child = spawn([...selfCommand(), "generation", "finalize", ...args, "--json"], {
    env: { ...env, [JOB_VARIABLE]: jobId },
    detached: true,
  });
  child.unref();
  const running = {
    status: "running",
    attemptId: jobId,
    ...ownerOf(child.pid),
    startedAt: new Date().toISOString(),
  } as const;
  held.update({ ...UNVERIFIED, ...unobserved(session), verification: running });
  return { status: "finalizationStarted", exitCode: 0, generationId: session.id, jobId, ownerPid: child.pid, ...paths };
}

/** Runs a detached finalize. Nobody reads its streams, so its progress and its answer go to the job's files. */
export async function asJob<T>(
  root: string,
  id: string,
  jobId: string,
  host: CommandContext,
  work: (host: CommandContext) => Promise<T>,
): Promise<T> {
  const { outputPath, progressPath } = jobPaths(root, id, jobId);
  const save = (answer: unknown): void => writeFileAtomic(outputPath, `${JSON.stringify(answer)}\n`);
  try {
    const answer = await work({
      ...host,
      ask: undefined,
      progress: (line) => appendFileSync(progressPath, `${printable(line)}\n`),
    });
    save(answer);
    return answer;
  } catch (error) {
    const failure = toFailure(error);
    save(errorAnswer(failure));
    throw failure;
  }
}
