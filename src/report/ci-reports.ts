import { appendFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Progress } from "../platform/ask.ts";
import { portablePath } from "../platform/files.ts";
import type { Env } from "../platform/runtime.ts";
import { checkUserFile, followLinks, writeUserFile } from "../platform/user-file.ts";
import { jobSummary } from "./job-summary.ts";
import { junitXml } from "./junit.ts";
import { JUNIT_RULE } from "./junit-file.ts";
import type { Report } from "./report.ts";
import { prepareReportsDir } from "./run-folder.ts";
import { judgeJourney, judgeSuite, type RunSummary, runSummaryOf, type SuiteReport } from "./suite-report.ts";

/** What CI systems read: the file named by `--junit`, and GitHub's job summary. */
export interface CiReports {
  junitPath: string | undefined;
  writeSuite(suite: SuiteReport, directory: string): void;
  writeRun(report: Report): void;
}

/** Call it before running anything: it fails if the JUnit file could not be written. */
export function prepareCiReports(
  root: string,
  junit: string | undefined,
  { env, progress }: { env: Env; progress: Progress },
): CiReports {
  const junitPath = junit && resolve(root, junit);
  if (junitPath) {
    checkUserFile(junitPath, JUNIT_RULE);
    prepareReportsDir(dirname(followLinks(junitPath)), "--junit");
  }
  const write = (suite: SuiteReport, folderOf: (run: RunSummary) => string): void => {
    if (junitPath) writeUserFile(junitPath, junitXml(suite, folderOf), JUNIT_RULE);
    if (!env.GITHUB_STEP_SUMMARY) return;
    try {
      appendFileSync(env.GITHUB_STEP_SUMMARY, jobSummary(suite));
    } catch (error) {
      // Nobody asked for it by name, and inside a container the runner's file is often out of reach.
      progress(`The job summary was not written: ${(error as Error).message}`, "warn");
    }
  };
  return {
    junitPath,
    writeSuite: (suite, directory) => write(suite, (run) => join(directory, run.directory)),
    writeRun: (report) => write(suiteOfOne(report), () => report.artifacts.directory),
  };
}

function suiteOfOne(report: Report): SuiteReport {
  const { runId, startedAt, finishedAt, durationMs, project, journey, environment } = report;
  const runs = [runSummaryOf(report, { repetition: 1, attempt: 1 })];
  const path = journey.path ? portablePath(project.root, resolve(project.root, journey.path)) : journey.name;
  const results = [{ ...journey, path, tags: [], ...judgeJourney(runs), runs }];
  return {
    schemaVersion: 1,
    suiteId: runId,
    ...judgeSuite(results),
    startedAt,
    finishedAt,
    durationMs,
    packageName: project.packageName,
    selectionSha256: journey.sha256,
    devices: [{ serial: environment.deviceSerial }],
    results,
  };
}
