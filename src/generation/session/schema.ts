import process from "node:process";
import type { ContextSelection, InteractionPolicy } from "../../context/store/schema.ts";
import type { BackendDescriptor } from "../../device/backends/index.ts";
import type { Settings } from "../../journey/flows/settings.ts";
import type { Step } from "../../journey/step-schema.ts";
import { Failure, type FailureData } from "../../platform/failure.ts";
import { identityOf, isAlive } from "../../platform/process.ts";

export type Source = "flow" | "planner" | "manualOverride";

export interface Approval {
  challengeId: string;
  approvalMode: "localTty" | "delegated";
}

export interface Challenge {
  challengeId: string;
  stepIndex: number;
  proposalHash: string;
  snapshotHash: string | null;
  evidenceHash: string;
  actionSummary: string;
  expiresAt: string;
  status: "pending";
}

/** The process that is doing some work. Once it is gone, the work was cut short. */
export interface Owner {
  ownerPid?: number;
  ownerStarted?: string;
}

/** A step, or the replay of an `undo`, from just before the device is touched until its outcome is stored. */
export interface InFlight extends Owner {
  stepIndex: number;
  snapshotHash: string | null;
  proposalHash: string;
  attemptId: string;
  confirmation?: Approval;
  /** Set when the attempt was seen to its end, and failed. */
  ended?: { outcome: "failed" | "cancelled"; acted: boolean; failure: FailureData };
}

export interface Passed {
  status: "passed";
  attemptId: string;
  reportPath: string;
  reportSha256: string;
  runId: string;
  journeySha256: string;
}

export type Verification =
  | { status: "notRun" }
  | ({ status: "running"; attemptId: string; startedAt: string } & Owner)
  | Passed
  | { status: "failed"; attemptId: string; failure: FailureData };

export interface Destination {
  /** Relative to the project. */
  journeyPath: string;
  force?: boolean;
}

export type Publication =
  /** With `pending` it is decided: whichever command comes next completes it. */
  | { status: "notRun"; pending?: Destination }
  | { status: "published"; journeyPath: string }
  | { status: "failed"; failure: FailureData };

export interface BaseFlow {
  name: string;
  resolutionSha256: string;
  journeySha256: string;
  verificationReportSha256: string;
  verificationRunId: string;
  stepCount: number;
}

export interface BoundFlow {
  name: string;
  flowSha256: string;
  escapedPackageName: string;
  stepCount: number;
}

/** What `state.json` holds. */
export interface Session {
  version: 1;
  id: string;
  revision: number;
  state: "active" | "recoveryRequired" | "archived";
  bindings: {
    projectHash: string;
    configHash: string;
    contextHash: string;
    snapshotHash: string | null;
    /** Only a session of the original TapHound may lack it. */
    uiBackend?: BackendDescriptor;
  };
  target: {
    packageName: string;
    deviceSerial: string;
    resetStrategy: "processOnly" | "clearState";
    interactionPolicy: InteractionPolicy;
  };
  contextSelection: ContextSelection;
  variables: { runId: string; timestamp: string; randomHex: string };
  /** The flags that `start` was given, which later commands need not repeat. */
  paths: { config?: string; context?: string };
  /** The Journey's `launch`, `variables` and `tags`. */
  settings: Settings;
  /** The secret variables that steps brought in. Each is dropped with the last step that uses it. */
  stepSecrets: string[];
  baseFlow?: BaseFlow;
  externalFlows: BoundFlow[];
  candidateSteps: Step[];
  candidateSources: Source[];
  /** The indexes of the steps that needed approval. */
  confirmedSteps: number[];
  /** The snapshot of `bindings.snapshotHash`: its path in the bundle, and a hash that is quicker to check than that one. */
  snapshotFile?: { path: string; sha256: string };
  inFlight: InFlight | null;
  pendingConfirmation: Challenge | null;
  verification: Verification;
  publication: Publication;
}

/** What a change to the steps makes void. */
export const UNVERIFIED = { verification: { status: "notRun" }, publication: { status: "notRun" } } as const;

/** The change that makes every earlier snapshot stale. */
export function unobserved({ bindings }: Session): Pick<Session, "bindings" | "snapshotFile"> {
  return { bindings: { ...bindings, snapshotHash: null }, snapshotFile: undefined };
}

export function ownerOf(pid: number = process.pid): Owner {
  return { ownerPid: pid, ownerStarted: identityOf(pid).started };
}

/** The step or the verification that has begun and not ended. */
export function unfinishedWork({ inFlight, verification }: Session): Owner | undefined {
  return inFlight ?? (verification.status === "running" ? verification : undefined);
}

export function isOwnerAlive({ ownerPid, ownerStarted }: Owner): boolean {
  return ownerPid !== undefined && isAlive({ pid: ownerPid, started: ownerStarted });
}

export function requireOpen({ id, state, publication }: Session): void {
  if (publication.status === "published") {
    throw new Failure("SESSION_PUBLISHED", `The session ${id} is published as ${publication.journeyPath}.`);
  }
  if (state === "archived") {
    throw new Failure("INVALID_TRANSITION", `The session ${id} is archived.`, { hint: "Start a new session." });
  }
}

export function requireNoChallenge({ id, pendingConfirmation: challenge }: Session): void {
  if (!challenge) return;
  throw new Failure("RISK_CONFIRMATION_REQUIRED", `A challenge waits for the user: ${challenge.actionSummary}`, {
    hint: confirmHint(id, challenge),
    details: { challenge: { ...challenge, expired: isExpired(challenge) } },
  });
}

/** Fails unless the session is open and waits for nothing. */
export function requireIdle(session: Session): void {
  requireOpen(session);
  requireNoChallenge(session);
  if (session.state !== "recoveryRequired") return;
  const ended = session.inFlight?.ended;
  const what = session.inFlight ? "The last action" : "A finalize's replay";
  const fate = ended?.outcome === "failed" ? `failed with ${ended.failure.code}` : "was cut short";
  throw new Failure("RECOVERY_REQUIRED", `${what} ${fate}, and may have had its effect.`, {
    hint: recoveryHint(session),
  });
}

export function recoveryHint({ id, inFlight }: Pick<Session, "id" | "inFlight">): string {
  const recover = `ask the user, then run \`taphound generation recover --session ${id} --decision retry\``;
  return inFlight?.ended?.outcome === "failed"
    ? `Run \`taphound generation undo --session ${id}\` to replay the steps before it; or, to go on from this screen, ${recover}.`
    : `Look at the device, ${recover}.`;
}

export function isExpired({ expiresAt }: Challenge): boolean {
  return !(Date.now() < Date.parse(expiresAt));
}

export function confirmHint(id: string, challenge: Challenge): string {
  const command = `taphound generation confirm --session ${id} --challenge ${challenge.challengeId}`;
  return isExpired(challenge)
    ? `It has expired. Run \`${command} --decision decline\`, observe, and propose again.`
    : `Show it to the user, then run \`${command} --decision approve|decline\` with their answer.`;
}
