import * as v from "valibot";
import { type ExitCode, exitCodeOf, type FailureCode } from "../platform/failure.ts";
import { FAILURES } from "../platform/failure-codes.ts";
import { PositiveSchema, Sha256Schema } from "../platform/fields.ts";
import { byText, firstOf, shorten } from "../platform/text.ts";
import { strict } from "../platform/validate.ts";
import type { Report } from "./report.ts";
import { failedStep } from "./steps.ts";
import { explainRun, warningsOf } from "./summary.ts";

export const SUITE_FILE = "suite.json";
export const RUNS_FOLDER = "runs";

/** The gravest first, which is how every report lists them. */
export const JOURNEY_STATUSES = ["failed", "error", "flaky", "notRun", "passed"] as const;

const MAX_MESSAGE = 1_000;
const MAX_EXPLANATION = 6_000;
const MAX_WARNINGS = 5;

const ExitCodeSchema = v.picklist([0, 1, 2, 3, 4]);
const TimeSchema = v.pipe(v.string(), v.isoTimestamp("must be an ISO time"));

const failureEntries = {
  code: v.picklist(Object.keys(FAILURES) as FailureCode[]),
  message: v.string(),
  hint: v.string(),
};

const RunSummarySchema = strict({
  status: v.picklist(["passed", "failed", "error", "manualRequired"]),
  /** Both from 1. An attempt past the first is a retry. */
  repetition: PositiveSchema,
  attempt: PositiveSchema,
  deviceSerial: v.string(),
  startedAt: TimeSchema,
  durationMs: v.number(),
  /** The run's folder, inside the suite's. */
  directory: v.pipe(v.string(), v.regex(/^runs\/\w[\w.-]*$/, "must be a folder directly under runs/")),
  failure: v.optional(strict({ ...failureEntries, step: v.optional(v.string()), explanation: v.string() })),
  warnings: v.array(v.string()),
});

const JourneyResultSchema = strict({
  name: v.string(),
  path: v.string(),
  sha256: Sha256Schema,
  provenance: v.picklist(["published", "edited", "unpublished"]),
  tags: v.array(v.string()),
  status: v.picklist(JOURNEY_STATUSES),
  exitCode: ExitCodeSchema,
  runs: v.array(RunSummarySchema),
  /** Why it, or some of its repetitions, never ran. Absent when that was `--bail`. */
  stoppedBy: v.optional(strict(failureEntries)),
});

export const SuiteReportSchema = strict({
  schemaVersion: v.literal(1),
  suiteId: v.string(),
  status: v.picklist(["passed", "flaky", "failed", "error"]),
  exitCode: ExitCodeSchema,
  startedAt: TimeSchema,
  finishedAt: TimeSchema,
  durationMs: v.number(),
  packageName: v.string(),
  /** Of everything selected, before it was split: shards belong together only if theirs are equal. */
  selectionSha256: Sha256Schema,
  shard: v.optional(strict({ index: PositiveSchema, count: PositiveSchema })),
  counts: strict({ total: v.number(), ...v.entriesFromList(JOURNEY_STATUSES, v.number()) }),
  devices: v.array(strict({ serial: v.string(), dropped: v.optional(strict(failureEntries)) })),
  /** Sorted by path. */
  results: v.array(JourneyResultSchema),
});

export type RunSummary = v.InferOutput<typeof RunSummarySchema>;
export type JourneyResult = v.InferOutput<typeof JourneyResultSchema>;
export type SuiteReport = v.InferOutput<typeof SuiteReportSchema>;
export type Cause = NonNullable<JourneyResult["stoppedBy"]>;

/** All that a suite keeps of a run in memory. */
export function runSummaryOf(report: Report, turn: Pick<RunSummary, "repetition" | "attempt">): RunSummary {
  const failure = report.primaryFailure;
  // A copy, since a piece of a string can keep the whole log that it was cut from alive.
  return JSON.parse(
    JSON.stringify({
      status: report.status,
      ...turn,
      deviceSerial: report.environment.deviceSerial,
      startedAt: report.startedAt,
      durationMs: Math.round(report.durationMs),
      directory: `${RUNS_FOLDER}/${report.runId}`,
      failure: failure && {
        ...causeOf(failure),
        step: failedStep(report)?.number,
        explanation: shorten(explainRun(report), MAX_EXPLANATION),
      },
      warnings: firstOf(warningsOf(report), MAX_WARNINGS),
    } satisfies RunSummary),
  );
}

export function causeOf({ code, message, hint }: Cause): Cause {
  return { code, message: shorten(message, MAX_MESSAGE), hint };
}

/** A Journey's verdict from its runs. The last attempt of each repetition decides the exit code. */
export function judgeJourney(
  runs: readonly RunSummary[],
  stoppedBy?: Cause,
): Pick<JourneyResult, "status" | "exitCode"> {
  const deciding = [...new Map(runs.map((run) => [run.repetition, run])).values()];
  const causes = [...deciding.map((run) => run.failure), stoppedBy];
  const exitCode = gravest(causes.map((cause) => (cause ? exitCodeOf(cause.code) : 0)));
  const failures = runs.filter((run) => run.failure).length;
  if (runs.length === 0) return { status: "notRun", exitCode };
  if (exitCode > 1) return { status: "error", exitCode };
  if (failures === 0) return { status: "passed", exitCode };
  return { status: failures < runs.length ? "flaky" : "failed", exitCode };
}

export function judgeSuite(results: readonly JourneyResult[]): Pick<SuiteReport, "status" | "exitCode" | "counts"> {
  const counts = { total: results.length, passed: 0, flaky: 0, failed: 0, error: 0, notRun: 0 };
  for (const { status } of results) counts[status]++;
  const exitCode = gravest(results.map((result) => result.exitCode));
  if (exitCode === 0) return { status: counts.flaky ? "flaky" : "passed", exitCode, counts };
  return { status: exitCode === 1 ? "failed" : "error", exitCode, counts };
}

/** A fault of the app outranks one of the environment: running again would not cure it. */
function gravest(codes: readonly ExitCode[]): ExitCode {
  return ([4, 2, 1, 3] as const).find((code) => codes.includes(code)) ?? 0;
}

export function gravestFirst(results: readonly JourneyResult[]): JourneyResult[] {
  return results.toSorted((a, b) => JOURNEY_STATUSES.indexOf(a.status) - JOURNEY_STATUSES.indexOf(b.status));
}

/** The run to show for a Journey: the last that failed for the reason its exit code gives, or for any, or the last. */
export function tellingRun({ runs, exitCode }: JourneyResult): RunSummary | undefined {
  return (
    runs.findLast(({ failure }) => failure && exitCodeOf(failure.code) === exitCode) ??
    runs.findLast(({ failure }) => failure) ??
    runs.at(-1)
  );
}

export const byPath = byText(({ path }: { path: string }) => path);
