import { Failure } from "../../platform/failure.ts";
import { writeFileAtomic } from "../../platform/files.ts";
import { canonicalHash } from "../../platform/hash.ts";
import type { proposalOf } from "../proposal/attempt.ts";
import { type Snapshot, snapshotText } from "../proposal/snapshot.ts";
import { type Challenge, confirmHint, type Session, type Source } from "../session/schema.ts";
import type { HeldSession } from "../session/store.ts";

const LIFETIME_MS = 5 * 60_000;

/** What a challenge asks about: a step, or the replay of the first `keep` steps by an `undo`. */
export type Subject =
  | { version: 1; proposal: ReturnType<typeof proposalOf>; snapshot: Snapshot; source: Source; ticking: string[] }
  | { version: 1; proposal: { action: "undo"; keep: number; stepsSha256: string } };

export interface Challenged {
  status: "confirmationRequired";
  exitCode: 0;
  generationId: string;
  revision: number;
  challenge: Challenge;
  hint: string;
  warnings?: string[];
}

function evidencePath(challengeId: string): string {
  return `evidence/confirmations/${challengeId}.json`;
}

export function raiseChallenge(
  held: HeldSession,
  subject: Subject,
  actionSummary: string,
  changes: Partial<Session> = {},
): Challenged {
  const { id, candidateSteps, bindings } = held.session;
  const challenge: Challenge = {
    challengeId: crypto.randomUUID(),
    stepIndex: candidateSteps.length,
    proposalHash: canonicalHash(subject.proposal),
    snapshotHash: bindings.snapshotHash,
    evidenceHash: canonicalHash(subject),
    actionSummary,
    expiresAt: new Date(Date.now() + LIFETIME_MS).toISOString(),
    status: "pending",
  };
  writeFileAtomic(`${held.folder}/${evidencePath(challenge.challengeId)}`, snapshotText(subject));
  held.update({ ...changes, pendingConfirmation: challenge });
  return {
    status: "confirmationRequired",
    exitCode: 0,
    generationId: id,
    revision: held.session.revision,
    challenge,
    hint: confirmHint(id, challenge),
  };
}

/** What the user was asked about, provided that nobody has changed it since. */
export function subjectOf(held: HeldSession, { challengeId, evidenceHash }: Challenge): Subject {
  const path = evidencePath(challengeId);
  const subject = held.readEvidence(path);
  if (canonicalHash(subject) === evidenceHash) return subject as Subject;
  throw new Failure("RISK_CONFIRMATION_REQUIRED", `${held.ref(path)} is not what the challenge was raised for.`, {
    hint: "Decline the challenge, observe, and propose again.",
  });
}
