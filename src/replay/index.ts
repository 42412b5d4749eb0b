/** All that generation, suites and `doctor` may use of the engine. */
export { apart, isPermissionPrompt, looksSame, type ScreenSample } from "../device/screen/sample.ts";
export { notFound } from "./rules/not-found.ts";
export { NotYet } from "./rules/not-yet.ts";
export type { Timeline } from "./rules/timeline.ts";
export type { FinishedRun } from "./run/build-report.ts";
export { launchApp } from "./run/launch.ts";
export { checkPlanTools, planRun, type RunPlan, readApk } from "./run/plan.ts";
export { runJourney } from "./run/run-journey.ts";
export { takeScreenshot } from "./run/screenshot.ts";
export { AppSession } from "./step/app-session.ts";
export { diagnose } from "./step/diagnose.ts";
export { executeStep, type StepOutcome } from "./step/execute.ts";
export { firstHandover, type Handover } from "./step/handover.ts";
export type { StepOptions } from "./step/step-run.ts";
export { settle, waitFor } from "./step/wait.ts";
export { checkTools } from "./values/run-tool.ts";
export { RunValues } from "./values/run-values.ts";
export { type HostPlace, runSetup, runTeardown } from "./values/setup.ts";
