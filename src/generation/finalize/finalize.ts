import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { loadSelectedContext } from "../../context/index.ts";
import { flattenSteps } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { jsonText, writeFileAtomic } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import type { RunPlan } from "../../replay/index.ts";
import { runJourney } from "../../replay/index.ts";
import type { RunRecord } from "../../report/report.ts";
import { REPORT_FILE, runFolderFiles } from "../../report/run-folder.ts";
import type { Project } from "../../workspace/config.ts";
import { sidecarPath } from "../../workspace/journeys/file.ts";
import { refuseForbidden } from "../risk/risk.ts";
import { JourneyVariables } from "../secrets/variables.ts";
import {
  type Destination,
  ownerOf,
  type Passed,
  requireIdle,
  type Session,
  UNVERIFIED,
  unobserved,
} from "../session/schema.ts";
import { type HeldSession, publishedFolder } from "../session/store.ts";
import {
  boundProject,
  holdSession,
  openBoundDevice,
  requireBoundBackend,
  rootOf,
  type SessionFlags,
} from "../session/with-session.ts";
import { asJob, type Detached, detach, JOB_VARIABLE } from "./detached.ts";
import { completePublication, exportJourney, outputPathOf, requireFree, VERIFIED_JOURNEY } from "./publish.ts";
import { failureOfReplay, journeyOf, planReplay, repairHint } from "./replay.ts";

const REPORT_PATH = `verification/${REPORT_FILE}`;

export interface FinalizeFlags extends SessionFlags {
  output: string;
  context?: string;
  name?: string;
  device?: string;
  allowEvidenceDrift?: boolean;
  force?: boolean;
  detach?: boolean;
  clearState?: boolean;
}

export interface Verified {
  status: "verified";
  exitCode: 0;
  generationId: string;
  bundlePath: string;
  journeyPath: string;
  metaPath: string;
  reportPath: string;
  /** False when an earlier finalize had done the replay. */
  replayed: boolean;
  evidenceDriftAllowed?: true;
}

export function finalize(flags: FinalizeFlags, host: CommandContext): Promise<Verified | Detached> {
  const jobId = host.env[JOB_VARIABLE];
  if (!jobId) return finalizeHere(flags, host);
  return asJob(rootOf(flags, host), flags.session, jobId, host, (quiet) => finalizeHere(flags, quiet, jobId));
}

async function finalizeHere(flags: FinalizeFlags, host: CommandContext, jobId?: string): Promise<Verified | Detached> {
  using held = await holdSession(flags, host, "finalize", jobId);
  try {
    return await finalizeHeld(held, flags, host, jobId);
  } catch (error) {
    const failure = toFailure(error);
    const { verification } = held.session;
    if (verification.status !== "running" || verification.ownerPid !== ownerOf().ownerPid) throw failure;
    // An interrupted replay ends as a killed one does: nobody knows how far its last action got.
    const interrupted = host.signal.aborted;
    held.update(
      interrupted
        ? { state: "recoveryRequired" }
        : { verification: { status: "failed", attemptId: verification.attemptId, failure: failure.toJSON() } },
    );
    throw failure;
  }
}

async function finalizeHeld(
  held: HeldSession,
  flags: FinalizeFlags,
  host: CommandContext,
  jobId?: string,
): Promise<Verified | Detached> {
  const { root, session } = held;
  const destination = { journeyPath: outputPathOf(root, flags.output), force: flags.force };
  const { publication, verification } = session;
  const verified = (replayed: boolean): Verified => ({
    status: "verified",
    exitCode: 0,
    generationId: session.id,
    bundlePath: held.folder,
    journeyPath: join(root, destination.journeyPath),
    metaPath: sidecarPath(join(root, destination.journeyPath), "meta"),
    reportPath: join(held.folder, REPORT_PATH),
    replayed,
    evidenceDriftAllowed: flags.allowEvidenceDrift || undefined,
  });
  if (publication.status === "published" && publication.journeyPath === destination.journeyPath) {
    requireFree(root, destination, (verification as Passed).journeySha256);
    exportJourney(held, destination.journeyPath);
    return verified(false);
  }

  requireIdle(session);
  const project = boundProject(held, flags, host);
  await checkSession(held, project, flags, host);
  const wiping = flags.clearState ? fromWipedData(session) : {};
  const variables = JourneyVariables.of(session, host.env);
  const journey = journeyOf({ ...session, ...wiping }, flags.name ?? basename(destination.journeyPath, ".json"));
  const plan = planReplay(project, journey, variables, join(root, destination.journeyPath));
  requireFree(root, destination, plan.file.sha256);

  const replayed = verification.status !== "passed" || verification.journeySha256 !== plan.file.sha256;
  if (replayed && flags.clearState) held.update(wiping);
  if (replayed && flags.detach) return detach(held, flags, variables.env);
  if (replayed) await replay(held, plan, destination, host, jobId);
  else held.update({ publication: { status: "notRun", pending: destination } });
  await completePublication(held, host);
  const outcome = held.session.publication;
  if (outcome.status === "failed") throw new Failure(outcome.failure.code, outcome.failure.message, outcome.failure);
  return verified(replayed);
}

/** The change that makes the Journey, and every replay of it from now on, begin by wiping the app's data. */
function fromWipedData({ settings, target }: Session): Partial<Session> {
  refuseForbidden("clearState", target.interactionPolicy);
  return {
    settings: { ...settings, launch: { ...settings.launch, clearState: true } },
    target: { ...target, resetStrategy: "clearState" },
  };
}

async function checkSession(
  { session }: HeldSession,
  project: Project,
  flags: FinalizeFlags,
  host: CommandContext,
): Promise<void> {
  const { candidateSteps, target, contextSelection, bindings, paths } = session;
  if (candidateSteps.length === 0) throw new Failure("SESSION_NOT_PUBLISHABLE", "The session has no step.");
  if (flags.device !== undefined && flags.device !== target.deviceSerial) {
    throw new Failure("CONFIG_INVALID", `The session is bound to ${target.deviceSerial}, not to ${flags.device}.`, {
      hint: "Leave out --device.",
    });
  }
  const { hasHash } = await loadSelectedContext(project, {
    signal: host.signal,
    contextPath: flags.context ?? paths.context,
    modules: contextSelection.modules.map(({ id }) => id),
    allowDrift: flags.allowEvidenceDrift,
  });
  if (!hasHash(bindings.contextHash)) {
    throw new Failure("CONTEXT_STALE", "The Project Context is not the one that the session bound.", {
      hint: "Restore the Context's files, or start a new session.",
    });
  }
  const manual = flattenSteps(candidateSteps).find(
    (step) => step.action === "bridge" && !step.flow && !step.externalSteps,
  );
  if (manual?.action === "bridge" && (flags.detach || !host.ask)) {
    throw new Failure(
      "MANUAL_STEP_REQUIRED",
      `The bridge "${manual.description}" needs a person, and there is no terminal.`,
      {
        hint: "Finalize in a terminal, without --detach; or undo the bridge and give it an External Flow.",
      },
    );
  }
}

/** Replays the Journey from its starting state. A pass is stored together with the decision to publish. */
async function replay(
  held: HeldSession,
  plan: RunPlan,
  pending: Destination,
  host: CommandContext,
  jobId?: string,
): Promise<void> {
  const { session } = held;
  await using device = await openBoundDevice(session, plan.project, host, false);
  await requireBoundBackend(session, device, host);
  const attemptId = jobId ?? crypto.randomUUID();
  const running = { status: "running", attemptId, ...ownerOf(), startedAt: new Date().toISOString() } as const;
  held.update({ ...UNVERIFIED, ...unobserved(session), verification: running });
  writeFileAtomic(join(held.folder, "candidate/journey.json"), jsonText(plan.file.journey));
  const record = await runJourney(device, plan, { ...host, attended: !!host.ask, last: true });
  void device.close();
  const hint = (stepIndex: number | undefined): string => repairHint(session, stepIndex);
  const failure = failureOfReplay(plan, record, { code: "VERIFICATION_FAILED", subject: "The final replay", hint });
  if (failure) throw failure;
  held.update({
    verification: saveVerification(held, plan, record, attemptId),
    publication: { status: "notRun", pending },
  });
}

function saveVerification(held: HeldSession, { file }: RunPlan, record: RunRecord, attemptId: string): Passed {
  const { id, bindings } = held.session;
  const { report, files } = runFolderFiles(record, join(publishedFolder(held.root, id), "verification"));
  const { runId, journey, project, environment } = report;
  const [reportPath, reportSha256] = [REPORT_PATH, sha256(files.get(REPORT_FILE) ?? "")];
  const receipt = {
    version: 1,
    generationId: id,
    attemptId,
    journey: { name: journey.name, sha256: journey.sha256 },
    project,
    deviceSerial: environment.deviceSerial,
    bindings,
    tools: environment.tools,
    report: { path: reportPath, sha256: reportSha256, runId },
  };
  rmSync(join(held.folder, "verification"), { recursive: true, force: true });
  held.addFolder("verification", files.set("receipt.json", jsonText(receipt)));
  writeFileAtomic(join(held.folder, VERIFIED_JOURNEY), jsonText(file.journey));
  return { status: "passed", attemptId, reportPath, reportSha256, runId, journeySha256: file.sha256 };
}
