import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { now } from "../../platform/time.ts";
import { withApp } from "../engine/attach.ts";
import { currentSample, explain } from "../engine/look.ts";
import { attemptStep, type NeedsRecovery, type Succeeded } from "../proposal/attempt.ts";
import { Freshness } from "../proposal/freshness.ts";
import { asRefusal } from "../proposal/refusal.ts";
import type { ViewFlags } from "../proposal/view.ts";
import { type StepSubject, subjectOf } from "../risk/challenge.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { confirmHint, isExpired } from "../session/refusals.ts";
import type { Approval, Challenge, Session } from "../session/schema.ts";
import { checkId } from "../session/store.ts";
import { declined, repairApproved } from "../session/transitions.ts";
import { type OpenSession, type SessionFlags, withSession } from "../session/with-session.ts";
import { render as renderStep } from "./step.ts";
import { render as renderUndo, replayFirst, requireSameSteps, type Undone } from "./undo.ts";

export interface ConfirmFlags extends SessionFlags, ViewFlags {
  challenge: string;
  decision?: "approve" | "decline";
}

/** A decision after which nothing runs. */
export interface Decided {
  status: "declined" | "approved";
  exitCode: 0;
  generationId: string;
  revision: number;
  challengeId: string;
}

type ConfirmAnswer = Succeeded | NeedsRecovery | Decided | Undone;

export async function confirm(flags: ConfirmFlags, context: CommandContext): Promise<ConfirmAnswer> {
  checkId(flags.challenge, "--challenge");
  const accepts = ["challenged", "challengedAfterFailure", "idle"] as const;
  return await withSession<ConfirmAnswer>(flags, context, { command: "confirm", accepts }, async (open) => {
    const challenge = pendingChallenge(open.session, flags.challenge);
    const decided = (status: Decided["status"]): Decided => {
      const { id, revision } = open.session;
      return { status, exitCode: 0, generationId: id, revision, challengeId: challenge.challengeId };
    };
    if (flags.decision === "decline") {
      open.apply(declined());
      return decided("declined");
    }
    // What can fail without the device does so before the user is asked.
    open.project();
    const variables = open.loadVariables();
    const subject = subjectOf(open, challenge);
    if ("snapshot" in subject) {
      return await runApproved(
        open,
        { subject, variables, confirmation: await approvalOf(open, challenge, flags) },
        flags,
      );
    }
    const { proposal } = subject;
    if (proposal.action === "publish") {
      await approvalOf(open, challenge, flags);
      open.apply(repairApproved(proposal.stepsSha256));
      return decided("approved");
    }
    requireSameSteps(open.session, proposal);
    return await replayFirst(open, proposal.keep, flags, await approvalOf(open, challenge, flags));
  });
}

function pendingChallenge({ id, pendingConfirmation: challenge }: Session, challengeId: string): Challenge {
  if (challenge?.challengeId === challengeId) return challenge;
  throw new Failure("RISK_CONFIRMATION_REQUIRED", `${challengeId} is not the challenge that is pending.`, {
    hint: challenge
      ? confirmHint(id, challenge)
      : "None is. Read `taphound generation status` before you propose again.",
  });
}

async function approvalOf(open: OpenSession, challenge: Challenge, { decision }: ConfirmFlags): Promise<Approval> {
  const { challengeId, actionSummary } = challenge;
  const { ask } = open.context;
  const refusal = (message: string, hint = confirmHint(open.session.id, challenge)): Failure =>
    new Failure("RISK_CONFIRMATION_REQUIRED", message, { hint, details: { challenge } });
  const requireUnexpired = (): void => {
    if (isExpired(challenge)) throw refusal(`The challenge expired at ${challenge.expiresAt}.`);
  };
  requireUnexpired();
  if (decision === "approve") return { challengeId, approvalMode: "delegated" };
  if (!ask) throw refusal(`There is no terminal at which to ask about: ${actionSummary}`);
  if (!(await ask.confirm(`${actionSummary} Approve?`))) {
    open.apply(declined());
    throw refusal("The user refused the action.", "Observe, and reach the goal another way.");
  }
  requireUnexpired();
  return { challengeId, approvalMode: "localTty" };
}

interface Approved {
  subject: StepSubject;
  variables: JourneyVariables;
  confirmation: Approval;
}

async function runApproved(
  open: OpenSession,
  { subject, variables, confirmation }: Approved,
  flags: ViewFlags,
): Promise<Succeeded | NeedsRecovery> {
  const { proposal, snapshot, source, ticking } = subject;
  const { binding, ...step } = proposal;
  try {
    return await withApp(open, { variables, pid: snapshot.pid }, async (attached) => {
      const checkedFrom = now();
      const freshness = new Freshness(attached, snapshot, ticking);
      try {
        freshness.check(await currentSample(attached.app), variables.fill(step), "everyText");
      } catch (error) {
        throw asRefusal(await explain(attached.app, error));
      }
      return attemptStep(attached, { step, binding, snapshot, source, freshness, checkedFrom, confirmation }, flags);
    });
  } catch (error) {
    // Exit 1 means that the screen which the user approved is gone. If only the device is away, the challenge stays.
    if (error instanceof Failure && error.exitCode === 1 && open.session.pendingConfirmation) open.apply(declined());
    throw error;
  }
}

export function render(answer: ConfirmAnswer): string {
  if ("challengeId" in answer)
    return answer.status === "declined" ? "Declined. Nothing was done." : "Approved. Finalize again.";
  return answer.status === "undone" ? renderUndo(answer) : renderStep(answer);
}
