import type { Step } from "../../journey/step-schema.ts";
import { type ExitCode, Failure, type FailureData } from "../../platform/failure.ts";
import { type FileContent, jsonText } from "../../platform/files.ts";
import { canonicalHash, sha256 } from "../../platform/hash.ts";
import { inBackground, now, sleep } from "../../platform/time.ts";
import type { ScreenSample } from "../../replay/index.ts";
import { diagnose } from "../../replay/index.ts";
import type { StepReport } from "../../report/report.ts";
import { outlineOf } from "../../screen/outline.ts";
import { targetRisk } from "../risk/risk.ts";
import { secretNotes, withAdded } from "../secrets/variables.ts";
import type { Live } from "../session/attach.ts";
import {
  type Approval,
  type InFlight,
  ownerOf,
  recoveryHint,
  type Source,
  UNVERIFIED,
  unobserved,
} from "../session/schema.ts";
import { asRefusal, type Freshness } from "./freshness.ts";
import type { Binding } from "./parse.ts";
import { type Performance, perform } from "./perform.ts";
import {
  type Observation,
  Observer,
  type Snapshot,
  screenshotOrWarn,
  snapshotText,
  type ViewFlags,
} from "./snapshot.ts";

/** A step that has passed every check, with what it was checked against. */
export interface Proposed {
  /** As it is stored: no secret is in it. */
  step: Step;
  binding: Binding;
  snapshot: Snapshot;
  source: Source;
}

export interface Attempt extends Proposed {
  freshness: Freshness;
  /** How long reading the screen and checking the proposal against it took. */
  freshnessCheckMs: number;
  confirmation?: Approval;
}

export type Timing = Record<string, number>;

interface Outcome {
  generationId: string;
  revision: number;
  timing?: Timing;
  screenshotPath?: string;
  outline?: string[];
  warnings?: string[];
}

export interface Succeeded extends Outcome {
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

export interface NeedsRecovery extends Outcome {
  status: "recoveryRequired";
  exitCode: ExitCode;
  failure: FailureData;
}

export function proposalOf({ step, binding }: Proposed): Step & { binding: Binding } {
  return { ...step, binding };
}

/** Runs the step. Its attempt is on disk before the device is touched, so whatever ends this process, that is known. */
export async function attemptStep(live: Live, attempt: Attempt, flags: ViewFlags): Promise<Succeeded | NeedsRecovery> {
  const { held, app, variables } = live;
  const { id, candidateSteps, target } = held.session;
  const { confirmation, freshness, source } = attempt;
  const stepIndex = candidateSteps.length;
  const observer = new Observer(held, app);
  const inFlight: InFlight = {
    stepIndex,
    snapshotHash: attempt.binding.snapshotHash,
    proposalHash: canonicalHash(proposalOf(attempt)),
    attemptId: crypto.randomUUID(),
    confirmation,
    ...ownerOf(),
  };
  const startedAt = now();
  const logcatStartMs = app.prepared.then(() => now() - startedAt).catch(() => 0);
  let evidenceSetupMs = 0;
  const begin = (sample: ScreenSample): void => {
    const from = now();
    freshness.check(sample, variables.fill(attempt.step), !!confirmation);
    const begun = { inFlight, pendingConfirmation: null, ...UNVERIFIED, ...withAdded(held.session, variables) };
    held.update(begun, confirmation ? 2 : 1);
    observer.watch();
    evidenceSetupMs = now() - from;
  };
  const rateInner = (inner: Step, { screen }: ScreenSample): void => {
    const rules = { policy: target.interactionPolicy, riskyWords: app.options.project.config.riskyWords };
    const risk = !confirmation && targetRisk(inner, screen, rules);
    if (risk) throw new Failure("RISK_CONFIRMATION_REQUIRED", `The group's ${inner.action} was not sent: ${risk}.`);
  };
  const done = await perform(app, attempt.step, variables, {
    index: stepIndex,
    beforeAct: begin,
    beforeInner: rateInner,
  });
  if (done.failure && !held.session.inFlight) throw asRefusal(done.failure);

  const timing = timingOf(done, attempt, { startedAt, evidenceSetupMs, logcatStartMs: await logcatStartMs });
  const stored = { ...attempt, step: { ...done.step, activity: attempt.step.activity } };
  if (done.failure || !done.sample) return fail(live, stored, inFlight, done, timing, flags);

  // The last read is made, so the device can be let go of while the evidence is written.
  if (!flags.screenshot) inBackground(Promise.all([app.device.closeUi(), app.log.stop()]));
  await sleep(0);
  const observedAt = now();
  let next: Observation | undefined;
  let nextObservationFailure: FailureData | undefined;
  try {
    next = await observer.take(done.sample, held.session.revision + 2, flags);
  } catch (error) {
    nextObservationFailure = (await diagnose(app, error)).toJSON();
  }
  timing.nextObservationMs = Math.round(now() - observedAt);
  saveEvidence(live, stored, inFlight, { status: "succeeded", step: done.step, timing, report: done.report });
  const { session } = held;
  const committed = {
    inFlight: null,
    candidateSteps: [...candidateSteps, done.step],
    candidateSources: [...session.candidateSources, source],
    confirmedSteps: confirmation ? [...session.confirmedSteps, stepIndex] : session.confirmedSteps,
    ...withAdded(session, variables),
    ...(next?.changes ?? unobserved(session)),
  };
  held.update(committed, next ? 2 : 1);

  const warnings = [
    ...done.warnings,
    ...secretNotes(variables),

    ...(next?.warnings ?? []),
  ];
  return {
    status: "succeeded",
    exitCode: 0,
    generationId: id,
    revision: held.session.revision,
    stepIndex,
    step: done.step,
    source,
    heldBefore: heldBefore(done.report) || undefined,
    secretVariables: variables.added.length > 0 ? variables.added : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
    timing,
    nextBinding: next?.binding,
    nextSnapshotRef: next?.snapshotRef,
    nextSnapshot: flags.compact || flags.outline ? undefined : next?.snapshot,
    nextObservationFailure,
    outline: next?.outline,
    screenshotPath: next?.screenshotPath,
  };
}

function heldBefore({ expectation, expectations = [], steps = [] }: StepReport): boolean {
  return [expectation, ...expectations].some((report) => report?.heldBefore) || steps.some(heldBefore);
}

async function fail(
  live: Live,
  proposed: Proposed,
  inFlight: InFlight,
  { failure: cause = new Failure("INTERNAL_ERROR", "The step left no screen."), acted, report }: Performance,
  timing: Timing,
  flags: ViewFlags,
): Promise<NeedsRecovery> {
  const { held, app, variables } = live;
  const outcome = cause.code === "INTERRUPTED" ? "cancelled" : "failed";
  held.update({
    state: "recoveryRequired",
    inFlight: { ...inFlight, ended: { outcome, acted, failure: cause.toJSON() } },
    ...unobserved(held.session),
    ...withAdded(held.session, variables),
  });
  const warnings = secretNotes(variables);
  const image = outcome === "failed" && !app.device.shell.lost ? await screenshotOrWarn(app, warnings) : undefined;
  const folder = saveEvidence(live, proposed, inFlight, { status: outcome, failure: cause, timing, report }, image);
  const screen = flags.outline ? app.watch.last?.screen : undefined;
  const advice = cause.code === "PACKAGE_ESCAPE" || cause.exitCode !== 1 ? `${cause.hint} ` : "";
  return {
    status: "recoveryRequired",
    exitCode: cause.exitCode === 2 ? 1 : cause.exitCode,
    generationId: held.session.id,
    revision: held.session.revision,
    failure: { ...cause.toJSON(), hint: advice + recoveryHint(held.session) },
    warnings: warnings.length > 0 ? warnings : undefined,
    timing,
    outline: screen && outlineOf(screen).map((line) => app.secrets.mask(line)),
    screenshotPath: image && `${held.folder}/${folder}/screen.png`,
  };
}

function saveEvidence(
  { held, app }: Live,
  proposed: Proposed,
  { stepIndex, attemptId, proposalHash, snapshotHash, confirmation }: InFlight,
  outcome: object,
  image?: Uint8Array,
): string {
  const folder = `evidence/steps/${stepIndex}-${attemptId}`;
  const [proposal, snapshot] = [jsonText(proposalOf(proposed)), snapshotText(proposed.snapshot)];
  const result = {
    version: 1,
    stepIndex,
    proposalHash,
    snapshotHash,
    attemptId,
    source: proposed.source,
    proposalEvidence: { path: `${folder}/proposal.json`, sha256: sha256(proposal) },
    snapshotEvidence: { path: `${folder}/snapshot.json`, sha256: sha256(snapshot) },
    confirmation,
    outcome,
  };
  const files = new Map<string, FileContent>([
    ["proposal.json", proposal],
    ["snapshot.json", snapshot],
    ["logcat.txt", app.secrets.mask(app.log.text())],
    ["result.json", jsonText(result)],
    ...app.files,
  ]);
  if (image) files.set("screen.png", image);
  held.addFolder(folder, files);
  return folder;
}

/** Logcat starts beside the reads and stops after the step, so neither adds to the total. */
function timingOf(
  { timing: { readyMs, actionMs, proofMs }, report, step }: Performance,
  { freshnessCheckMs }: Attempt,
  { startedAt, evidenceSetupMs, logcatStartMs }: Record<"startedAt" | "evidenceSetupMs" | "logcatStartMs", number>,
): Timing {
  const elapsedMs = now() - startedAt;
  const provingMs = Math.max(0, proofMs - (report.idle?.durationMs ?? 0));
  const phases = {
    freshnessCheckMs,
    evidenceSetupMs,
    logcatStartMs,
    preActionObservationMs: Math.max(0, readyMs - evidenceSetupMs),
    actionExecutionMs: actionMs,
    idleWaitMs: elapsedMs - readyMs - actionMs - provingMs,
    postActionObservationMs: step.expect ? 0 : provingMs,
    expectationMs: step.expect ? provingMs : 0,
    logcatStopMs: 0,
    totalMs: freshnessCheckMs + elapsedMs,
  };
  return Object.fromEntries(Object.entries(phases).map(([phase, ms]) => [phase, Math.round(ms)]));
}
