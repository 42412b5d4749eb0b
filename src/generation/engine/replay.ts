import type { Device } from "../../device/open.ts";
import type { Journey } from "../../journey/schema.ts";
import { canonicalHash } from "../../platform/hash.ts";
import {
  type AppSession,
  launchApp,
  planRun,
  type RunPlan,
  runJourney,
  type ScreenSample,
} from "../../replay/index.ts";
import type { RunRecord } from "../../report/report.ts";
import { prepareReportsDir } from "../../report/run-folder.ts";
import { type Project, prepareReports } from "../../workspace/config.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { type AppSetup, newApp } from "./attach.ts";
import { explain, sampleAfterSplash } from "./look.ts";
import { type Blame, failureOfReplay } from "./replay-failure.ts";

/** All that a replay needs, and a place for its report, before the device is touched. */
export function planReplay(project: Project, journey: Journey, variables: JourneyVariables, path?: string): RunPlan {
  prepareReports(project);
  prepareReportsDir(project.reportsDir, "`artifactsDir`");
  const file = { journey, sha256: canonicalHash(journey), provenance: "unpublished", path } as const;
  // A secret whose step was dropped may still be in the app's data, so all of the session's are masked.
  return { ...planRun(project, file, { env: variables.env }), secrets: variables.secretValues };
}

/** Replays a Journey from a cold launch, and fails unless it passes. */
export async function replay(
  device: Device,
  plan: RunPlan,
  options: Parameters<typeof runJourney>[2],
  blame: Blame,
): Promise<RunRecord> {
  const record = await runJourney(device, plan, options);
  const failure = failureOfReplay(plan, record, blame);
  if (failure) throw failure;
  return record;
}

/** Cold-starts the app, and gives its first screen after the splash. */
export async function launch(app: AppSession): Promise<ScreenSample> {
  await app.device.restore();
  await launchApp(app, app.launch);
  return await sampleAfterSplash(app);
}

/** Stands in for a replay when a session has no step. */
export async function launchOnly(device: Device, setup: AppSetup): Promise<void> {
  await using app = newApp(device, setup);
  await launch(app).catch(async (error) => {
    throw await explain(app, error);
  });
}
