import { join } from "node:path";
import { count, firstOf } from "../platform/text.ts";
import { seconds } from "../platform/time.ts";
import { HTML_FILE } from "./html.ts";
import { gravestFirst, JOURNEY_STATUSES, type JourneyResult, type SuiteReport, tellingRun } from "./suite-report.ts";
import { describeFailure, oneLine } from "./summary.ts";

const MAX_EXPLAINED = 5;
const MAX_LISTED = 20;
const MAX_WARNINGS = 5;

function statusWords(status: JourneyResult["status"]): string {
  return status === "notRun" ? "not run" : status;
}

export function suiteHeadline({ status, counts, durationMs, devices, shard }: SuiteReport): string {
  const parts = JOURNEY_STATUSES.filter((kind) => counts[kind]).map((kind) => `${counts[kind]} ${statusWords(kind)}`);
  const where = [shard && `shard ${shard.index}/${shard.count}`, count(devices.length, "device"), seconds(durationMs)];
  return `${status.toUpperCase()}: ${parts.join(", ") || "no Journeys"} (${where.filter(Boolean).join(", ")})`;
}

/** "failed 2 of 5 runs", where a Journey ran more than once. */
export function tally({ runs }: JourneyResult): string {
  return runs.length > 1 ? `failed ${runs.filter((run) => run.failure).length} of ${runs.length} runs` : "";
}

/** Why a Journey did not pass cleanly; empty if it did. */
export function explainJourney(result: JourneyResult): string {
  const failure = tellingRun(result)?.failure;
  if (failure) return failure.explanation;
  if (result.stoppedBy) return describeFailure(result.stoppedBy);
  return result.status === "notRun" ? "Not run: --bail stopped the suite." : "";
}

/** The Journeys that ran and did not pass cleanly, the gravest first. */
export function troubledJourneys(suite: SuiteReport): JourneyResult[] {
  return gravestFirst(suite.results).filter(({ status }) => status !== "passed" && status !== "notRun");
}

export function suiteWarnings({ devices, results }: SuiteReport): string[] {
  const unrun = Map.groupBy(
    results.filter(({ status }) => status === "notRun"),
    ({ stoppedBy }) => (stoppedBy ? `${stoppedBy.code}: ${stoppedBy.message} ${stoppedBy.hint}` : "--bail was given."),
  );
  // With one device, the reason why the rest did not run is its dropping out.
  const dropouts = devices.length === 1 && [...unrun.values()].flat().some(({ stoppedBy }) => stoppedBy) ? [] : devices;
  return [
    ...[...unrun].map(([reason, { length }]) => `${count(length, "Journey")} did not run. ${reason}`),
    ...dropouts.flatMap(({ serial, dropped }) => (dropped ? `${serial} dropped out: ${dropped.message}` : [])),
    ...results.flatMap((result) => tellingRun(result)?.warnings.map((warning) => `${result.name}: ${warning}`) ?? []),
  ].map(oneLine);
}

/** A suite's summary.txt, and what a person reads after `suite` and `report merge`. */
export function summarizeSuite(suite: SuiteReport, directory: string): string {
  const troubled = troubledJourneys(suite);
  const title = (result: JourneyResult): string =>
    oneLine(
      `${result.status.toUpperCase()}: ${result.name} (${[result.path, tally(result)].filter(Boolean).join(", ")})`,
    );
  const explained = troubled
    .slice(0, MAX_EXPLAINED)
    .map((result) => [title(result), ...explainJourney(result).split("\n").map(oneLine)].join("\n  "));
  const listed = troubled
    .slice(MAX_EXPLAINED)
    .map((result) => `${title(result)} ${(tellingRun(result)?.failure ?? result.stoppedBy)?.code}`);
  const blocks = [
    ...explained,
    firstOf(listed, MAX_LISTED).join("\n"),
    firstOf(suiteWarnings(suite), MAX_WARNINGS)
      .map((warning) => `Note: ${warning}`)
      .join("\n"),
    `${suiteHeadline(suite)}\nReport: ${oneLine(join(directory, HTML_FILE))}`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
