import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import type { BoundStep } from "../proposal/evidence.ts";
import { type Snapshot, snapshotText } from "../proposal/snapshot.ts";
import { unlessEmpty } from "../proposal/warnings.ts";
import { maskSavedFiles } from "../secrets/saved-files.ts";
import { type JourneyVariables, secretNotes } from "../secrets/variables.ts";
import { confirmHint } from "../session/refusals.ts";
import type { Challenge, Source } from "../session/schema.ts";
import type { SessionStore } from "../session/store.ts";
import { challenged } from "../session/transitions.ts";

const LIFETIME_MS = 5 * 60_000;

export interface StepSubject {
  version: 1;
  proposal: BoundStep;
  snapshot: Snapshot;
  source: Source;
  /** The ids of the snapshot's elements that are clocks. */
  ticking: string[];
}

/** The replay of the first `keep` steps, some of which needed approval. */
export interface UndoSubject {
  version: 1;
  proposal: { action: "undo"; keep: number; stepsSha256: string };
}

/** The publication of a repair that proves less than its Journey did. */
interface PublishSubject {
  version: 1;
  proposal: { action: "publish"; stepsSha256: string };
}

/** What a challenge asks about. */
type Subject = StepSubject | UndoSubject | PublishSubject;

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

/** `variables` holds the secrets that a step brings in. */
export function raiseChallenge(
  store: SessionStore,
  subject: Subject,
  actionSummary: string,
  variables?: JourneyVariables,
): Challenged {
  const { id, candidateSteps, bindings } = store.session;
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
  store.addFile(evidencePath(challenge.challengeId), snapshotText(subject));
  store.apply(challenged(challenge, variables));
  if (variables?.added.length) maskSavedFiles(store, variables);
  return {
    status: "confirmationRequired",
    exitCode: 0,
    generationId: id,
    revision: store.session.revision,
    challenge,
    hint: confirmHint(id, challenge),
    warnings: unlessEmpty(secretNotes(variables?.added ?? [])),
  };
}

/** What the user was asked about, provided that nobody has changed it since. */
export function subjectOf(store: SessionStore, challenge: Challenge): Subject {
  const path = evidencePath(challenge.challengeId);
  const subject = store.readEvidence(path);
  if (isSubjectOf(subject, challenge)) return subject;
  throw new Failure("RISK_CONFIRMATION_REQUIRED", `${store.ref(path)} is not what the challenge was raised for.`, {
    hint: "Decline the challenge, observe, and propose again.",
  });
}

/** Only the subject that `raiseChallenge` wrote has the hash that it stored. */
function isSubjectOf(stored: unknown, { evidenceHash }: Challenge): stored is Subject {
  return canonicalHash(stored) === evidenceHash;
}
