import type { Device } from "../../device/open.ts";
import type { Component } from "../../device/parse/activities.ts";
import { expectsToast } from "../../journey/steps.ts";
import { mayLearnSecrets } from "../../journey/variable-uses.ts";
import type { Progress } from "../../platform/ask.ts";
import { type Failure, toFailure } from "../../platform/failure.ts";
import { abortable, inBackground, seconds } from "../../platform/time.ts";
import type { Tools } from "../../platform/tools.ts";
import { failedComparisons, failureOfComparison } from "../../report/comparisons.ts";
import type { Phase, Report, ReportFailure, StepReport } from "../../report/report.ts";
import type { Picture } from "../../secrets/picture.ts";
import { Secrets } from "../../secrets/secrets.ts";
import { AppSession } from "../step/app-session.ts";
import { causeOf, doubtAbout } from "../step/diagnose.ts";
import { runStep } from "../step/execute.ts";
import { firstHandover, type Handover } from "../step/handover.ts";
import { placeOf } from "../step/inner-steps.ts";
import { RunValues } from "../values/run-values.ts";
import { type HostPlace, runSetup, runTeardown } from "../values/setup.ts";
import { requireAppBuild } from "./app-build.ts";
import { buildRecord, type FinishedRun } from "./build-report.ts";
import { watchFinalScreen } from "./final-watch.ts";
import { prepareLaunch, startApp } from "./launch.ts";
import { checkPlanTools, type RunPlan } from "./plan.ts";
import { EarlyScreenshot, type Shot, takeScreenshot } from "./screenshot.ts";
import { StepPictures } from "./step-pictures.ts";
import { RunVideo } from "./video.ts";

export interface RunOptions {
  signal: AbortSignal;
  progress: Progress;
  tools?: Tools;
  /** A person is at the terminal, and can work a manual bridge. */
  attended?: boolean;
  /** No run follows on this device, so its backend may end while the last evidence is still being collected. */
  last?: boolean;
  /**
   * More steps will follow on the final screen. So it stays turned as it is, a pass needs no screenshot of it, and after
   * a pass `teardown` is left to the caller.
   */
  continued?: boolean;
}

/** What happened in a run. Nothing in it is masked yet. */
export interface RunHistory {
  startedAt: Date;
  launched: boolean;
  /** Set once `setup` has begun, even if there is none. From then on `teardown` must run. */
  setup?: StepReport[];
  teardown?: StepReport[];
  steps: StepReport[];
  /** The log's position as each step began. */
  logPositions: number[];
  failures: ReportFailure[];
  screenshot?: Picture;
  video?: Report["video"];
}

/** Replays a Journey from a cold launch. Whatever goes wrong is in the record: it never throws. */
export async function runJourney(device: Device, plan: RunPlan, options: RunOptions): Promise<FinishedRun> {
  const { project, journey } = plan;
  const history: RunHistory = { startedAt: new Date(), launched: false, steps: [], logPositions: [], failures: [] };
  const values = new RunValues(new Secrets(plan.secrets, plan.passwords), journey.variables, plan.values);
  if (!options.continued) values.held = new Map();
  values.secrets.expectsMore = mayLearnSecrets(journey);
  // A session asks at once which build is installed, so an install must have ended before it begins.
  const checked = checkPlanTools(plan, options.tools).then(() =>
    requireAppBuild(device, project.packageName, plan.build, options.progress),
  );
  await Promise.allSettled([checked]);
  await using app = new AppSession(device, {
    ...options,
    unfinished: options.continued,
    project,
    launch: journey.launch,
    values,
  });
  const early = new EarlyScreenshot(app);
  if (!options.continued) app.pictures = new StepPictures(app);
  await using video = plan.flags?.video ? new RunVideo(app, journey) : undefined;

  const failure = await replay(app, plan, history, { ...options, checked, early, video });
  if (failure) history.failures.push(failure);

  const reachable = failure?.phase !== "install" && !device.shell.lost && !options.signal.aborted;
  if (reachable && (failure || !options.continued)) {
    history.screenshot = await finalScreenshot(app, failure ? undefined : early.shot, options);
  }
  const lastIndex = journey.steps.length - 1;
  const lateFailure = failure ? undefined : await attempt(app, "collection", () => app.confirmHealth(), lastIndex);
  if (lateFailure) history.failures.push(lateFailure);
  history.video = await video?.finish();
  for (const step of history.steps) {
    history.failures.push(
      ...failedComparisons(step).map((each) => reportOf(failureOfComparison(each), "replay", step.index)),
    );
  }
  await Promise.all([
    options.continued || device.restore().catch((error) => app.notes.push(toFailure(error).message)),
    history.setup && (!options.continued || history.failures.length > 0) && tearDown(app, plan, history),
  ]);
  return buildRecord(app, plan, history);
}

function hostPlaceOf({ options, values, startedAt }: AppSession, { project }: RunPlan): HostPlace {
  const { tools, signal, progress } = options;
  return { root: project.root, tools, values, signal, progress, startedAt };
}

/** Gives its failure, if it has one. */
async function setUp(app: AppSession, plan: RunPlan, history: RunHistory): Promise<ReportFailure | undefined> {
  const { reports, failures } = await runSetup(plan.journey.setup, hostPlaceOf(app, plan));
  history.setup = reports;
  return failures[0];
}

async function tearDown(app: AppSession, plan: RunPlan, history: RunHistory): Promise<void> {
  const { reports, failures } = await runTeardown(plan.journey.teardown, hostPlaceOf(app, plan));
  history.teardown = reports;
  history.failures.push(...failures);
}

/** Launches the app, runs the steps and watches the final screen. Gives the first failure. */
async function replay(
  app: AppSession,
  plan: RunPlan,
  history: RunHistory,
  {
    checked,
    early,
    video,
    continued = false,
    last: isLastRun,
  }: RunOptions & { checked: Promise<string[]>; early: EarlyScreenshot; video?: RunVideo },
): Promise<ReportFailure | undefined> {
  const { steps } = plan.journey;
  let entries: Component[] = [];
  const prepare = async (): Promise<void> => {
    app.notes.push(...(await checked));
    [entries] = await Promise.all([prepareLaunch(app), app.device.restore()]);
    // A backend that starts beside the app would miss a toast that the app shows as it starts.
    if (expectsToast(steps)) await abortable(app.device.ui, app.signal);
  };
  const launch = async (): Promise<void> => {
    await video?.start();
    await startApp(app, entries, app.launch);
  };
  const notLaunched =
    (await attempt(app, "install", prepare)) ??
    (await setUp(app, plan, history)) ??
    (await attempt(app, "run", launch));
  if (notLaunched) return notLaunched;
  history.launched = true;
  inBackground(app.device.adbVersion());

  let handover = firstHandover();
  for (const [index, step] of steps.entries()) {
    history.logPositions.push(app.log.position);
    const outcome = await runStep(app, step, handover, placeOf(steps, index));
    const { report, failure } = outcome;
    history.steps.push(report);
    const time = report.status === "skipped" ? "skipped" : seconds(report.durationMs);
    const line = `${index + 1}/${steps.length} ${app.secrets.mask(report.description)} (${time})`;
    app.options.progress(line, failure || report.status === "failed" ? "fail" : "pass");
    if (failure) return reportOf(failure, "replay", index);
    handover = outcome.handover;
  }
  if (isLastRun) inBackground(app.device.endInput());
  // In the middle of a Journey, what a step expected is free to change afterwards.
  const last = continued ? { ...handover, met: [] } : handover;
  const watchEnd = (): Promise<void> =>
    watchFinalScreen(app, last, (seen) => {
      if (!continued) early.see(seen);
      app.pictures?.maskAhead();
    });
  return attempt(app, "replay", watchEnd, steps.length - 1, last);
}

/** Gives the cause if `work` fails. */
async function attempt(
  app: AppSession,
  phase: Phase,
  work: () => Promise<void>,
  stepIndex?: number,
  last?: Handover,
): Promise<ReportFailure | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    const cause = phase === "install" ? toFailure(error) : await causeOf(app, error, doubtAbout(app, last?.lastAction));
    return reportOf(cause, phase, stepIndex);
  }
}

function reportOf(failure: Failure, phase: Phase, stepIndex: number | undefined): ReportFailure {
  const isRuntime = failure.code === "APP_CRASHED" || failure.code === "APP_NOT_RESPONDING";
  return { ...failure.toJSON(), phase: isRuntime ? "runtime" : phase, stepIndex };
}

async function finalScreenshot(
  app: AppSession,
  begun: Shot | undefined,
  { last, signal }: RunOptions,
): Promise<Picture | undefined> {
  const { device, secrets } = app;
  const shot = inBackground(takeScreenshot(app, begun));
  // To black out a secret takes one more read after the picture, so then the backend must stay until that is done.
  const pictured = app.pictures?.finish();
  if (last) inBackground(Promise.allSettled([pictured, secrets.isEmpty || shot]).then(device.closeUi));
  try {
    await abortable(Promise.resolve(pictured), signal);
    return await abortable(shot, signal);
  } catch (error) {
    // The verdict does not rest on the picture, and some windows forbid one.
    app.notes.push(`There is no screenshot: ${toFailure(error).message}`);
    return undefined;
  }
}
