import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { now } from "../../platform/time.ts";
import { diagnose } from "../../replay/index.ts";
import { attemptStep, type NeedsRecovery, type Succeeded } from "../proposal/attempt.ts";
import { asRefusal, Freshness } from "../proposal/freshness.ts";
import type { ViewFlags } from "../proposal/snapshot.ts";
import { subjectOf } from "../risk/challenge.ts";
import { JourneyVariables } from "../secrets/variables.ts";
import { onDevice } from "../session/attach.ts";
import {
  type Approval,
  type Challenge,
  confirmHint,
  isExpired,
  requireIdle,
  requireOpen,
  type Session,
  unobserved,
} from "../session/schema.ts";
import { checkId, type HeldSession } from "../session/store.ts";
import { boundProject, holdSession, type SessionFlags } from "../session/with-session.ts";
import { replayFirst, type Undone } from "./undo.ts";

export interface ConfirmFlags extends SessionFlags, ViewFlags {
  challenge: string;
  decision?: "approve" | "decline";
}

export interface Declined {
  status: "declined";
  exitCode: 0;
  generationId: string;
  revision: number;
  challengeId: string;
}

export async function confirm(
  flags: ConfirmFlags,
  host: CommandContext,
): Promise<Succeeded | NeedsRecovery | Declined | Undone> {
  checkId(flags.challenge, "--challenge");
  using held = await holdSession(flags, host, "confirm");
  const challenge = pendingChallenge(held, flags.challenge);
  const { challengeId } = challenge;
  if (flags.decision === "decline") {
    dismiss(held);
    return {
      status: "declined",
      exitCode: 0,
      generationId: flags.session,
      revision: held.session.revision,
      challengeId,
    };
  }
  const project = boundProject(held, flags, host);
  const variables = JourneyVariables.of(held.session, host.env);
  const subject = subjectOf(held, challenge);
  if (!("snapshot" in subject)) requireSameSteps(held.session, subject.proposal);
  const confirmation = await approval(held, challenge, flags, host);
  if (!("snapshot" in subject)) return await replayFirst(held, subject.proposal.keep, { ...flags, confirmation }, host);

  const { proposal, snapshot, source, ticking } = subject;
  const { binding, ...step } = proposal;
  try {
    return await onDevice({ held, project, variables, pid: snapshot.pid }, host, async (live) => {
      const startedAt = now();
      const freshness = new Freshness(live.app, snapshot, ticking);
      try {
        freshness.check(await live.app.watch.current(), variables.fill(step), true);
      } catch (error) {
        throw asRefusal(await diagnose(live.app, error));
      }
      const attempt = { step, binding, snapshot, source, freshness, confirmation, freshnessCheckMs: now() - startedAt };
      return attemptStep(live, attempt, flags);
    });
  } catch (error) {
    // The approval was for a screen that is gone. A device that is merely away may be tried again.
    if (error instanceof Failure && error.exitCode === 1 && held.session.pendingConfirmation) dismiss(held);
    throw error;
  }
}

function pendingChallenge({ session }: HeldSession, challengeId: string): Challenge {
  requireOpen(session);
  const challenge = session.pendingConfirmation;
  if (challenge?.challengeId === challengeId) return challenge;
  if (!challenge && session.state === "recoveryRequired") requireIdle(session);
  throw new Failure("RISK_CONFIRMATION_REQUIRED", `${challengeId} is not the challenge that is pending.`, {
    hint: challenge
      ? confirmHint(session.id, challenge)
      : "None is. Read `taphound generation status` before you propose again.",
  });
}

function requireSameSteps(
  { candidateSteps }: Session,
  { keep, stepsSha256 }: { keep: number; stepsSha256: string },
): void {
  if (canonicalHash(candidateSteps.slice(0, keep)) === stepsSha256) return;
  throw new Failure("RISK_CONFIRMATION_REQUIRED", "The steps are not those that the challenge was raised for.", {
    hint: "Decline the challenge, and undo again.",
  });
}

function dismiss(held: HeldSession): void {
  held.update({ pendingConfirmation: null, ...unobserved(held.session) });
}

async function approval(
  held: HeldSession,
  challenge: Challenge,
  flags: ConfirmFlags,
  { ask }: CommandContext,
): Promise<Approval> {
  const { challengeId, actionSummary } = challenge;
  const refuse = (message: string, hint = confirmHint(flags.session, challenge)): never => {
    throw new Failure("RISK_CONFIRMATION_REQUIRED", message, { hint, details: { challenge } });
  };
  const requireFresh = (): void => {
    if (isExpired(challenge)) refuse(`The challenge expired at ${challenge.expiresAt}.`);
  };
  requireFresh();
  if (flags.decision === "approve") return { challengeId, approvalMode: "delegated" };
  if (!ask) return refuse(`There is no terminal at which to ask about: ${actionSummary}`);
  if (!(await ask.confirm(`${actionSummary} Approve?`))) {
    dismiss(held);
    refuse("The user refused the action.", "Observe, and reach the goal another way.");
  }
  requireFresh();
  return { challengeId, approvalMode: "localTty" };
}
