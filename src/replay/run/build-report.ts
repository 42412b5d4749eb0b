import { exitCodeOf } from "../../platform/failure.ts";
import { RUNTIME, VERSION } from "../../platform/runtime.ts";
import { now, within } from "../../platform/time.ts";
import type { Report, ReportFailure, Result, RunRecord, StepReport } from "../../report/report.ts";
import type { AppSession } from "../step/app-session.ts";
import { saveLayout } from "./evidence.ts";
import type { RunPlan } from "./plan.ts";
import type { RunState } from "./run-journey.ts";

/** Puts a finished run into the report's shape, with its evidence. */
export async function recordOf(app: AppSession, { project, file, apk }: RunPlan, state: RunState): Promise<RunRecord> {
  const { device, files, log, secrets, watch } = app;
  const [primaryFailure, ...secondaryErrors] = state.failures;
  const [installed, facts, ui, adb] = await Promise.all([
    known(app.installed),
    known(device.facts),
    known(device.ui),
    known(device.adbVersion(), 500),
  ]);

  const steps = state.steps.map((step, index) => {
    const logcatPath = `steps/${String(index + 1).padStart(3, "0")}-logcat.txt`;
    files.set(logcatPath, secrets.mask(log.text(state.logPositions[index], state.logPositions[index + 1])));
    return { ...step, logcatPath };
  });
  files.set("logcat.txt", secrets.mask(log.text()));
  if (state.screenshot) files.set("screenshot.png", state.screenshot);

  const report: RunRecord["report"] = {
    schemaVersion: 3,
    runId: `${state.startedAt.toISOString().replaceAll(":", "-")}-${crypto.randomUUID()}`,
    status: statusOf(primaryFailure),
    startedAt: state.startedAt.toISOString(),
    finishedAt: new Date().toISOString(),
    durationMs: Math.round(now() - app.startedAt),
    project: { root: project.root, packageName: project.packageName, launchActivity: project.launchActivity },
    journey: { name: file.journey.name, sha256: file.sha256, path: file.path, provenance: file.provenance },
    app: installed && {
      versionName: installed.versionName,
      versionCode: installed.versionCode,
      lastUpdateTime: installed.lastUpdateTime,
      apkSha256: state.launched ? apk?.sha256 : undefined,
    },
    environment: {
      deviceSerial: device.serial,
      tools: {
        taphound: VERSION,
        [RUNTIME.name]: RUNTIME.version,
        ...(adb && { adb }),
        ...(facts && { deviceApi: String(facts.api) }),
      },
      uiBackend: ui?.descriptor,
      uiBackendReason: ui?.reason,
    },
    layers: layersOf(state, primaryFailure),
    steps,
    artifacts: {
      screenshot: state.screenshot && "screenshot.png",
      logcat: "logcat.txt",
      layout: watch.last && saveLayout(app, watch.last, "layout.json"),
      stepLogs: steps.map(({ logcatPath }) => logcatPath),
    },
    primaryFailure,
    secondaryErrors,
    notes: app.notes,
    fallbackUsed: allSteps(steps).some(({ locator }) => locator?.fallbackUsed),
  };
  return { report: secrets.maskData(report), files };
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

function allSteps(steps: readonly StepReport[]): StepReport[] {
  return steps.flatMap((step) => [step, ...allSteps(step.steps ?? [])]);
}

/** A layer passes once one of its checks has, and the primary failure fails the one that it belongs to. */
function layersOf({ launched, steps }: RunState, failure: ReportFailure | undefined): Report["layers"] {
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
  return code.startsWith("EXPECT_") ? "explicitExpect" : "structural";
}
