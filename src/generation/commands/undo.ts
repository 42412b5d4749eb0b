import { describeStep } from "../../journey/describe.ts";
import type { Step } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { count } from "../../platform/text.ts";
import { runJourney } from "../../replay/index.ts";
import { failureOfReplay, journeyOf, launchFresh, planReplay, repairHint } from "../finalize/replay.ts";
import type { NeedsRecovery } from "../proposal/attempt.ts";
import type { Binding } from "../proposal/parse.ts";
import type { ViewFlags } from "../proposal/snapshot.ts";
import { type Challenged, raiseChallenge } from "../risk/challenge.ts";
import { JourneyVariables, withoutUnused } from "../secrets/variables.ts";
import {
  type Approval,
  type InFlight,
  ownerOf,
  requireIdle,
  type Session,
  UNVERIFIED,
  unobserved,
} from "../session/schema.ts";
import type { HeldSession } from "../session/store.ts";
import {
  boundProject,
  holdSession,
  openBoundDevice,
  requireBoundBackend,
  type SessionFlags,
} from "../session/with-session.ts";
import { type View, viewAfterReplay } from "./observe.ts";

export interface Undone extends Partial<View> {
  status: "undone";
  exitCode: 0;
  generationId: string;
  revision: number;
  candidateStepCount: number;
  dropped: Step[];
  nextBinding?: Binding;
  nextSnapshotRef?: string;
}

/** Drops the last steps and replays the rest. After a step that failed, that attempt is what it drops. */
export async function undo(
  flags: SessionFlags & ViewFlags & { steps?: number },
  host: CommandContext,
): Promise<Undone | NeedsRecovery | Challenged> {
  using held = await holdSession(flags, host, "undo");
  const { session } = held;
  const { candidateSteps, baseFlow, confirmedSteps } = session;
  const afterFailure = session.inFlight?.ended?.outcome === "failed";
  requireIdle(afterFailure ? { ...session, state: "active" } : session);
  const keep = candidateSteps.length - (flags.steps ?? (afterFailure ? 0 : 1));
  const own = candidateSteps.length - (baseFlow?.stepCount ?? 0);
  if (keep < (baseFlow?.stepCount ?? 0)) {
    throw new Failure("INVALID_TRANSITION", `The session has ${count(own, "step")} of its own to undo.`, {
      hint: "`--steps 0` replays the steps without dropping one. A Base Flow's steps cannot be dropped.",
    });
  }
  const risky = confirmedSteps.filter((index) => index < keep).flatMap((index) => candidateSteps[index] ?? []);
  if (risky.length === 0) return await replayFirst(held, keep, flags, host);
  const proposal = { action: "undo", keep, stepsSha256: canonicalHash(candidateSteps.slice(0, keep)) } as const;
  const summary = `undo replays ${count(keep, "step")}, and so does this again for real: ${risky.map(describeStep).join("; ")}.`;
  return raiseChallenge(held, { version: 1, proposal }, summary);
}

export async function replayFirst(
  held: HeldSession,
  keep: number,
  flags: SessionFlags & ViewFlags & { confirmation?: Approval },
  host: CommandContext,
): Promise<Undone | NeedsRecovery> {
  const before = held.session;
  const project = boundProject(held, flags, host);
  const variables = JourneyVariables.of(before, host.env);
  const kept = {
    candidateSteps: before.candidateSteps.slice(0, keep),
    candidateSources: before.candidateSources.slice(0, keep),
    confirmedSteps: before.confirmedSteps.filter((index) => index < keep),
  };
  const plan = keep > 0 && planReplay(project, journeyOf({ ...before, ...kept }, "undo"), variables);
  await using device = await openBoundDevice(before, project, host, true);
  await requireBoundBackend(before, device, host);

  const inFlight: InFlight = {
    stepIndex: keep,
    snapshotHash: null,
    proposalHash: canonicalHash(kept.candidateSteps),
    attemptId: crypto.randomUUID(),
    confirmation: flags.confirmation,
    ...ownerOf(),
  };
  const begun: Partial<Session> = { ...kept, ...UNVERIFIED, ...unobserved(before), pendingConfirmation: null };
  held.update({ ...begun, state: "active", inFlight });
  const audit = { version: 1, ...inFlight, dropped: before.candidateSteps.slice(keep) };
  try {
    held.addFolder(`evidence/undos/${inFlight.attemptId}`, [["undo.json", JSON.stringify(audit)]]);
    if (!plan) await launchFresh(device, { project, launch: before.settings.launch, variables }, host);
    else {
      const record = await runJourney(device, plan, { ...host, attended: true, continued: true });
      const hint = (stepIndex: number | undefined): string => repairHint(held.session, stepIndex);
      const failure = failureOfReplay(plan, record, { code: "VERIFICATION_FAILED", subject: "The replay", hint });
      if (failure) throw failure;
    }
  } catch (error) {
    const failure = toFailure(error);
    const outcome = failure.code === "INTERRUPTED" ? "cancelled" : "failed";
    const ended = { outcome, acted: true, failure: failure.toJSON() } as const;
    held.update({ state: "recoveryRequired", inFlight: { ...inFlight, ended } });
    const { revision } = held.session;
    return {
      status: "recoveryRequired",
      exitCode: failure.exitCode,
      generationId: before.id,
      revision,
      failure: ended.failure,
    };
  }
  held.update({ inFlight: null, ...withoutUnused(held.session) });
  const view = await viewAfterReplay({ held, device, project, variables }, flags, host);
  return {
    status: "undone",
    exitCode: 0,
    generationId: before.id,
    revision: held.session.revision,
    candidateStepCount: keep,
    dropped: audit.dropped,
    nextBinding: view.binding,
    nextSnapshotRef: view.snapshotRef,
    ...view,
  };
}
