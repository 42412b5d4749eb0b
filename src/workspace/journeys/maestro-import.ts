import { existsSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Workspace } from "../../journey/maestro/conversion.ts";
import { convertFlow } from "../../journey/maestro/convert.ts";
import { type FlowFile, parseFlowFile } from "../../journey/maestro/flow-file.ts";
import type { Problem } from "../../journey/maestro/problem.ts";
import { loadSandbox } from "../../journey/maestro/script/sandbox.ts";
import { templateOf } from "../../journey/template.ts";
import { Failure } from "../../platform/failure.ts";
import { type FileContent, isInside, jsonText, portablePath } from "../../platform/files.ts";
import { mayReplace, writeUserFile } from "../../platform/user-file.ts";
import { remembered } from "../../screen/memo.ts";
import { type GitHost, ignoredUnder } from "../git.ts";
import { MAX_FILE_BYTES, parseJson, readBytes } from "../json-file.ts";
import { WORKSPACE } from "../layout.ts";
import { MAX_PROJECT_FILE_BYTES, projectFile } from "../project-file.ts";
import { isSidecar } from "./file.ts";
import { findTests, flowText } from "./maestro-tests.ts";

/** Where the scripts and media that the Journeys need are copied to, under the output folder. */
const FILES_FOLDER = "maestro-files";

export interface ImportFlags {
  path: string;
  output?: string;
  force?: boolean;
  env?: string[];
  screen?: string;
}

/** Paths are relative to the project. */
export interface ImportedFlow {
  source: string;
  status: "imported" | "refused";
  journeyPath?: string;
  /** The flow's app. A Journey takes its package from the config. */
  appId?: string;
  /** The variables that a run must be given. */
  needs?: string[];
  /** Those that a script or a condition reads, and that are undefined there unless a run is given them. */
  reads?: string[];
  problems: Problem[];
}

export interface ImportResult {
  flows: ImportedFlow[];
  /** The YAML files of the folder that are not tests. */
  skipped: string[];
}

/** Writes a Journey under `output` for the flow at `path`, or for each test of the workspace there, in the same folders. */
export async function importMaestro(root: string, flags: ImportFlags, host: GitHost): Promise<ImportResult> {
  const [from, output] = [resolve(root, flags.path), resolve(root, flags.output ?? WORKSPACE.journeys)];
  const parsed = new Map<string, FlowFile>();
  const readFlow = (path: string): FlowFile => remembered(parsed, path, () => parseFlowFile(path, flowText(path)));
  const { folder, tests, others } = findTests(from, readFlow);
  // A stranger's flow must not have the host's other files copied into the project, or sent to a device.
  const ownFile = (path: string): string =>
    projectFile(isInside(root, path) ? root : folder, existsSync(path) ? path : portablePath(root, path), "the file");
  const isPrivate = await ignoredUnder(isInside(root, folder) ? [root] : [root, folder], host);
  const copies = new Map<string, string>();
  const [width = 0, height = 0] = (flags.screen ?? "1080x2400").split("x").map(Number);
  const workspace: Workspace = {
    readFlow,
    readScript: (path) => flowText(ownFile(path)),
    isPrivate,
    copyOf(path) {
      if (isPrivate(path)) return portablePath(root, path);
      const copy = portablePath(
        root,
        join(output, FILES_FOLDER, relative(isInside(folder, path) ? folder : root, path)),
      );
      copies.set(copy, ownFile(path));
      return copy;
    },
    openSandbox: await loadSandbox(),
    screen: { width, height },
    env: new Map((flags.env ?? []).map(assignmentOf)),
  };

  const converted = tests.map(({ path, order }) => ({ path, ...convertFlow(path, workspace, order) }));
  const called = new Set(converted.flatMap(({ subflows }) => [...subflows]));
  const neededByTests = new Set(converted.flatMap((flow) => (called.has(flow.path) ? [] : flow.needs)));
  // A wide `flows` pattern also takes subflows. One that lacks what its callers give it is no test.
  const isSubflow = (flow: (typeof converted)[number]): boolean =>
    called.has(flow.path) && (!flow.journey || flow.needs.some((name) => !neededByTests.has(name)));
  const written = new Set<string>();
  const flows = converted
    .filter((flow) => !isSubflow(flow))
    .map((flow): ImportedFlow => {
      const { path: source, journey, appId, needs, reads, problems } = flow;
      const name = (source === from ? basename(source) : relative(from, source)).replace(/(\.ya?ml)?$/i, ".json");
      const target = resolve(output, isSidecar(name) ? name.replace(/\.(\w+\.json)$/, "-$1") : name);
      const obstacle = journey && save(root, target, jsonText(journey), { copies, written, force: flags.force });
      if (obstacle) problems.push({ file: source, line: 1, kind: "unsupported", message: obstacle });
      const isImported = journey !== undefined && !obstacle;
      return {
        source: portablePath(root, source),
        status: isImported ? "imported" : "refused",
        ...(isImported && { journeyPath: portablePath(root, target) }),
        ...(appId && { appId }),
        ...(needs.length > 0 && { needs }),
        ...(reads.length > 0 && { reads }),
        problems: problems.map((problem) => ({ ...problem, file: portablePath(root, problem.file) })),
      };
    });
  const skipped = [...others, ...converted.filter(isSubflow).map(({ path }) => path)];
  return { flows, skipped: skipped.map((file) => portablePath(root, file)).sort() };
}

function assignmentOf(flag: string): [string, string] {
  const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(flag) ?? [];
  if (!name) throw new Failure("CONFIG_INVALID", "--env takes NAME=value.");
  return [name, templateOf([value])];
}

/** Writes the Journey with the files that it names, or says why not. */
function save(
  root: string,
  target: string,
  text: string,
  { copies, written, force }: { copies: Map<string, string>; written: Set<string>; force?: boolean },
): string | undefined {
  const shown = portablePath(root, target);
  if (written.has(target)) return `another flow has already become ${shown}`;
  if (new TextEncoder().encode(text).length > MAX_FILE_BYTES) return `its Journey is over ${MAX_FILE_BYTES} bytes`;
  try {
    parseJson(text, shown);
  } catch {
    return "its conditions and loops nest deeper than a Journey may";
  }
  const files = new Map<string, FileContent>();
  for (const [, named] of text.matchAll(/"(?:file|from)": (".*")/g)) {
    const copy: string = JSON.parse(named as string);
    const source = written.has(resolve(root, copy)) ? undefined : copies.get(copy);
    if (source) files.set(resolve(root, copy), readBytes(source, { maxBytes: MAX_PROJECT_FILE_BYTES }));
  }
  if (files.size > 0 && !isInside(root, target))
    return "it needs scripts or media, so --output must be inside the project";
  files.set(target, text);
  for (const [path, content] of files) {
    if (!mayReplace(path, { force }, content))
      return `${portablePath(root, path)} exists with other content; --force replaces it`;
  }
  for (const [path, content] of files) {
    writeUserFile(path, content, { force });
    written.add(path);
  }
  return undefined;
}
