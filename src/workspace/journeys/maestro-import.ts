import { statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { convertFlow, type FlowReader } from "../../journey/maestro/convert.ts";
import { type FlowFile, looksLikeFlow, parseFlowFile } from "../../journey/maestro/flow-file.ts";
import type { Problem } from "../../journey/maestro/problem.ts";
import { Failure } from "../../platform/failure.ts";
import { jsonText, listFiles, portablePath } from "../../platform/files.ts";
import { mayReplace, writeUserFile } from "../../platform/user-file.ts";
import { remembered } from "../../screen/memo.ts";
import { MAX_FILE_BYTES, parseJson, readText } from "../json-file.ts";
import { PATH_HINT } from "../missing.ts";
import { isSidecar } from "./file.ts";

const MAX_FLOW_BYTES = 1024 * 1024;

/** Paths are relative to the project. */
export interface ImportedFlow {
  source: string;
  status: "imported" | "refused";
  journeyPath?: string;
  /** The flow's app. A Journey takes its package from the config. */
  appId?: string;
  problems: Problem[];
}

export interface ImportResult {
  flows: ImportedFlow[];
  /** The YAML files of the folder that are not flows. */
  skipped: string[];
}

/** Writes a Journey under `output` for the flow at `path`, or for each flow under it, in the same folders. */
export function importMaestro(root: string, flags: { path: string; output: string; force?: boolean }): ImportResult {
  const from = resolve(root, flags.path);
  const stat = statSync(from, { throwIfNoEntry: false });
  if (!stat) throw new Failure("CONFIG_INVALID", `${from} does not exist.`, { hint: PATH_HINT });
  const files = stat.isDirectory() ? yamlFilesUnder(from) : [from];
  const sources = new Set(stat.isDirectory() ? files.filter(mayBeFlow) : files);
  if (sources.size === 0) {
    throw new Failure("CONFIG_INVALID", `There is no Maestro flow under ${from}.`, {
      hint: "Name a flow, or a folder of .yaml files that start with appId.",
    });
  }
  const parsed = new Map<string, FlowFile>();
  const readFlow: FlowReader = (path) => remembered(parsed, path, () => parseFlowFile(path, flowText(path)));
  const written = new Set<string>();

  const flows = [...sources].map((source): ImportedFlow => {
    const { journey, appId, problems } = convertFlow(source, readFlow);
    const name = (stat.isDirectory() ? relative(from, source) : basename(source)).replace(/(\.ya?ml)?$/i, ".json");
    const target = resolve(root, flags.output, isSidecar(name) ? name.replace(/\.(\w+\.json)$/, "-$1") : name);
    const journeyPath = portablePath(root, target);
    const obstacle = journey && save(target, journeyPath, jsonText(journey), written, flags.force ?? false);
    if (obstacle) problems.push({ file: source, line: 1, kind: "unsupported", message: obstacle });
    const isImported = journey !== undefined && !obstacle;
    return {
      source: portablePath(root, source),
      status: isImported ? "imported" : "refused",
      ...(isImported && { journeyPath }),
      ...(appId && { appId }),
      problems: problems.map((problem) => ({ ...problem, file: portablePath(root, problem.file) })),
    };
  });
  return { flows, skipped: files.filter((file) => !sources.has(file)).map((file) => portablePath(root, file)) };
}

/** Writes the Journey, or says why not. */
function save(target: string, shown: string, text: string, written: Set<string>, force: boolean): string | undefined {
  if (written.has(target)) return `another flow has already become ${shown}`;
  if (new TextEncoder().encode(text).length > MAX_FILE_BYTES) return `its Journey is over ${MAX_FILE_BYTES} bytes`;
  try {
    parseJson(text, shown);
  } catch {
    return "its conditions and loops nest deeper than a Journey may";
  }
  if (!mayReplace(target, { force }, text)) return `${shown} exists with other content; --force replaces it`;
  writeUserFile(target, text, { force });
  written.add(target);
  return undefined;
}

function flowText(path: string): string {
  return readText(path, { maxBytes: MAX_FLOW_BYTES });
}

/** A file that cannot be read might be a flow, so it is refused by name and not skipped. */
function mayBeFlow(path: string): boolean {
  try {
    return looksLikeFlow(flowText(path));
  } catch {
    return true;
  }
}

function yamlFilesUnder(folder: string): string[] {
  const paths = listFiles(folder, (entry) =>
    entry.isDirectory() ? !["node_modules", ".git"].includes(entry.name) : /\.ya?ml$/i.test(entry.name),
  );
  return paths.map((path) => join(folder, path));
}
