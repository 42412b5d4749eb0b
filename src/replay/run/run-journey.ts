import { apkHashes } from "../../device/app.ts";
import type { Device } from "../../device/open.ts";
import type { Progress } from "../../platform/ask.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { abortable, inBackground, seconds } from "../../platform/time.ts";
import type { Phase, ReportFailure, RunRecord, StepReport } from "../../report/report.ts";
import { Secrets } from "../../secrets/secrets.ts";
import { prove } from "../rules/prove.ts";
import { AppSession } from "../step/app-session.ts";
import { diagnose } from "../step/diagnose.ts";
import { executeStep, targetAfter } from "../step/execute.ts";
import { StepRun } from "../step/step-run.ts";
import { recordOf } from "./build-report.ts";
import { EarlyScreenshot, takeScreenshot } from "./evidence.ts";
import { prepareLaunch, startApp } from "./launch.ts";
import type { RunPlan } from "./plan.ts";

export interface RunOptions {
  signal: AbortSignal;
  progress: Progress;
  /** A person is at the terminal, and can work a manual bridge. */
  attended?: boolean;
  /** No run follows on this device, so its backend may end while the last evidence is still being collected. */
  last?: boolean;
  /** More steps will follow on the final screen, so it stays turned as it is and a pass needs no screenshot of it. */
  continued?: boolean;
}

/** What happened in a run, as it goes. */
export interface RunState {
  startedAt: Date;
  launched: boolean;
  steps: StepReport[];
  /** The log's position as each step began. */
  logPositions: number[];
  failures: ReportFailure[];
  screenshot?: Uint8Array;
}

/** Replays a Journey from a cold launch. Whatever goes wrong is in the record: it never throws. */
export async function runJourney(device: Device, plan: RunPlan, options: RunOptions): Promise<RunRecord> {
  const { project, journey, externalFlows } = plan;
  const state: RunState = { startedAt: new Date(), launched: false, steps: [], logPositions: [], failures: [] };
  await using app = new AppSession(device, {
    ...options,
    project,
    externalFlows,
    launch: journey.launch,
    secrets: new Secrets(plan.secrets),
  });
  const fail = (failure: Failure, phase: Phase, stepIndex?: number): void => {
    state.failures.push({
      ...failure.toJSON(),
      phase: /^APP_(CRASHED|NOT_RESPONDING)/.test(failure.code) ? "runtime" : phase,
      stepIndex,
    });
  };
  const attempt = (phase: Phase, work: () => Promise<void>, stepIndex?: number): Promise<boolean> =>
    work().then(
      () => true,
      async (error) => {
        fail(phase === "install" ? toFailure(error) : await diagnose(app, error), phase, stepIndex);
        return false;
      },
    );

  const early = new EarlyScreenshot(app);
  const lastIndex = journey.steps.length - 1;
  const replay = async (): Promise<boolean> => {
    inBackground(device.adbVersion());
    for (const [index, step] of journey.steps.entries()) {
      state.logPositions.push(app.log.position);
      const watchForEnd = (): void => {
        app.watch.onSample = (sample) => early.see(sample);
      };
      const { report, failure } = await executeStep(app, step, {
        index,
        nextTarget: targetAfter(journey.steps, index),
        beforeAct: index === lastIndex && !options.continued ? watchForEnd : undefined,
      });
      state.steps.push(report);
      const outcome = report.status === "skipped" ? "skipped" : seconds(report.durationMs);
      options.progress(`${index + 1}/${lastIndex + 1} ${report.description} (${outcome})`, failure ? "fail" : "pass");
      if (!failure) continue;
      fail(failure, "replay", index);
      return false;
    }
    return true;
  };

  state.launched =
    (await attempt("install", () => checkInstalled(app, plan))) &&
    (await attempt("run", () => startApp(app, journey.launch)));
  const passed = state.launched && (await replay()) && (await attempt("replay", () => settleAtEnd(app), lastIndex));

  const reachable = state.failures[0]?.phase !== "install" && !device.shell.lost && !options.signal.aborted;
  if (reachable && !(passed && options.continued)) {
    const shot = takeScreenshot(app, passed ? early.shot : undefined);
    // Masking a secret takes one more read.
    if (options.last) inBackground<unknown>(app.secrets.isEmpty ? device.closeUi() : shot.finally(device.closeUi));
    try {
      state.screenshot = await abortable(shot, options.signal);
    } catch (error) {
      // The verdict does not rest on the picture, and some windows forbid one.
      app.notes.push(`There is no screenshot: ${toFailure(error).message}`);
    }
  }
  if (passed) await attempt("collection", () => confirmHealth(app), lastIndex);
  if (!options.continued) await device.restore().catch((error) => app.notes.push(toFailure(error).message));
  return recordOf(app, plan, state);
}

async function checkInstalled(app: AppSession, { apk }: RunPlan): Promise<void> {
  if (apk) {
    const { versionName, lastUpdateTime } = await app.installed;
    const installed = await abortable(apkHashes(app.device.shell, app.packageName), app.signal);
    if (!installed.includes(apk.sha256)) {
      const message = `The device holds another build of ${app.packageName} (${versionName}, updated ${lastUpdateTime}) than ${apk.path}.`;
      throw new Failure("APP_NOT_INSTALLED", message, {
        details: { expectedSha256: apk.sha256, installedSha256: installed },
      });
    }
  }
  await Promise.all([prepareLaunch(app), app.device.restore()]);
}

/** A pass needs the last step's `after` to hold on a settled screen too. */
async function settleAtEnd(app: AppSession): Promise<void> {
  const run = new StepRun(app, { action: "wait", activity: { after: app.leadsTo.activity } }, { index: 0 });
  await prove(run, { alwaysSettle: true });
  if (run.report.idle?.status === "timeout") app.notes.push("The final screen did not come to rest.");
}

/** A pass needs the same process at the very end, and the log read up to then without a crash. */
async function confirmHealth(app: AppSession): Promise<void> {
  await abortable(Promise.all([app.confirmProcess(), app.log.sync()]), app.signal);
  app.signal.throwIfAborted();
}
