import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as v from "valibot";
import { Failure } from "../platform/failure.ts";
import { isInside } from "../platform/files.ts";
import { listed, quote } from "../platform/text.ts";
import { writeUserFile } from "../platform/user-file.ts";
import { validate } from "../platform/validate.ts";
import { HTML_FILE } from "../report/html.ts";
import { REPORT_FILE } from "../report/run-folder.ts";
import { RUNS_FOLDER, SUITE_FILE } from "../report/suite-report.ts";
import { readBytes, readJson } from "../workspace/json-file.ts";
import { isBaselinePath, MAX_BASELINE_BYTES } from "./files.ts";
import { decodePng } from "./pixels.ts";

const MAX_REPORT_BYTES = 256 * 1024 * 1024;

const ComparisonSchema = v.object({
  name: v.string(),
  baseline: v.pipe(v.string(), v.check(isBaselinePath, "must be a baseline's path")),
  actualPath: v.optional(v.string()),
});

type Comparison = v.InferOutput<typeof ComparisonSchema>;

interface Steps {
  steps?: (Steps & { comparisons?: Comparison[] })[];
}

/** A report may come from another machine, so the little that is used of it is checked. */
const StepsSchema: v.GenericSchema<Steps> = v.object({
  steps: v.optional(
    v.array(v.intersect([v.object({ comparisons: v.optional(v.array(ComparisonSchema)) }), v.lazy(() => StepsSchema)])),
  ),
});

export interface Approved {
  name: string;
  /** From the project. */
  baseline: string;
  /** The picture in the run's folder that it now is. */
  from: string;
  replaced: boolean;
}

/** Makes the pictures that failed their comparison in a run, or in a suite's runs, the baselines. */
export function approveBaselines(root: string, folder: string, names: readonly string[] = []): Approved[] {
  const failed = runFoldersAt(resolve(root, folder)).flatMap(failedIn);
  const unknown = names.find((name) => !failed.some((picture) => picture.name === name));
  if (failed.length === 0 || unknown !== undefined) {
    const which = unknown === undefined ? "" : ` named ${quote(unknown)}`;
    throw new Failure("CONFIG_INVALID", `No screenshot${which} failed its comparison in ${folder}.`, {
      hint:
        failed.length > 0 ? `Those that did: ${listed(failed.map(({ name }) => name))}.` : "Name the run that failed.",
    });
  }
  const chosen = failed.filter(({ name }) => names.length === 0 || names.includes(name));
  // Retries and repetitions leave several pictures for one baseline, and the report shows the last.
  const pictures = [...new Map(chosen.map((picture) => [picture.baseline, picture])).values()];
  // All are checked before the first is written.
  for (const { from } of pictures) decodePng(readPicture(from), from);
  return pictures.map((picture) => {
    const replaced = existsSync(join(root, picture.baseline));
    writeUserFile(join(root, picture.baseline), readPicture(picture.from), { force: true });
    return { ...picture, replaced };
  });
}

/** A run's answer prints the path of its page, so that stands for its folder. */
function runFoldersAt(path: string): string[] {
  const folder = basename(path) === HTML_FILE ? dirname(path) : path;
  if (existsSync(join(folder, REPORT_FILE))) return [folder];
  if (!existsSync(join(folder, SUITE_FILE))) {
    throw new Failure("CONFIG_INVALID", `${folder} is not the folder of a run or a suite.`, {
      hint: `Name the folder that holds the ${REPORT_FILE} or the ${SUITE_FILE}.`,
    });
  }
  const runs = join(folder, RUNS_FOLDER);
  // A run's name begins with its time.
  const names = existsSync(runs) ? readdirSync(runs).sort() : [];
  return names.map((name) => join(runs, name)).filter((run) => existsSync(join(run, REPORT_FILE)));
}

function failedIn(run: string): Omit<Approved, "replaced">[] {
  const path = join(run, REPORT_FILE);
  const report = validate(StepsSchema, readJson(path, { maxBytes: MAX_REPORT_BYTES }), path);
  return comparisonsIn(report).flatMap(({ name, baseline, actualPath }) => {
    if (!actualPath) return [];
    const from = join(run, actualPath);
    if (existsSync(from) && isInside(realpathSync(run), realpathSync(from))) return [{ name, baseline, from }];
    throw new Failure("CONFIG_INVALID", `${path} names the picture ${quote(actualPath)}, which is not in its folder.`);
  });
}

function comparisonsIn({ steps = [] }: Steps): Comparison[] {
  return steps.flatMap((step) => [...comparisonsIn(step), ...(step.comparisons ?? [])]);
}

function readPicture(path: string): Uint8Array {
  return readBytes(path, { maxBytes: MAX_BASELINE_BYTES });
}
