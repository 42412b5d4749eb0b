import { count } from "../platform/text.ts";
import type { CiReports } from "../report/ci-reports.ts";
import type { SavedSuite } from "../report/suite-folder.ts";
import { type Cause, type SuiteReport, tellingRun } from "../report/suite-report.ts";
import { summarizeSuite } from "../report/suite-summary.ts";
import { oneLine } from "../report/summary.ts";

export interface SuiteAnswer extends SavedSuite, Pick<SuiteReport, "status" | "exitCode"> {
  junitPath?: string;
  /** The first cause of the exit code. */
  failure?: Cause;
}

/** Which Journeys `--changed` chose, and why. */
export interface Affected {
  since: string;
  journeys: { path: string; reason: string }[];
  unaffected: number;
}

export interface Listed {
  status: "listed";
  exitCode: 0;
  paths: string[];
  affected?: Affected;
}

export function render(answer: (SuiteAnswer & { affected?: Affected }) | Listed): string {
  const { affected } = answer;
  // A shard lists only its own part.
  const ours = new Set(answer.status === "listed" ? answer.paths : answer.report.results.map(({ path }) => path));
  const chosen = affected && [
    ...affected.journeys.filter(({ path }) => ours.has(path)).map(({ path, reason }) => oneLine(`${path}: ${reason}`)),
    `The change can affect ${affected.journeys.length} of ${count(affected.journeys.length + affected.unaffected, "Journey")}.`,
  ];
  if (answer.status === "listed") return (chosen ?? answer.paths.map(oneLine)).join("\n");
  return [...(chosen ? [...chosen, ""] : []), summarizeSuite(answer.report, answer.directory)].join("\n");
}

export function answerOf(saved: SavedSuite, ci: CiReports): SuiteAnswer {
  const { status, exitCode, results } = saved.report;
  ci.writeSuite(saved.report, saved.directory);
  const deciding = exitCode === 0 ? undefined : results.find((result) => result.exitCode === exitCode);
  const failure = deciding && (tellingRun(deciding)?.failure ?? deciding.stoppedBy);
  return { status, exitCode, failure, junitPath: ci.junitPath, ...saved };
}
