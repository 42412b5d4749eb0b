import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { byText } from "../platform/text.ts";
import { REPORT_FILE } from "./run-folder.ts";
import { SUITE_FILE } from "./suite-report.ts";

/** The id of a run or a suite, which holds the time that it began. */
const FOLDER_NAME = /^(suite-)?(\d{4}-\d\d-\d\dT[\d.-]+Z)-[\da-f-]+$/;

export function isRunId(name: string): boolean {
  return FOLDER_NAME.test(name);
}

/**
 * The folders of the finished runs and suites in a reports folder, oldest first. One that has been renamed is the
 * user's to keep, and a suite with no suite.json may still be running, so neither is listed.
 */
export function finishedRuns(reportsDir: string): string[] {
  const entries = existsSync(reportsDir) ? readdirSync(reportsDir, { withFileTypes: true }) : [];
  return entries
    .flatMap((entry) => {
      const [, suite, time] = FOLDER_NAME.exec(entry.name) ?? [];
      const folder = join(reportsDir, entry.name);
      const isFinished = time && entry.isDirectory() && existsSync(join(folder, suite ? SUITE_FILE : REPORT_FILE));
      return isFinished ? [{ folder, time }] : [];
    })
    .sort(byText((each) => each.time))
    .map(({ folder }) => folder);
}
