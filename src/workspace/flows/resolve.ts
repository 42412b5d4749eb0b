import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure, type FailureCode, unlessFailure } from "../../platform/failure.ts";
import { isInside, jsonText, portablePath } from "../../platform/files.ts";
import { checkUserFile, mayReplace, type ReplaceRule, writeUserFile } from "../../platform/user-file.ts";
import { isSidecar, isUneditedJourney, loadJourney, sidecarPath } from "../journeys/file.ts";
import { isRealSidecar } from "../journeys/list.ts";
import { WORKSPACE } from "../layout.ts";
import { composeSource } from "./files.ts";
import { readResolution } from "./resolution-file.ts";

export interface ResolveFlags {
  source: string;
  output?: string;
  force?: boolean;
}

export interface ResolvedSource {
  journeyPath: string;
  manifestPath: string;
  journeySha256: string;
  resolutionSha256: string;
  stepCount: number;
  flows: string[];
}

/** Writes a source's flat Journey and, beside it, the record of what it was made from. */
export function resolveSource(root: string, flags: ResolveFlags): ResolvedSource {
  const sourcePath = jsonPathUnder(root, WORKSPACE.sources, flags.source, "--source", "SOURCE_INVALID");
  const output = flags.output ?? WORKSPACE.journeys + sourcePath.slice(WORKSPACE.sources.length);
  const journeyPath = join(root, jsonPathUnder(root, WORKSPACE.journeys, output, "--output", "CONFIG_INVALID"));
  if (isSidecar(journeyPath)) {
    throw new Failure("CONFIG_INVALID", `--output ${output} has the ending of a Journey's sidecar file.`);
  }

  const { journey, manifest } = composeSource(root, sourcePath);
  const manifestPath = sidecarPath(journeyPath, "resolve");
  const { force } = flags;
  const hint = "Choose another --output, or pass --force to replace it.";
  const manifestRule: ReplaceRule = {
    force,
    isOurs: (path) => readResolution(path) !== undefined,
    problem: "is not what `journey resolve` writes there",
    hint,
  };
  const journeyRule: ReplaceRule = {
    force,
    isOurs(path) {
      const last = readResolution(manifestPath);
      return last?.source.path === sourcePath && isUneditedJourney(path, last.journey.sha256);
    },
    problem: `was edited, or was not made from ${sourcePath}`,
    hint,
  };
  checkUserFile(manifestPath, manifestRule);
  // A Journey that says the same already stays as it is, with its layout and comments.
  if (!isJourney(journeyPath, manifest.journey.sha256)) {
    const isForeign = !mayReplace(journeyPath, { ...journeyRule, force: false });
    writeUserFile(journeyPath, jsonText(journey), journeyRule);
    const metaPath = sidecarPath(journeyPath, "meta");
    if (isForeign && isRealSidecar(metaPath)) rmSync(metaPath);
  }
  writeUserFile(manifestPath, jsonText(manifest), manifestRule);
  return {
    journeyPath,
    manifestPath,
    journeySha256: manifest.journey.sha256,
    resolutionSha256: manifest.resolutionSha256,
    stepCount: manifest.journey.stepCount,
    flows: manifest.expansion,
  };
}

function jsonPathUnder(root: string, folder: string, given: string, flag: string, code: FailureCode): string {
  const path = resolve(root, given.replaceAll("\\", "/"));
  if (isInside(join(root, folder), path) && path.endsWith(".json")) return portablePath(root, path);
  throw new Failure(code, `${flag} ${given} is not a .json file under ${folder}/.`);
}

function isJourney(path: string, sha256: string): boolean {
  return unlessFailure(() => loadJourney(path).sha256 === sha256) ?? false;
}
