import { existsSync } from "node:fs";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, type FailureData, toFailure } from "../../platform/failure.ts";
import { now, seconds, sleep } from "../../platform/time.ts";
import { jobPaths } from "../finalize/detached.ts";
import { type Challenge, isExpired, isOwnerAlive, type Session, unfinishedWork } from "../session/schema.ts";
import { readSession, sessionIds } from "../session/store.ts";
import { holdSession, rootOf, type SessionFlags } from "../session/with-session.ts";

const DEFAULT_WAIT_MS = 900_000;
const POLL_MS = 50;

/** A job saves its answer straight after the session's last change. */
const JOB_OUTPUT_MS = 2_000;

export interface Recovery {
  available: boolean;
  kind: "step" | "verification" | null;
  actionMayHaveExecuted: boolean;
  attemptOutcome: "failed" | "cancelled" | "unknown" | null;
  requiredDecision: "retry" | null;
  ownerAlive: boolean | null;
}

export interface Inspected extends Pick<Session, "revision" | "state" | "inFlight" | "verification" | "publication"> {
  status: "inspected";
  exitCode: 0;
  generationId: string;
  candidateStepCount: number;
  pendingConfirmation: (Challenge & { expired: boolean }) | null;
  recovery: Recovery;
}

export async function status(
  flags: SessionFlags & { wait?: boolean; timeoutMs?: number },
  host: CommandContext,
): Promise<Inspected> {
  const root = rootOf(flags, host);
  const read = async (): Promise<Session> => {
    const session = readSession(root, flags.session);
    if (session.publication.status !== "notRun" || !session.publication.pending) return session;
    using held = await holdSession(flags, host, "status");
    return held.session;
  };
  const { timeoutMs = DEFAULT_WAIT_MS } = flags;
  const deadline = now() + timeoutMs;
  let session = await read();
  while (flags.wait && session.state === "active" && unfinishedWork(session)) {
    if (now() >= deadline) {
      throw new Failure("FINALIZATION_IN_PROGRESS", `The session is still at work after ${seconds(timeoutMs)}.`);
    }
    await sleep(POLL_MS, host.signal);
    session = await read();
  }
  const job = session.verification.status !== "notRun" && session.verification.attemptId;
  if (flags.wait && job && session.state === "active") await jobOutput(jobPaths(root, session.id, job), host);
  const { id, revision, state, candidateSteps, inFlight, pendingConfirmation, verification, publication } = session;
  return {
    status: "inspected",
    exitCode: 0,
    generationId: id,
    revision,
    state,
    candidateStepCount: candidateSteps.length,
    inFlight,
    pendingConfirmation: pendingConfirmation && { ...pendingConfirmation, expired: isExpired(pendingConfirmation) },
    verification,
    publication,
    recovery: recoveryOf(session),
  };
}

/** Lets a caller read a detached finalize's output as soon as the wait has ended. */
async function jobOutput(
  { outputPath, progressPath }: ReturnType<typeof jobPaths>,
  { signal }: CommandContext,
): Promise<void> {
  const deadline = now() + JOB_OUTPUT_MS;
  while (existsSync(progressPath) && !existsSync(outputPath) && now() < deadline) await sleep(POLL_MS / 5, signal);
}

export function recoveryOf(session: Session): Recovery {
  const work = unfinishedWork(session);
  const available = session.state === "recoveryRequired";
  const ended = session.inFlight?.ended;
  return {
    available,
    kind: available ? (session.inFlight ? "step" : "verification") : null,
    actionMayHaveExecuted: available && (ended?.acted ?? true),
    attemptOutcome: available ? (ended?.outcome ?? "unknown") : null,
    requiredDecision: available ? "retry" : null,
    ownerAlive: work && !ended ? isOwnerAlive(work) : null,
  };
}

export interface Listed {
  status: "listed";
  exitCode: 0;
  /** Oldest first. */
  sessions: Session[];
  /** Those that cannot be read, which hide no other. */
  invalid?: { id: string; failure: FailureData }[];
}

export function list(flags: { project?: string }, host: CommandContext): Listed {
  const root = rootOf(flags, host);
  const sessions: Session[] = [];
  const invalid: NonNullable<Listed["invalid"]> = [];
  for (const id of sessionIds(root)) {
    try {
      sessions.push(readSession(root, id));
    } catch (error) {
      invalid.push({ id, failure: toFailure(error).toJSON() });
    }
  }
  sessions.sort((a, b) => (a.variables.timestamp < b.variables.timestamp ? -1 : 1));
  return { status: "listed", exitCode: 0, sessions, invalid: invalid.length > 0 ? invalid : undefined };
}
