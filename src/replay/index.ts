/** All that generation, suites and `doctor` may use of the engine. */

export { apart, isPermissionPrompt, type ScreenSample } from "../device/screen/sample.ts";
export { notFound } from "./rules/ready.ts";
export { looksSame } from "./rules/settle.ts";
export { takeScreenshot } from "./run/evidence.ts";
export { attachApp, launchApp } from "./run/launch.ts";
export { planRun, type RunPlan, readApk } from "./run/plan.ts";
export { runJourney } from "./run/run-journey.ts";
export { AppSession } from "./step/app-session.ts";
export { diagnose } from "./step/diagnose.ts";
export { executeStep, type StepOutcome } from "./step/execute.ts";
export type { StepOptions } from "./step/step-run.ts";
export { NotYet, settle, waitFor } from "./step/wait.ts";
