import type { Device } from "../../device/open.ts";
import type { Journey } from "../../journey/schema.ts";
import { canonicalHash } from "../../platform/hash.ts";
import {
  type AppSession,
  checkPlanTools,
  launchApp,
  planRun,
  type RunPlan,
  runJourney,
  type ScreenSample,
} from "../../replay/index.ts";
import type { RunRecord } from "../../report/report.ts";
import { prepareReportsDir } from "../../report/run-folder.ts";
import { type Project, prepareReports } from "../../workspace/config.ts";
import type { HostSteps, JourneyVariables } from "../secrets/variables.ts";
import { type AppSetup, newApp } from "./attach.ts";
import { explain, sampleAfterSplash } from "./look.ts";
import { type Blame, failureOfReplay } from "./replay-failure.ts";

/** `variables` ends its run before the replay, and goes on with the replay's afterwards. */
export type ReplayPlan = RunPlan & { variables: JourneyVariables };

/** All that a replay needs, and a place for its report, before the device is touched. */
export function planReplay(project: Project, journey: Journey, variables: JourneyVariables, path?: string): ReplayPlan {
  prepareReports(project);
  prepareReportsDir(project.reportsDir, "`artifactsDir`");
  const file = { journey, sha256: canonicalHash(journey), provenance: "unpublished", path } as const;
  // A secret whose step was dropped may still be in the app's data, so all of the session's are masked.
  const plan = planRun(project, file, { env: variables.env });
  const passwords = [...plan.passwords, ...variables.live.hidden.masks];
  return { ...plan, secrets: variables.secretValues, passwords, variables };
}

/** Replays a Journey from a cold launch, and fails unless it passes. */
export async function replay(
  device: Device,
  plan: ReplayPlan,
  options: Parameters<typeof runJourney>[2],
  blame: Blame,
): Promise<RunRecord> {
  const { variables, project, journey } = plan;
  await checkPlanTools(plan, options.tools);
  await variables.endRun(project.root, options);
  const record = await runJourney(device, plan, options);
  variables.takeUp(record.values, options.continued && !record.report.primaryFailure ? journey.teardown : undefined);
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
export async function launchOnly(device: Device, setup: AppSetup, script?: HostSteps): Promise<void> {
  await setup.variables.beginRun(setup.project.root, setup.context, script);
  await using app = newApp(device, setup);
  await launch(app).catch(async (error) => {
    throw await explain(app, error);
  });
}
