import { basename, join } from "node:path";
import { flattenSteps } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { checkPlanTools } from "../../replay/index.ts";
import { sidecarPath } from "../../workspace/journeys/file.ts";
import { planReplay } from "../engine/replay.ts";
import { requireComplete, reviewRepair } from "../repair/publish.ts";
import type { Challenged } from "../risk/challenge.ts";
import { refuseForbidden } from "../risk/risk.ts";
import { maskSavedFiles } from "../secrets/saved-files.ts";
import { requireBoundContext } from "../session/context.ts";
import { journeyOf } from "../session/journey.ts";
import { ownerOf } from "../session/owner.ts";
import { refusalOf } from "../session/refusals.ts";
import { rootOf } from "../session/store.ts";
import {
  advance,
  clearStateChosen,
  publicationRetried,
  verificationFailed,
  verificationInterrupted,
} from "../session/transitions.ts";
import { type OpenSession, type SessionFlags, withSession } from "../session/with-session.ts";
import { checkDestination, outputPathOf } from "./destination.ts";
import { type Detached, detach, JOB_VARIABLE, runAsJob, toolFlagsFor } from "./detached.ts";
import { completePublication, exportJourney } from "./publish.ts";
import { REPORT_PATH, verifyAndDecide } from "./verification.ts";

export interface FinalizeFlags extends SessionFlags {
  output?: string;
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

type FinalizeAnswer = Verified | Detached | Challenged;

export async function finalize(flags: FinalizeFlags, context: CommandContext): Promise<FinalizeAnswer> {
  const jobId = context.env[JOB_VARIABLE] || undefined;
  const opening = { command: "finalize", accepts: ["idle", "verifying", "published"], jobId } as const;
  const run = (own: CommandContext): Promise<FinalizeAnswer> =>
    withSession(flags, own, opening, (open) =>
      replayAndPublish(open, flags, jobId).catch((error) => {
        endOwnVerification(open, error);
        throw error;
      }),
    );
  return await (jobId
    ? runAsJob({ root: rootOf(flags, context), id: flags.session, jobId }, context, run)
    : run(context));
}

function endOwnVerification(open: OpenSession, error: unknown): void {
  const { verification } = open.session;
  if (verification.status !== "running" || verification.ownerPid !== ownerOf().ownerPid) return;
  // After Ctrl-C, as after a kill, nobody knows how far the replay's last action got.
  if (open.context.signal.aborted) open.apply(verificationInterrupted());
  else open.apply(verificationFailed(verification.attemptId, toFailure(error).toJSON()));
}

async function replayAndPublish(open: OpenSession, flags: FinalizeFlags, jobId?: string): Promise<FinalizeAnswer> {
  const { root, session } = open;
  const { publication, verification, repair } = session;
  const output = flags.output ?? repair?.journeyPath;
  if (output === undefined) {
    throw new Failure("CONTEXT_INVALID", "--output is required.", { hint: "Name the file for the Journey." });
  }
  const path = outputPathOf(root, output);
  const destination = {
    journeyPath: path,
    force: flags.force,
    replaces: path === repair?.journeyPath ? repair.sha256 : undefined,
  };
  const journeyPath = join(root, destination.journeyPath);
  const verified = (replayed: boolean): Verified => ({
    status: "verified",
    exitCode: 0,
    generationId: session.id,
    bundlePath: open.folder,
    journeyPath,
    metaPath: sidecarPath(journeyPath, "meta"),
    reportPath: join(open.folder, REPORT_PATH),
    replayed,
    evidenceDriftAllowed: flags.allowEvidenceDrift || undefined,
  });
  const passedSha256 = verification.status === "passed" ? verification.journeySha256 : undefined;
  if (publication.status === "published") {
    if (publication.journeyPath !== destination.journeyPath) throw refusalOf(session);
    exportJourney(open, destination, passedSha256);
    return verified(false);
  }

  await checkPublishable(open, flags);
  const choices = flags.clearState ? [clearStateChosen()] : [];
  const variables = open.loadVariables();
  const name = flags.name ?? repair?.name ?? basename(journeyPath, ".json");
  const journey = journeyOf(advance(session, choices), name, `The session ${session.id}`);
  const plan = planReplay(open.project(), journey, variables, journeyPath);
  checkDestination(root, destination, plan.file.sha256);
  const challenge = repair && reviewRepair(open, repair, journey);
  if (challenge) return challenge;

  const needsReplay = plan.file.sha256 !== passedSha256;
  if (needsReplay) {
    await checkPlanTools(plan, open.context.tools);
    if (choices.length > 0) open.apply(...choices);
    if (flags.detach) return detach(open, flags, variables.env, toolFlagsFor(plan.journey, open.context));
    // A step that brought in a secret may have been killed before it had masked the older files.
    if (session.stepSecrets.length > 0) maskSavedFiles(open, variables);
    await verifyAndDecide(open, plan, destination, jobId ?? crypto.randomUUID());
  } else open.apply(publicationRetried(destination));
  await completePublication(open, open.context.signal);
  const outcome = open.session.publication;
  if (outcome.status === "failed") throw new Failure(outcome.failure.code, outcome.failure.message, outcome.failure);
  return verified(needsReplay);
}

async function checkPublishable(open: OpenSession, flags: FinalizeFlags): Promise<void> {
  open.project();
  const { id, candidateSteps, target, repair } = open.session;
  if (repair) requireComplete(id, repair);
  if (candidateSteps.length === 0) throw new Failure("SESSION_NOT_PUBLISHABLE", "The session has no step.");
  if (flags.device !== undefined && flags.device !== target.deviceSerial) {
    throw new Failure("CONFIG_INVALID", `The session is bound to ${target.deviceSerial}, not to ${flags.device}.`, {
      hint: "Leave out --device.",
    });
  }
  await requireBoundContext(open, flags);
  const bridges = flattenSteps(candidateSteps).filter((step) => step.action === "bridge");
  const manual = bridges.find(({ flow, externalSteps }) => !flow && !externalSteps);
  if (manual && (flags.detach || !open.context.ask)) {
    const message = `The bridge "${manual.description}" needs a person, and there is no terminal.`;
    throw new Failure("MANUAL_STEP_REQUIRED", message, {
      hint: "Finalize in a terminal, without --detach; or undo the bridge and give it an External Flow.",
    });
  }
  if (flags.clearState) refuseForbidden("clearState", target.interactionPolicy);
}

export function render(answer: FinalizeAnswer): string {
  if (answer.status === "verified") return `Published ${answer.journeyPath}\nReport: ${answer.reportPath}`;
  if (answer.status === "confirmationRequired")
    return `Not published. Needs confirmation: ${answer.challenge.actionSummary}\n${answer.hint}`;
  return [
    `Finalizing in process ${answer.ownerPid}; progress is in ${answer.progressPath}`,
    `Wait with \`taphound generation status --session ${answer.generationId} --wait\`.`,
  ].join("\n");
}
