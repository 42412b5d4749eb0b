import { exitCodeOf } from "../../platform/failure.ts";
import { RUNTIME, VERSION } from "../../platform/runtime.ts";
import { now, within } from "../../platform/time.ts";
import type { Report, ReportFailure, Result, RunRecord, StepReport } from "../../report/report.ts";
import { allSteps } from "../../report/steps.ts";
import type { WordMap } from "../../secrets/picture.ts";
import type { AppSession } from "../step/app-session.ts";
import { stepNumber } from "../step/step-run.ts";
import type { RunValues } from "../values/run-values.ts";
import { stepsNotReached } from "./not-reached.ts";
import type { RunPlan } from "./plan.ts";
import { rerunCommand } from "./rerun.ts";
import type { RunHistory } from "./run-journey.ts";

const ADB_VERSION_WAIT_MS = 500;

/** A record, with what a suite needs in order to mask the passwords of each run in all the others. Only the record is saved. */
export interface FinishedRun extends RunRecord {
  /** Also the secrets that its steps brought back. */
  passwords: string[];
  /** The variables as the run left them. Not masked. */
  values: RunValues;
  /** By the paths of the pictures. */
  wordMaps: Map<string, WordMap>;
}

/** Puts a finished run into the report's shape, with its evidence. Secrets are masked here, when all of them are known. */
export async function buildRecord(app: AppSession, plan: RunPlan, history: RunHistory): Promise<FinishedRun> {
  const { device, evidence, log, secrets, watch } = app;
  const { project, file, build } = plan;
  const [primaryFailure, ...secondaryErrors] = history.failures;
  const [installed, facts, ui, adb] = await Promise.all([
    known(app.installed),
    known(device.facts),
    known(device.ui),
    known(device.adbVersion(), ADB_VERSION_WAIT_MS),
  ]);

  const layout = watch.last && evidence.addLayout(watch.last, "layout.json");
  if (history.screenshot) evidence.addPicture("screenshot.png", history.screenshot);
  app.pictures?.save();
  const files = evidence.files(secrets);
  const steps = history.steps.map((step, index) => {
    const logcatPath = `steps/${stepNumber(index)}-logcat.txt`;
    files.set(logcatPath, secrets.mask(log.text(history.logPositions[index], history.logPositions[index + 1])));
    return { ...step, logcatPath };
  });
  files.set("logcat.txt", secrets.mask(log.text()));

  const notReached = stepsNotReached(app, plan.journey.steps, steps);
  const report: RunRecord["report"] = {
    schemaVersion: 3,
    runId: `${history.startedAt.toISOString().replaceAll(":", "-")}-${app.values.fresh.runId}`,
    status: statusOf(primaryFailure),
    startedAt: history.startedAt.toISOString(),
    finishedAt: new Date().toISOString(),
    durationMs: Math.round(now() - app.startedAt),
    project: { root: project.root, packageName: project.packageName, launchActivity: project.launchActivity },
    journey: { name: file.journey.name, sha256: file.sha256, path: file.path, provenance: file.provenance },
    app: installed && {
      versionName: installed.versionName,
      versionCode: installed.versionCode,
      lastUpdateTime: installed.lastUpdateTime,
      apkSha256: history.launched ? build?.apks[0]?.sha256 : undefined,
    },
    environment: {
      deviceSerial: device.serial,
      deviceModel: facts?.properties.get("ro.product.model"),
      androidVersion: facts?.release,
      tools: {
        taphound: VERSION,
        [RUNTIME.name]: RUNTIME.version,
        ...(adb && { adb }),
        ...(facts && { deviceApi: String(facts.api) }),
      },
      uiBackend: ui?.descriptor,
      uiBackendReason: ui?.reason,
      changedSettings: app.changedSettings,
    },
    layers: layersOf(history, primaryFailure),
    ...(history.setup?.length && { setup: history.setup }),
    ...(history.teardown?.length && { teardown: history.teardown }),
    steps,
    ...(notReached.length > 0 && { notReached }),
    command: rerunCommand(plan, device.serial),
    video: history.video,
    artifacts: {
      screenshot: history.screenshot && "screenshot.png",
      logcat: "logcat.txt",
      layout,
      stepLogs: steps.map(({ logcatPath }) => logcatPath),
    },
    primaryFailure,
    secondaryErrors,
    notes: app.notes,
    fallbackUsed: allSteps(steps).some(({ locator }) => locator?.fallbackUsed),
  };
  return {
    report: secrets.maskData(report),
    files,
    passwords: [...new Set([...secrets.passwords, ...app.values.learned])],
    values: app.values,
    wordMaps: evidence.wordMaps,
  };
}

/** What is known by now: a run that failed early does not wait for the rest. */
function known<T>(fact: Promise<T>, patienceMs = 0): Promise<T | undefined> {
  return within<T | undefined>(fact, patienceMs, () => undefined).catch(() => undefined);
}

function statusOf(failure: ReportFailure | undefined): Report["status"] {
  if (!failure) return "passed";
  if (failure.code === "MANUAL_STEP_REQUIRED") return "manualRequired";
  return exitCodeOf(failure.code) === 1 ? "failed" : "error";
}

/** A layer passes once one of its checks has, and the primary failure fails the one that it belongs to. */
function layersOf({ launched, steps }: RunHistory, failure: ReportFailure | undefined): Report["layers"] {
  const reached = (test: (step: StepReport) => unknown): Result => (allSteps(steps).some(test) ? "passed" : "notRun");
  const layers: Report["layers"] = {
    run: launched ? "passed" : "notRun",
    structural: reached(
      ({ status, activity }) => status === "passed" || (activity && activity.after.status !== "notRun"),
    ),
    activityCheckpoint: reached(({ activity }) =>
      [activity?.before, activity?.after].some((point) => point?.expected && point.status === "passed"),
    ),
    explicitExpect: reached(({ expectation }) => expectation?.status === "passed"),
    collection: "passed",
  };
  if (failure) layers[layerOf(failure)] = failure.code === "MANUAL_STEP_REQUIRED" ? "manualRequired" : "failed";
  return layers;
}

function layerOf({ code }: ReportFailure): keyof Report["layers"] {
  if (code === "COLLECTION_FAILED") return "collection";
  if (code.startsWith("APP_") || exitCodeOf(code) !== 1) return "run";
  if (code.startsWith("ACTIVITY_")) return "activityCheckpoint";
  return code.startsWith("EXPECT_") || code === "BASELINE_MISSING" ? "explicitExpect" : "structural";
}
