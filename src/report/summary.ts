import { join } from "node:path";
import type { FailureData } from "../platform/failure.ts";
import { count, firstOf, printable, quote, shorten } from "../platform/text.ts";
import { seconds } from "../platform/time.ts";
import type { Candidate } from "../screen/suggest.ts";
import type { Report, ReportFailure } from "./report.ts";
import { expectationReports, failedStep, numberedSteps } from "./steps.ts";

const MAX_SEEN = 4;
const MAX_CANDIDATES = 8;
const MAX_TRACE_LINES = 12;
const MAX_WARNINGS = 5;

const VERDICTS: Record<Report["status"], string> = {
  passed: "PASSED",
  failed: "FAILED",
  error: "ERROR",
  manualRequired: "MANUAL STEP REQUIRED",
};

/** Keeps foreign text from steering a terminal, or from posing as a line of our own. */
export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

/** summary.txt, and what a person reads after `verify`. */
export function summarize(report: Report): string {
  const { primaryFailure, artifacts } = report;
  const lines = [headline(report), buildLine(report)];
  if (primaryFailure) lines.push("", explainRun(report));
  const warnings = warningsOf(report);
  if (warnings.length) lines.push("", ...firstOf(warnings, MAX_WARNINGS).map((warning) => `Note: ${warning}`));
  lines.push("", `Report: ${oneLine(join(artifacts.directory, artifacts.html ?? artifacts.report))}`);
  const evidence = [artifacts.screenshot, artifacts.layout, artifacts.logcat, artifacts.html && artifacts.report];
  if (primaryFailure && evidence.some(Boolean)) lines.push(`Beside it: ${evidence.filter(Boolean).join(", ")}`);
  return `${lines.join("\n")}\n`;
}

export function headline(report: Report): string {
  const steps = report.status === "passed" ? `${count(report.steps.length, "step")}, ` : "";
  return `${VERDICTS[report.status]}: ${oneLine(report.journey.name)} (${steps}${seconds(report.durationMs)})`;
}

/** The step that failed and why; empty for a pass. */
export function explainRun(report: Report): string {
  if (!report.primaryFailure) return "";
  const failed = failedStep(report);
  const step = failed ? `Step ${failed.number}: ${oneLine(failed.step.description)}\n` : "";
  return step + describeFailure(report.primaryFailure);
}

/** What a reader should know beyond the verdict, the gravest first. */
export function warningsOf(report: Report): string[] {
  const warnings = report.secondaryErrors.map(({ code, message }) => `${code}: ${message}`);
  if (report.journey.provenance === "edited") warnings.push("The Journey was edited after it was published.");
  for (const { number, step } of numberedSteps(report.steps)) {
    for (const { heldBefore, status, description } of expectationReports(step)) {
      if (heldBefore && status === "passed")
        warnings.push(`Step ${number} proves nothing by ${description}: it held before the action.`);
    }
    if ((step.action === "group" || step.rounds === 0) && step.status === "skipped") {
      warnings.push(`Step ${number} was skipped: ${step.description}`);
    }
    if (step.locator?.fallbackUsed) warnings.push(`Step ${number} found its target only by the fallback label.`);
  }
  for (const { status, description, notes = [] } of report.teardown ?? []) {
    if (status === "skipped") warnings.push([`In teardown, ${description} was skipped.`, ...notes].join(" "));
  }
  return [...warnings, ...report.notes].map(oneLine);
}

/** The cause, what the wait saw, the nearest elements, the stack trace and the next move. */
export function describeFailure(failure: FailureData | ReportFailure): string {
  const { seen = [], candidates = [], stackTrace = [] } = (failure.details ?? {}) as ReportFailure["details"] & object;
  const earlier = seen.length > MAX_SEEN ? [`(${seen.length - MAX_SEEN} earlier)`] : [];
  // The message already ends with the last thing seen, so a list of only that is left out.
  const repeated = seen.length === 1 && failure.message.includes(String(seen[0]).replace(/^\d+ × /, ""));
  return [
    `${failure.code}: ${printable(failure.message).replaceAll("\n", "\n  ")}`,
    ...section("Seen", repeated ? [] : [...earlier, ...seen.slice(-MAX_SEEN)]),
    ...section(
      failure.code === "LOCATOR_AMBIGUOUS" ? "Matches" : "Nearest elements",
      firstOf(candidates.map(describeCandidate), MAX_CANDIDATES),
    ),
    ...section("Stack trace", traceLines(stackTrace)),
    `Hint: ${oneLine(failure.hint)}`,
  ].join("\n");
}

function buildLine({ project, app, environment, journey }: Report): string {
  const version = [app?.versionName, app?.versionCode !== undefined && `(${app.versionCode})`].filter(Boolean);
  const updated = app?.lastUpdateTime ? `, updated ${app.lastUpdateTime},` : "";
  const backend = environment.uiBackend ? ` (${environment.uiBackend.id})` : "";
  const build = [project.packageName, ...version].join(" ");
  return oneLine(`${build}${updated} on ${environment.deviceSerial}${backend}; Journey ${journey.provenance}`);
}

function describeCandidate({ locator, bounds, className, ...candidate }: Candidate): string {
  const json = JSON.stringify(locator);
  const unsaid = (["resourceId", "text", "contentDescription"] as const).flatMap((key) => {
    const value = candidate[key];
    if (value === undefined || key in locator) return [];
    return key === "resourceId" ? `#${value.slice(value.indexOf("/") + 1)}` : quote(shorten(value, 60));
  });
  const place = `[${bounds.left},${bounds.top}][${bounds.right},${bounds.bottom}]`;
  // The escapes are JSON's own, so the locator still pastes.
  const locatorText = json.replace(/"(?:[^"\\]|\\.)*"/g, (text) => quote(JSON.parse(text)));
  return `${locatorText}  ${[className?.split(".").at(-1), ...unsaid, place].filter(Boolean).join(" ")}`;
}

/** The top of the trace, and the root cause where the cut would lose it. */
function traceLines(trace: readonly string[]): readonly string[] {
  const lines = trace.map((line) => shorten(line.replace(/^\t/, "  "), 240));
  const cause = lines.findLastIndex((line) => line.startsWith("Caused by:"));
  const half = MAX_TRACE_LINES / 2;
  if (cause <= half) return firstOf(lines, MAX_TRACE_LINES);
  return [...firstOf(lines.slice(0, cause), half), ...firstOf(lines.slice(cause), half)];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length ? [`${title}:`, ...lines.map((line) => `  ${oneLine(line)}`)] : [];
}
