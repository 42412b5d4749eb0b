/** Every way in which a session can change. Each transition raises the revision by one. */
import type { Step } from "../../journey/step-schema.ts";
import { Failure, type FailureData } from "../../platform/failure.ts";
import { type JourneyVariables, withoutUnusedSecrets } from "../secrets/variables.ts";
import type {
  Attempt,
  AttemptEnd,
  Challenge,
  Destination,
  DeviceState,
  Owner,
  Passed,
  Repair,
  Session,
  Source,
} from "./schema.ts";

export type Phase =
  /** Ready for a step. */
  | "idle"
  /** A step or an `undo` waits for the user's approval. */
  | "challenged"
  /** A step, or an `undo`'s replay, is running. */
  | "acting"
  /** That attempt ran to its end, and failed. */
  | "failed"
  /** The `undo` of a failed attempt waits for the user's approval. */
  | "challengedAfterFailure"
  /** An attempt or a finalize's replay was cut short, so nobody knows how far it got. */
  | "interrupted"
  | "verifying"
  /** The replay has passed, and the Journey's files are not all written yet. */
  | "publishing"
  | "published"
  | "archived";

export function phaseOf({ state, inFlight, pendingConfirmation, verification, publication }: Session): Phase {
  if (publication.status === "published") return "published";
  if (state === "archived") return "archived";
  if (pendingConfirmation) return state === "recoveryRequired" ? "challengedAfterFailure" : "challenged";
  if (state === "recoveryRequired") return inFlight?.ended?.outcome === "failed" ? "failed" : "interrupted";
  if (inFlight) return "acting";
  if (verification.status === "running") return "verifying";
  return publication.status === "notRun" && publication.pending ? "publishing" : "idle";
}

export function isClosed(session: Session): boolean {
  return ["published", "archived"].includes(phaseOf(session));
}

/** Only its type is exported, so no other file can make up a change. */
class Transition {
  readonly #from: readonly Phase[];
  readonly #changes: (session: Session) => Partial<Session>;

  constructor(from: readonly Phase[], changes: (session: Session) => Partial<Session>) {
    this.#from = from;
    this.#changes = changes;
  }

  applyTo(session: Session): Session {
    const phase = phaseOf(session);
    if (!this.#from.includes(phase)) {
      throw new Failure("INTERNAL_ERROR", `The session is ${phase}, and the change needs ${this.#from.join(" or ")}.`);
    }
    return { ...session, ...this.#changes(session), revision: session.revision + 1 };
  }
}

export type { Transition };

export function advance(session: Session, transitions: readonly Transition[]): Session {
  return transitions.reduce((before, transition) => transition.applyTo(before), session);
}

/** A snapshot holds the revision at which it is stored, so that must be known before `observed` can be applied. */
export function revisionOfNextSnapshot(session: Session, before: readonly Transition[]): number {
  return advance(session, before).revision + 1;
}

const UNVERIFIED = { verification: { status: "notRun" }, publication: { status: "notRun" } } as const;

function withoutSnapshot({ bindings }: Session): Partial<Session> {
  return { bindings: { ...bindings, snapshotHash: null }, snapshotFile: undefined };
}

function withRepair({ repair }: Session, changes: (repair: Repair) => Partial<Repair>): Partial<Session> {
  return repair ? { repair: { ...repair, ...changes(repair) } } : {};
}

/** The secret variables that a step has brought in, and the means to put them in place of their values. */
export type NewSecrets = Pick<JourneyVariables, "added" | "conceal">;

/** An earlier step may hold a value that only now turns out to be a secret. */
function withSecrets(session: Session, secrets: NewSecrets | undefined): Session {
  if (!secrets?.added.length) return session;
  const { settings, stepSecrets, candidateSteps } = session;
  const added = Object.fromEntries(secrets.added.map((name) => [name, { secret: true }]));
  return {
    ...session,
    ...UNVERIFIED,
    settings: { ...settings, launch: secrets.conceal(settings.launch), variables: { ...settings.variables, ...added } },
    stepSecrets: [...new Set([...stepSecrets, ...secrets.added])],
    candidateSteps: secrets.conceal(candidateSteps),
    ...withRepair(session, ({ steps }) => ({ steps: secrets.conceal(steps) })),
  };
}

type Beginning = Pick<
  Session,
  | ("id" | "target" | "contextSelection" | "variables" | "paths" | "settings")
  | ("baseFlow" | "repair" | "externalFlows" | "candidateSteps" | "deviceState")
> & { bindings: Omit<Session["bindings"], "snapshotHash"> };

/** A new session. Its steps, if it has any, are its Base Flow's. */
export function started(beginning: Beginning): Session {
  return {
    version: 1,
    revision: 0,
    state: "active",
    ...beginning,
    bindings: { ...beginning.bindings, snapshotHash: null },
    stepSecrets: [],
    candidateSources: beginning.candidateSteps.map(() => "flow"),
    confirmedSteps: [],
    inFlight: null,
    pendingConfirmation: null,
    ...UNVERIFIED,
  };
}

/** How a session reads once the process that worked on it is gone. A killed process stores nothing, so no revision is added. */
export function abandoned(session: Session): Session {
  return { ...session, state: "recoveryRequired" };
}

export function observed(snapshotHash: string, snapshotFile: NonNullable<Session["snapshotFile"]>): Transition {
  return new Transition(["idle"], ({ bindings }) => ({ bindings: { ...bindings, snapshotHash }, snapshotFile }));
}

export function challenged(challenge: Challenge, secrets?: NewSecrets): Transition {
  return new Transition(["idle", "failed"], (session) => ({
    ...withSecrets(session, secrets),
    pendingConfirmation: challenge,
  }));
}

/** Store it together with the beginning of the approved attempt, which holds the approval. */
export function approved(): Transition {
  return new Transition(["challenged", "challengedAfterFailure"], () => ({ pendingConfirmation: null }));
}

export function declined(): Transition {
  return new Transition(["challenged", "challengedAfterFailure"], (session) => ({
    ...withoutSnapshot(session),
    pendingConfirmation: null,
  }));
}

export function stepBegun(attempt: Attempt, secrets?: NewSecrets): Transition {
  return new Transition(["idle"], (session) => ({
    ...withSecrets(session, secrets),
    ...UNVERIFIED,
    inFlight: attempt,
  }));
}

export function stepAdded(
  { step, source, deviceState }: { step: Step; source: Source; deviceState: DeviceState },
  secrets?: NewSecrets,
): Transition {
  return new Transition(["acting"], (before) => {
    const session = withSecrets(before, secrets);
    const { candidateSteps, candidateSources, confirmedSteps, inFlight } = session;
    return {
      ...session,
      ...withoutSnapshot(session),
      candidateSteps: [...candidateSteps, step],
      candidateSources: [...candidateSources, source],
      confirmedSteps: inFlight?.confirmation ? [...confirmedSteps, candidateSteps.length] : confirmedSteps,
      ...withRepair(session, ({ next, nextBefore }) => ({
        next: source === "replacement" ? next + 1 : next,
        nextBefore: [...nextBefore, next],
        isPastNext: false,
      })),
      deviceState,
      inFlight: null,
    };
  });
}

/** The next `count` steps of the Journey under repair have passed. */
export function played({
  count,
  deviceState,
  isPastNext,
}: {
  count: number;
  deviceState: DeviceState;
  isPastNext: boolean;
}): Transition {
  return new Transition(["acting"], (session) => {
    const { candidateSteps, candidateSources, repair } = session;
    const steps = repair?.steps.slice(repair.next, repair.next + count) ?? [];
    return {
      ...withoutSnapshot(session),
      candidateSteps: [...candidateSteps, ...steps],
      candidateSources: [...candidateSources, ...steps.map(() => "journey" as const)],
      ...withRepair(session, ({ next, nextBefore }) => ({
        next: next + count,
        nextBefore: [...nextBefore, ...steps.map((_, at) => next + at)],
        isPastNext,
      })),
      deviceState,
      inFlight: null,
    };
  });
}

/** The next step of the Journey under repair is dropped. */
export function skipped(): Transition {
  return new Transition(["idle"], (session) => ({
    ...withoutSnapshot(session),
    ...withRepair(session, ({ next }) => ({ next: next + 1 })),
  }));
}

/** The user agrees that the repair, with these steps, proves less than its Journey did. */
export function repairApproved(approvedSha256: string): Transition {
  return new Transition(["challenged"], (session) => ({
    ...withoutSnapshot(session),
    ...withRepair(session, () => ({ approvedSha256 })),
    pendingConfirmation: null,
  }));
}

export function attemptFailed(ended: AttemptEnd, secrets?: NewSecrets): Transition {
  return new Transition(["acting"], (session) => ({
    ...withSecrets(session, secrets),
    ...withoutSnapshot(session),
    state: "recoveryRequired",
    inFlight: session.inFlight && { ...session.inFlight, ended },
  }));
}

/** Drops the steps from `attempt.stepIndex` on, and any failed attempt, before the rest are replayed. */
export function undoBegun(attempt: Attempt): Transition {
  const keep = attempt.stepIndex;
  return new Transition(["idle", "failed"], (session) => ({
    ...withoutSnapshot(session),
    ...UNVERIFIED,
    state: "active",
    candidateSteps: session.candidateSteps.slice(0, keep),
    candidateSources: session.candidateSources.slice(0, keep),
    confirmedSteps: session.confirmedSteps.filter((index) => index < keep),
    ...withRepair(session, ({ next, nextBefore }) => ({
      next: nextBefore[keep] ?? next,
      nextBefore: nextBefore.slice(0, keep),
      isPastNext: false,
    })),
    deviceState: undefined,
    inFlight: attempt,
  }));
}

export function undoReplayed(deviceState: DeviceState): Transition {
  return new Transition(["acting"], (session) => ({ ...withoutUnusedSecrets(session), deviceState, inFlight: null }));
}

export function recovered(): Transition {
  return new Transition(["failed", "challengedAfterFailure", "interrupted"], (session) => ({
    ...withoutSnapshot(session),
    ...UNVERIFIED,
    state: "active",
    inFlight: null,
    pendingConfirmation: null,
  }));
}

/** From now on the Journey, and every replay of it, begins by wiping the app's data. */
export function clearStateChosen(): Transition {
  return new Transition(["idle"], ({ settings, target }) => ({
    settings: { ...settings, launch: { ...settings.launch, clearState: true } },
    target: { ...target, resetStrategy: "clearState" },
  }));
}

/** A detached finalize is named as the owner by its parent, and then begins once more by itself. */
export function verificationBegun(attemptId: string, owner: Owner): Transition {
  return new Transition(["idle", "verifying"], (session) => ({
    ...withoutSnapshot(session),
    ...UNVERIFIED,
    verification: { status: "running", attemptId, ...owner, startedAt: new Date().toISOString() },
  }));
}

export function verificationFailed(attemptId: string, failure: FailureData): Transition {
  return new Transition(["verifying"], () => ({ verification: { status: "failed", attemptId, failure } }));
}

export function verificationInterrupted(): Transition {
  return new Transition(["verifying"], () => ({ state: "recoveryRequired" }));
}

/** A pass is stored together with the decision to publish, so a kill between the two cannot lose it. */
export function verificationPassed(verification: Passed, pending: Destination): Transition {
  return new Transition(["verifying"], () => ({ verification, publication: { status: "notRun", pending } }));
}

/** For a Journey whose replay has passed, and whose publication then failed. */
export function publicationRetried(pending: Destination): Transition {
  return new Transition(["idle"], () => ({ publication: { status: "notRun", pending } }));
}

export function published(journeyPath: string): Transition {
  return new Transition(["publishing"], () => ({ publication: { status: "published", journeyPath } }));
}

export function publicationFailed(failure: FailureData): Transition {
  return new Transition(["publishing"], () => ({ publication: { status: "failed", failure } }));
}

export function archived(): Transition {
  return new Transition(["idle"], (session) => ({ ...withoutSnapshot(session), state: "archived" }));
}
