import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { count } from "../../platform/text.ts";
import { now, seconds, sleep } from "../../platform/time.ts";
import { waitForJobOutput } from "../finalize/detached.ts";
import { type Recovery, recoveryOf } from "../session/recovery.ts";
import { confirmHint, isExpired, recoveryHint } from "../session/refusals.ts";
import type { Challenge, Session } from "../session/schema.ts";
import { readSession, rootOf } from "../session/store.ts";
import { phaseOf } from "../session/transitions.ts";
import { forgetPasswordsIfClosed, type SessionFlags, withSession } from "../session/with-session.ts";
import { stateText, textOf } from "./text.ts";

const DEFAULT_WAIT_MS = 900_000;
const POLL_MS = 50;

export interface StatusFlags extends SessionFlags {
  wait?: boolean;
  timeoutMs?: number;
}

export interface Inspected extends Pick<Session, "revision" | "state" | "inFlight" | "verification" | "publication"> {
  status: "inspected";
  exitCode: 0;
  generationId: string;
  candidateStepCount: number;
  pendingConfirmation: (Challenge & { expired: boolean }) | null;
  recovery: Recovery;
}

export async function status(flags: StatusFlags, context: CommandContext): Promise<Inspected> {
  const session = await (flags.wait ? readWhenDone(flags, context) : read(flags, context));
  forgetPasswordsIfClosed(session, context);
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

/** Takes the lock only to complete a publication. */
async function read(flags: SessionFlags, context: CommandContext): Promise<Session> {
  const session = readSession(rootOf(flags, context), flags.session);
  if (phaseOf(session) !== "publishing") return session;
  return await withSession(flags, context, { command: "status", accepts: "any" }, (open) => open.session);
}

async function readWhenDone(flags: StatusFlags, context: CommandContext): Promise<Session> {
  const { timeoutMs = DEFAULT_WAIT_MS } = flags;
  const deadline = now() + timeoutMs;
  let session = await read(flags, context);
  while (["acting", "verifying"].includes(phaseOf(session))) {
    if (now() >= deadline) {
      throw new Failure("FINALIZATION_IN_PROGRESS", `The session is still at work after ${seconds(timeoutMs)}.`);
    }
    await sleep(POLL_MS, context.signal);
    session = await read(flags, context);
  }
  const { id, state, verification } = session;
  if (state === "active" && verification.status !== "notRun") {
    await waitForJobOutput({ root: rootOf(flags, context), id, jobId: verification.attemptId }, context.signal);
  }
  return session;
}

export function render(answer: Inspected): string {
  const { generationId: id, inFlight, pendingConfirmation: challenge, verification, publication } = answer;
  const failures = [inFlight?.ended, verification, publication].flatMap((part) =>
    part && "failure" in part ? part.failure : [],
  );
  return textOf([
    `${count(answer.candidateStepCount, "step")}, revision ${answer.revision}, ${stateText(answer)}`,
    ...failures.map(({ code, message }) => `${code}: ${message}`),
    challenge && `${challenge.actionSummary}\n${confirmHint(id, challenge)}`,
    answer.recovery.available ? recoveryHint({ id, inFlight }) : failures[0]?.hint,
  ]);
}
