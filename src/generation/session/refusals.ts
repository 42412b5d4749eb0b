import { Failure } from "../../platform/failure.ts";
import type { Challenge, Session } from "./schema.ts";
import { phaseOf } from "./transitions.ts";

/** What a command is told when the session's phase does not allow it. */
export function refusalOf(session: Session): Failure {
  const { id, state, inFlight, pendingConfirmation: challenge, verification, publication } = session;
  if (publication.status === "published") {
    return new Failure("SESSION_PUBLISHED", `The session ${id} is published as ${publication.journeyPath}.`);
  }
  if (state === "archived") {
    return new Failure("INVALID_TRANSITION", `The session ${id} is archived.`, { hint: "Start a new session." });
  }
  if (challenge) {
    return new Failure("RISK_CONFIRMATION_REQUIRED", `A challenge waits for the user: ${challenge.actionSummary}`, {
      hint: confirmHint(id, challenge),
      details: { challenge: { ...challenge, expired: isExpired(challenge) } },
    });
  }
  if (state === "recoveryRequired") {
    const what = inFlight ? "The last action" : "A finalize's replay";
    const fate = inFlight?.ended?.outcome === "failed" ? `failed with ${inFlight.ended.failure.code}` : "was cut short";
    return new Failure("RECOVERY_REQUIRED", `${what} ${fate}, and may have had its effect.`, {
      hint: recoveryHint(session),
    });
  }
  if (verification.status === "running") {
    return new Failure("FINALIZATION_IN_PROGRESS", `Process ${verification.ownerPid} is finalizing the session.`, {
      hint: `Run \`taphound generation status --session ${id} --wait\`.`,
    });
  }
  return new Failure("INVALID_TRANSITION", `The session ${id} is ${phaseOf(session)}.`);
}

/** Hints from the device and the engine suggest flags of `verify`. In a session, only `start` has those. */
export function forSession(failure: Failure): Failure {
  const hint = failure.hint.replace(/`--(backend|device)\b/g, "`generation start --$1");
  return hint === failure.hint
    ? failure
    : new Failure(failure.code, failure.message, { hint, details: failure.details });
}

export function recoveryHint({ id, inFlight }: Pick<Session, "id" | "inFlight">): string {
  const recover = `ask the user, then run \`taphound generation recover --session ${id} --decision retry\``;
  return inFlight?.ended?.outcome === "failed"
    ? `Run \`taphound generation undo --session ${id}\` to replay the steps before it; or, to go on from this screen, ${recover}.`
    : `Look at the device, ${recover}.`;
}

/** A time that cannot be read counts as past. */
export function isExpired({ expiresAt }: Challenge): boolean {
  return !(Date.now() < Date.parse(expiresAt));
}

export function confirmHint(id: string, challenge: Challenge): string {
  const command = `taphound generation confirm --session ${id} --challenge ${challenge.challengeId}`;
  return isExpired(challenge)
    ? `It has expired. Run \`${command} --decision decline\`, observe, and propose again.`
    : `Show it to the user, then run \`${command} --decision approve|decline\` with their answer.`;
}
