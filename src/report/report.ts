import type { BackendDescriptor } from "../device/backends/index.ts";
import type { Expectation } from "../journey/expectation-schema.ts";
import type { Action } from "../journey/step-schema.ts";
import type { FailureCode } from "../platform/failure.ts";
import type { FileContent } from "../platform/files.ts";
import type { Candidate } from "../screen/suggest.ts";
import type { Point, Rect } from "../screen/tree.ts";

export type Result = "passed" | "failed" | "notRun" | "manualRequired";

export type Phase = "install" | "setup" | "run" | "replay" | "runtime" | "collection" | "teardown";

export interface ReportFailure {
  code: FailureCode;
  message: string;
  hint: string;
  phase: Phase;
  stepIndex?: number;
  details?: {
    /** What the wait saw, oldest first, with repeats folded: "7 × found, but disabled". */
    seen?: string[];
    /** The nearest elements, or each match of an ambiguous locator. */
    candidates?: Candidate[];
    stackTrace?: string[];
    [more: string]: unknown;
  };
}

export interface ExpectationReport {
  type: Expectation["type"];
  description: string;
  status: Result;
  /** It held before the action too, so it proves nothing about the action. */
  heldBefore?: true;
  code?: FailureCode;
  message?: string;
}

/** How a `screenshot` expectation fared. */
export interface Comparison {
  name: string;
  /** The baseline's path from the project. */
  baseline: string;
  status: "same" | "different" | "missing";
  /** The share of the pixels that differ, and the share that may. */
  share?: number;
  tolerance: number;
  /** The baseline's size and the screenshot's, if those differ. */
  sizes?: string[];
  /** Kept only where it failed. The difference is red marks on a clear ground. */
  actualPath?: string;
  expectedPath?: string;
  differencePath?: string;
}

export interface Checkpoint {
  status: Result;
  expected?: string;
  actual?: string;
}

export interface StepReport {
  /** From 0, among its siblings. */
  index: number;
  action: Action;
  /** One line for people, such as `click text="Save"`. */
  description: string;
  /** `skipped`: a group whose `when` did not hold, and the steps in it. */
  status: Result | "skipped";
  replayMode?: "auto" | "manual";
  /** Monotonic, from the start of the run. */
  startedAtMs: number;
  finishedAtMs: number;
  durationMs: number;
  locator?: {
    status: "found" | "failed" | "notRun";
    matchedBy?: string;
    fallbackUsed: boolean;
    fallbackLabel?: string;
    annotatedScreenshotPath?: string;
    message?: string;
  };
  /** The target's bounds and the points touched (two for a swipe or drag), in the pixels of the saved layout. */
  touch?: { bounds?: Rect; points: Point[] };
  idle?: {
    status: "stable" | "timeout" | "notRun";
    polls: number;
    durationMs?: number;
    strategy?: string;
  };
  scroll?: { swipesUsed: number; maxSwipes: number };
  activity?: { before: Checkpoint; after: Checkpoint };
  /** The first expectation that failed, or else the first. */
  expectation?: ExpectationReport;
  /** All of them, when the step has a list. */
  expectations?: ExpectationReport[];
  comparisons?: Comparison[];
  /** A group's steps, or a bridge's external steps. */
  steps?: StepReport[];
  /** How often a loop began its steps. `steps` has those of each round, one after the other. */
  rounds?: number;
  /** What a `read` step kept, unless it is secret. */
  kept?: { variable: string; text: string };
  escapedPackageName?: string;
  /** Something was sent to the device. */
  acted?: true;
  notes?: string[];
  logcatPath?: string;
  /** A `SavedLayout` of the screen that the step acted on. */
  layoutPath?: string;
  screenshotPath?: string;
  /** A `SavedLayout` of the screen that it led to. */
  afterLayoutPath?: string;
  /** Small JPEGs of those two screens. Neighbouring steps share one where they can. `null`: a secret could not be painted out. */
  pictures?: { before?: string | null; after?: string | null };
}

export interface Report {
  schemaVersion: 3;
  runId: string;
  status: "passed" | "failed" | "error" | "manualRequired";
  startedAt: string;
  finishedAt: string;
  durationMs: number;
  project: { root: string; packageName: string; launchActivity?: string };
  journey: {
    name: string;
    sha256: string;
    path?: string;
    provenance: "published" | "edited" | "unpublished";
  };
  /** The build that was tested. */
  app?: {
    versionName?: string;
    versionCode?: number;
    lastUpdateTime?: string;
    apkSha256?: string;
  };
  environment: {
    deviceSerial: string;
    deviceModel?: string;
    androidVersion?: string;
    tools: Record<string, string>;
    uiBackend?: BackendDescriptor;
    uiBackendReason?: string;
    /** The device's settings that were changed for the run, and are put back after it. */
    changedSettings?: { name: string; from: string | null; to: string; reason: string }[];
  };
  layers: Record<"run" | "structural" | "activityCheckpoint" | "explicitExpect" | "collection", Result>;
  /** The steps of the Journey's `setup` and `teardown` that were attempted. */
  setup?: StepReport[];
  teardown?: StepReport[];
  /** The steps that were attempted. */
  steps: StepReport[];
  /** The steps after the one that ended the run. `number` counts from 1, as "3" or "3.2". */
  notReached?: { number: string; description: string }[];
  /** The words of the command that runs it again, from the project's folder. */
  command?: string[];
  /** With `--video`: its parts, each with its time from the start of the run. */
  video?: { path: string; startedAtMs: number; finishedAtMs: number }[];
  /** Paths but `directory` are relative to it. `layout` is the `SavedLayout` of the final screen. */
  artifacts: {
    directory: string;
    report: string;
    summary: string;
    html?: string;
    screenshot?: string;
    logcat?: string;
    layout?: string;
    stepLogs: string[];
  };
  primaryFailure?: ReportFailure;
  secondaryErrors: ReportFailure[];
  notes: string[];
  fallbackUsed: boolean;
}

/** A finished run that is not on disk yet. Secrets are already masked in all of it. */
export interface RunRecord {
  report: Omit<Report, "artifacts"> & {
    artifacts: Omit<Report["artifacts"], "directory" | "report" | "summary" | "html">;
  };
  /** Evidence, by its path inside the run's folder. */
  files: Map<string, FileContent>;
}

export const NO_VIDEO_NOTE =
  "There is no video: the run met a secret or a password field, and a video cannot be masked.";
