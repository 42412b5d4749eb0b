import { rmSync } from "node:fs";
import { join } from "node:path";
import { jsonText } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import type { RunRecord } from "../../report/report.ts";
import { REPORT_FILE, runFolderFiles } from "../../report/run-folder.ts";
import { type ReplayPlan, replay } from "../engine/replay.ts";
import { openBoundDevice, requireBoundBackend } from "../session/device.ts";
import { blameSteps } from "../session/journey.ts";
import { ownerOf } from "../session/owner.ts";
import type { Destination, Passed } from "../session/schema.ts";
import { publishedFolder, type SessionStore } from "../session/store.ts";
import { verificationBegun, verificationPassed } from "../session/transitions.ts";
import type { OpenSession } from "../session/with-session.ts";
import { VERIFIED_JOURNEY } from "./publish.ts";

const FOLDER = "verification";

export const REPORT_PATH = `${FOLDER}/${REPORT_FILE}`;

/** Replays the Journey from its starting state. If it passes, the session is left decided on publishing it. */
export async function verifyAndDecide(
  open: OpenSession,
  plan: ReplayPlan,
  destination: Destination,
  attemptId: string,
): Promise<void> {
  const { context } = open;
  await using device = await openBoundDevice(open, { keepWarm: false });
  await requireBoundBackend(open, device);
  open.apply(verificationBegun(attemptId, ownerOf()));
  open.addFile("candidate/journey.json", jsonText(plan.file.journey));
  const options = { ...context, attended: !!context.ask, last: true };
  const record = await replay(device, plan, options, blameSteps(open.session, "The final replay"));
  open.apply(verificationPassed(saveVerification(open, plan, record, attemptId), destination));
}

function saveVerification(store: SessionStore, { file }: ReplayPlan, record: RunRecord, attemptId: string): Passed {
  const { id, bindings } = store.session;
  const { report, files } = runFolderFiles(record, join(publishedFolder(store.root, id), FOLDER));
  const { runId, journey, project, environment } = report;
  const reportSha256 = sha256(files.get(REPORT_FILE) ?? "");
  const receipt = {
    version: 1,
    generationId: id,
    attemptId,
    journey: { name: journey.name, sha256: journey.sha256 },
    project,
    deviceSerial: environment.deviceSerial,
    bindings,
    tools: environment.tools,
    report: { path: REPORT_PATH, sha256: reportSha256, runId },
  };
  rmSync(join(store.folder, FOLDER), { recursive: true, force: true });
  store.addFolder(FOLDER, files.set("receipt.json", jsonText(receipt)));
  store.addFile(VERIFIED_JOURNEY, jsonText(file.journey));
  return { status: "passed", attemptId, reportPath: REPORT_PATH, reportSha256, runId, journeySha256: file.sha256 };
}
