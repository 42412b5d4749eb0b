import type { Step } from "../../journey/step-schema.ts";
import { type ExitCode, Failure, type FailureData } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { now } from "../../platform/time.ts";
import type { Attached } from "../engine/attach.ts";
import { explain, lastSample, screenshotOrWarn, watchSurroundings } from "../engine/look.ts";
import { type PerformedStep, perform } from "../engine/perform.ts";
import { rulesOf, targetRisk } from "../risk/risk.ts";
import { maskSavedFiles } from "../secrets/saved-files.ts";
import { secretNotes } from "../secrets/variables.ts";
import { deviceStateOf } from "../session/device-state.ts";
import { newAttempt } from "../session/owner.ts";
import { forSession, recoveryHint } from "../session/refusals.ts";
import type { Approval, Attempt, AttemptEnd, Source } from "../session/schema.ts";
import { approved, attemptFailed, stepAdded, stepBegun } from "../session/transitions.ts";
import { boundStepOf, type Proposal, saveAttempt } from "./evidence.ts";
import type { Freshness } from "./freshness.ts";
import type { Binding } from "./parse.ts";
import { asRefusal } from "./refusal.ts";
import { maskedOutline, type Observation, type Snapshot, writeSnapshot } from "./snapshot.ts";
import { checkPoint } from "./targets.ts";
import { type ViewFlags, viewOf } from "./view.ts";
import { heldBefore, unlessEmpty } from "./warnings.ts";

/** A proposal that has passed every check. */
export interface Checked extends Proposal {
  freshness: Freshness;
  /** When the checks against the live screen began. */
  checkedFrom: number;
  confirmation?: Approval;
}

/** Milliseconds, by phase. */
type Timing = Record<string, number>;

interface AttemptAnswer {
  generationId: string;
  revision: number;
  timing?: Timing;
  screenshotPath?: string;
  outline?: string[];
  warnings?: string[];
}

export interface Succeeded extends AttemptAnswer {
  status: "succeeded";
  exitCode: 0;
  stepIndex: number;
  step: Step;
  source: Source;
  /** An expectation held before the action too. */
  heldBefore?: true;
  /** The secret variables that this step brought in. */
  secretVariables?: string[];
  nextBinding?: Binding;
  nextSnapshotRef?: string;
  nextSnapshot?: Snapshot;
  nextObservationFailure?: FailureData;
}

export interface NeedsRecovery extends AttemptAnswer {
  status: "recoveryRequired";
  exitCode: ExitCode;
  failure: FailureData;
}

/** Runs the step. Its attempt is stored before the device is touched, so that a kill cannot hide that it may have run. */
export async function attemptStep(
  attached: Attached,
  checked: Checked,
  flags: ViewFlags,
): Promise<Succeeded | NeedsRecovery> {
  const { open, app, variables } = attached;
  const { confirmation, freshness, checkedFrom, source } = checked;
  const stepIndex = open.session.candidateSteps.length;
  const proposalHash = canonicalHash(boundStepOf(checked));
  const attempt = newAttempt({ stepIndex, snapshotHash: checked.binding.snapshotHash, proposalHash, confirmation });
  const surroundings = watchSurroundings(app);
  const freshnessCheckMs = now() - checkedFrom;
  const done = await perform(app, checked.step, {
    index: stepIndex,
    variables,
    deviceState: deviceStateOf(open.session),
    beforeAct(sample) {
      freshness.check(sample, variables.fill(checked.step), confirmation ? "everyText" : "targets");
      checkPoint(checked.step, sample.screen);
      open.apply(...(confirmation ? [approved()] : []), stepBegun(attempt, variables));
    },
    beforeInner(inner, { screen }) {
      checkPoint(inner, screen);
      const risk = !confirmation && targetRisk(inner, screen, rulesOf(open));
      if (risk) throw new Failure("RISK_CONFIRMATION_REQUIRED", `The group's ${inner.action} was not sent: ${risk}.`);
    },
  });
  if (done.failure && open.session.inFlight?.attemptId !== attempt.attemptId) throw asRefusal(done.failure);

  const timing = rounded({ freshnessCheckMs, ...done.timing, totalMs: now() - checkedFrom });
  if (variables.hasNewSecrets) maskSavedFiles(open, variables);
  // Only typing shows some fields to be a password's, so the proposal is saved with the secrets that are known now.
  const proposal = {
    ...checked,
    step: { ...done.step, activity: checked.step.activity },
    snapshot: variables.secrets.maskData(checked.snapshot),
  };
  if (done.failure) return await endInFailure(attached, { proposal, attempt, done, timing }, flags);

  const { report, deviceState } = done;
  const { standsFor } = checked;
  const step = standsFor
    ? { ...standsFor, activity: { ...standsFor.activity, after: done.step.activity?.after } }
    : done.step;
  const added = stepAdded({ step, source, deviceState }, variables);
  const observedFrom = now();
  let next: Observation | undefined;
  let nextObservationFailure: FailureData | undefined;
  try {
    next = writeSnapshot(attached, done.sample, await surroundings(flags.screenshot ?? false), [added]);
  } catch (error) {
    nextObservationFailure = (await explain(app, error)).toJSON();
  }
  timing.nextObservationMs = Math.round(now() - observedFrom);
  saveAttempt(open, proposal, attempt, { status: "succeeded", step, timing, report }, done.files);
  open.apply(added, ...(next ? [next.transition] : []));

  const view = next && viewOf(next, flags, variables.secrets);
  return {
    status: "succeeded",
    exitCode: 0,
    generationId: open.session.id,
    revision: open.session.revision,
    stepIndex,
    step,
    source,
    heldBefore: heldBefore(report).length > 0 || undefined,
    secretVariables: unlessEmpty(variables.added),
    warnings: unlessEmpty([...done.warnings, ...secretNotes(variables.addedFromOutside), ...(next?.warnings ?? [])]),
    timing,
    nextBinding: view?.binding,
    nextSnapshotRef: view?.snapshotRef,
    nextSnapshot: view?.snapshot,
    nextObservationFailure,
    outline: view?.outline,
    screenshotPath: view?.screenshotPath,
  };
}

export function attemptEndOf(failure: Failure, acted: boolean): AttemptEnd {
  return { outcome: failure.code === "INTERRUPTED" ? "cancelled" : "failed", acted, failure: failure.toJSON() };
}

interface FailedAttempt {
  proposal: Proposal;
  attempt: Attempt;
  done: PerformedStep & { failure: Failure };
  timing: Timing;
}

async function endInFailure(
  { open, app, variables }: Attached,
  { proposal, attempt, done: { failure, acted, report, files }, timing }: FailedAttempt,
  flags: ViewFlags,
): Promise<NeedsRecovery> {
  const ended = attemptEndOf(failure, acted);
  open.apply(attemptFailed(ended, variables));
  const warnings = secretNotes(variables.addedFromOutside);
  const canLook = ended.outcome === "failed" && !app.device.shell.lost;
  const image = canLook ? await screenshotOrWarn(app, warnings) : undefined;
  if (image) files.set("screen.png", image);
  const folder = saveAttempt(open, proposal, attempt, { status: ended.outcome, failure, timing, report }, files);
  const screen = flags.outline ? lastSample(app)?.screen : undefined;
  // The hints of the app's other failures are about editing a Journey's file, which a session does not have.
  const advice = failure.code === "PACKAGE_ESCAPE" || failure.exitCode !== 1 ? `${forSession(failure).hint} ` : "";
  return {
    status: "recoveryRequired",
    // Exit 2 would tell the caller that nothing was done.
    exitCode: failure.exitCode === 2 ? 1 : failure.exitCode,
    generationId: open.session.id,
    revision: open.session.revision,
    failure: { ...ended.failure, hint: advice + recoveryHint(open.session) },
    warnings: unlessEmpty(warnings),
    timing,
    outline: screen && maskedOutline(screen, variables.secrets),
    screenshotPath: image && `${open.folder}/${folder}/screen.png`,
  };
}

function rounded(timing: Timing): Timing {
  return Object.fromEntries(Object.entries(timing).map(([phase, ms]) => [phase, Math.round(ms)]));
}
