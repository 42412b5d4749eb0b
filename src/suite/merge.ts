import { constants, copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Progress } from "../platform/ask.ts";
import { Failure } from "../platform/failure.ts";
import { isFolder, listFiles } from "../platform/files.ts";
import { canonicalHash } from "../platform/hash.ts";
import type { Env } from "../platform/runtime.ts";
import { count } from "../platform/text.ts";
import { validate } from "../platform/validate.ts";
import { prepareCiReports } from "../report/ci-reports.ts";
import { prepareReportsDir } from "../report/run-folder.ts";
import { newSuiteId, saveSuite } from "../report/suite-folder.ts";
import {
  byPath,
  judgeSuite,
  RUNS_FOLDER,
  SUITE_FILE,
  type SuiteReport,
  SuiteReportSchema,
} from "../report/suite-report.ts";
import { prepareReports, reportsDirOf } from "../workspace/config.ts";
import { readJson } from "../workspace/json-file.ts";
import { resolveProject, WORKSPACE } from "../workspace/layout.ts";
import { answerOf, type SuiteAnswer } from "./answer.ts";

const MAX_SUITE_BYTES = 256 * 1024 * 1024;

interface Part {
  directory: string;
  suite: SuiteReport;
}

/** Joins suites' folders into a new one that stands without them. */
export function mergeSuites(
  flags: { directories: string[]; project?: string; reports?: string; junit?: string },
  context: { cwd: string; env: Env; progress: Progress },
): SuiteAnswer {
  const root = resolveProject(context.cwd, flags.project);
  const parts = flags.directories.flatMap((directory) => suiteFoldersAt(resolve(root, directory))).map(readPart);
  checkEachOnce(parts);
  if (parts.some(({ suite }) => suite.shard)) checkShards(parts);
  const reportsDir = reportsDirOf(root, flags.reports ?? WORKSPACE.runs);
  const ci = prepareCiReports(root, flags.junit, context);
  prepareReportsDir(reportsDir);
  prepareReports({ root, reportsDir });

  const merged = joinReports(parts.map(({ suite }) => suite));
  const directory = join(reportsDir, merged.suiteId);
  for (const part of parts) copyRuns(part, directory, context.progress);
  return answerOf(saveSuite(directory, merged), ci);
}

/** A reports folder stands for the suites in it, the unfinished ones too: leaving one out could hide a failure. */
function suiteFoldersAt(directory: string): string[] {
  if (!isFolder(directory) || existsSync(join(directory, SUITE_FILE))) return [directory];
  const suites = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => !entry.isFile())
    .map(({ name }) => join(directory, name))
    .filter((folder) => basename(folder).startsWith("suite-") || existsSync(join(folder, SUITE_FILE)));
  return suites.length > 0 ? suites.sort() : [directory];
}

function readPart(directory: string): Part {
  const path = join(directory, SUITE_FILE);
  if (existsSync(path)) {
    return { directory, suite: validate(SuiteReportSchema, readJson(path, { maxBytes: MAX_SUITE_BYTES }), path) };
  }
  throw new Failure("CONFIG_INVALID", `${directory} is not the folder of a finished suite: it has no ${SUITE_FILE}.`, {
    hint: "Name the --reports folder of the shards. If they wrote nothing there, or were cut short, read their jobs' logs.",
  });
}

function checkEachOnce(parts: readonly Part[]): void {
  const same = Map.groupBy(parts, ({ suite }) => (suite.shard ? `Shard ${shardName(suite)}` : suite.suiteId));
  for (const [name, copies] of same) {
    if (copies.length === 1) continue;
    const places = copies.map(({ directory }) => directory).join(" and ");
    throw new Failure("CONFIG_INVALID", `${name} is given more than once: ${places}.`, {
      hint: "Name each once. Merge the shards of each API level or build by themselves.",
    });
  }
}

function checkShards(parts: readonly Part[]): void {
  const [first, ...others] = parts as [Part, ...Part[]];
  const shards = first.suite.shard?.count;
  for (const { directory, suite } of others) {
    const difference =
      suite.shard?.count === shards
        ? suite.selectionSha256 !== first.suite.selectionSha256 && "they selected different Journeys"
        : `one is shard ${shardName(first.suite)} and the other ${shardName(suite)}`;
    if (!difference) continue;
    throw new Failure("CONFIG_INVALID", `${first.directory} and ${directory} are not of one split: ${difference}.`, {
      hint: "Run every shard on the same commit, with the same paths, tags, --changed, --repeat and number of shards.",
    });
  }
  const missing = Array.from({ length: Math.min(shards ?? 0, 1_000) }, (_, position) => position + 1).filter(
    (index) => !parts.some(({ suite }) => suite.shard?.index === index),
  );
  if (missing.length === 0) return;
  const names = missing.map((index) => `${index}/${shards}`).join(", ");
  throw new Failure("CONFIG_INVALID", `The merge lacks ${count(missing.length, "shard")}: ${names}.`, {
    hint: "Check that each shard's job ran to its end and uploaded its folder, also when a Journey failed.",
    details: { missingShards: missing },
  });
}

function shardName({ shard }: SuiteReport): string {
  return `${shard?.index ?? 1}/${shard?.count ?? 1}`;
}

function joinReports(suites: readonly SuiteReport[]): SuiteReport {
  // Every machine of a matrix calls its emulator emulator-5554.
  const parts = suites.map((suite, position) => {
    const label = suite.shard ? `shard ${suite.shard.index}` : `suite ${position + 1}`;
    const named = (serial: string): string => (suites.length > 1 ? `${serial} (${label})` : serial);
    return {
      devices: suite.devices.map((device) => ({ ...device, serial: named(device.serial) })),
      results: suite.results.map((result) => ({
        ...result,
        runs: result.runs.map((run) => ({ ...run, deviceSerial: named(run.deviceSerial) })),
      })),
    };
  });
  const results = parts.flatMap((part) => part.results).sort(byPath);
  const start = Math.min(...suites.map(({ startedAt }) => Date.parse(startedAt)));
  const end = Math.max(...suites.map(({ finishedAt }) => Date.parse(finishedAt)));
  const selections = [...new Set(suites.map(({ selectionSha256 }) => selectionSha256))];
  return {
    schemaVersion: 1,
    suiteId: newSuiteId(),
    ...judgeSuite(results),
    startedAt: new Date(start).toISOString(),
    finishedAt: new Date(end).toISOString(),
    durationMs: end - start,
    packageName: [...new Set(suites.map(({ packageName }) => packageName))].join(", "),
    selectionSha256: selections.length === 1 ? (selections[0] as string) : canonicalHash(selections),
    devices: parts.flatMap((part) => part.devices),
    results,
  };
}

/** Links are not copied. One in a folder from another machine could bring this machine's files into the report. */
function copyRuns({ directory, suite }: Part, target: string, progress: Progress): void {
  const isReal = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  const runs = suite.results.flatMap((result) => result.runs.map((run) => run.directory));
  const present = runs.filter((run) => isReal(join(directory, RUNS_FOLDER)) && isReal(join(directory, run)));
  for (const run of present) copyFiles(join(directory, run), join(target, run));
  if (present.length < runs.length) {
    progress(`${directory} lacks the evidence of ${count(runs.length - present.length, "run")}`, "warn");
  }
}

/** `cpSync` is slower, since it asks the system about each file several times. */
function copyFiles(from: string, to: string): void {
  const paths = listFiles(from, (entry) => entry.isFile() || entry.isDirectory());
  for (const folder of new Set(paths.map(dirname))) mkdirSync(join(to, folder), { recursive: true });
  for (const path of paths) copyFileSync(join(from, path), join(to, path), constants.COPYFILE_FICLONE);
}
