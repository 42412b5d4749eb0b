import type { Device } from "../../device/open.ts";
import { describeStep } from "../../journey/describe.ts";
import type { Step } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { count } from "../../platform/text.ts";
import { checkPlanTools } from "../../replay/index.ts";
import { launchOnly, planReplay, replay } from "../engine/replay.ts";
import { attemptEndOf, type NeedsRecovery } from "../proposal/attempt.ts";
import type { Binding } from "../proposal/parse.ts";
import { type View, type ViewFlags, viewAfterReplay } from "../proposal/view.ts";
import { type Challenged, raiseChallenge, type UndoSubject } from "../risk/challenge.ts";
import { openBoundDevice, requireBoundBackend } from "../session/device.ts";
import { AFTER_LAUNCH, deviceStateAfter } from "../session/device-state.ts";
import { blameSteps, journeyOf } from "../session/journey.ts";
import { newAttempt } from "../session/owner.ts";
import type { Approval, DeviceState, Session } from "../session/schema.ts";
import { approved, attemptFailed, phaseOf, undoBegun, undoReplayed } from "../session/transitions.ts";
import { type OpenSession, type SessionFlags, withSession } from "../session/with-session.ts";
import { render as renderStep } from "./step.ts";
import { revisionLine, textOf } from "./text.ts";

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

type UndoAnswer = Undone | NeedsRecovery | Challenged;

/** Drops the last steps and replays the rest. After a failed attempt, it drops only that by default. */
export function undo(
  flags: SessionFlags & ViewFlags & { steps?: number },
  context: CommandContext,
): Promise<UndoAnswer> {
  return withSession<UndoAnswer>(flags, context, { command: "undo", accepts: ["idle", "failed"] }, (open) => {
    const { candidateSteps, baseFlow, confirmedSteps } = open.session;
    const own = Math.max(0, candidateSteps.length - (baseFlow?.stepCount ?? 0));
    const drop = flags.steps ?? (phaseOf(open.session) === "failed" ? 0 : 1);
    if (drop > own) {
      throw new Failure("INVALID_TRANSITION", `The session has ${count(own, "step")} of its own to undo.`, {
        hint: "`--steps 0` replays the steps without dropping one. A Base Flow's steps cannot be dropped.",
      });
    }
    const keep = candidateSteps.length - drop;
    const kept = candidateSteps.slice(0, keep);
    const risky = kept.filter((_, index) => confirmedSteps.includes(index));
    if (risky.length === 0) return replayFirst(open, keep, flags);
    const summary = `undo replays ${count(keep, "step")}, and so does this again for real: ${risky.map(describeStep).join("; ")}.`;
    const proposal = { action: "undo", keep, stepsSha256: canonicalHash(kept) } as const;
    return raiseChallenge(open, { version: 1, proposal }, summary);
  });
}

export function requireSameSteps({ candidateSteps }: Session, proposal: UndoSubject["proposal"]): void {
  if (canonicalHash(candidateSteps.slice(0, proposal.keep)) === proposal.stepsSha256) return;
  throw new Failure("RISK_CONFIRMATION_REQUIRED", "The steps are not those that the challenge was raised for.", {
    hint: "Decline the challenge, and undo again.",
  });
}

/** Drops all but the first `keep` steps, and replays those from a cold launch. */
export async function replayFirst(
  open: OpenSession,
  keep: number,
  flags: ViewFlags,
  confirmation?: Approval,
): Promise<Undone | NeedsRecovery> {
  const { context, session: before } = open;
  const [kept, dropped] = [before.candidateSteps.slice(0, keep), before.candidateSteps.slice(keep)];
  const project = open.project();
  const variables = open.loadVariables();
  const journey = keep > 0 && journeyOf({ ...before, candidateSteps: kept }, "undo", `The session ${before.id}`);
  const plan = journey && planReplay(project, journey, variables);
  const replayKept = async (device: Device): Promise<DeviceState> => {
    if (!plan) {
      await launchOnly(device, { project, launch: before.settings.launch, variables, context }, before.settings);
      return AFTER_LAUNCH;
    }
    const options = { ...context, attended: true, continued: true };
    const { report } = await replay(device, plan, options, blameSteps(open.session, "The replay"));
    return deviceStateAfter(AFTER_LAUNCH, kept, report.steps);
  };
  if (plan) await checkPlanTools(plan, context.tools);
  await using device = await openBoundDevice(open, { keepWarm: true });
  await requireBoundBackend(open, device);

  const attempt = newAttempt({ stepIndex: keep, snapshotHash: null, proposalHash: canonicalHash(kept), confirmation });
  open.apply(...(confirmation ? [approved()] : []), undoBegun(attempt));
  try {
    open.addFile(`evidence/undos/${attempt.attemptId}/undo.json`, JSON.stringify({ version: 1, ...attempt, dropped }));
    open.apply(undoReplayed(await replayKept(device)));
  } catch (error) {
    const failure = toFailure(error);
    open.apply(attemptFailed(attemptEndOf(failure, true)));
    const { id: generationId, revision } = open.session;
    return {
      status: "recoveryRequired",
      exitCode: failure.exitCode,
      generationId,
      revision,
      failure: failure.toJSON(),
    };
  }
  const view = await viewAfterReplay(open, { device, variables }, flags);
  return {
    status: "undone",
    exitCode: 0,
    generationId: before.id,
    revision: open.session.revision,
    candidateStepCount: keep,
    dropped,
    nextBinding: view.binding,
    nextSnapshotRef: view.snapshotRef,
    ...view,
  };
}

export function render(answer: UndoAnswer): string {
  if (answer.status !== "undone") return renderStep(answer);
  const dropped = answer.dropped.map((step) => `Dropped ${describeStep(step)}`);
  return textOf([...dropped, `Replayed ${count(answer.candidateStepCount, "step")}`, revisionLine(answer)], answer);
}
