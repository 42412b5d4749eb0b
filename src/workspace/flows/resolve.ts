import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import * as v from "valibot";
import { compose, type ResolutionManifest } from "../../journey/flows/compose.ts";
import { JourneySourceSchema } from "../../journey/flows/schema.ts";
import { Failure, type FailureCode } from "../../platform/failure.ts";
import { isInside, jsonText, portablePath, writeFileAtomic } from "../../platform/files.ts";
import { validate } from "../../platform/validate.ts";
import { isSidecar, loadJourney, sidecarPath } from "../journeys/file.ts";
import { readJson } from "../json-file.ts";
import { WORKSPACE } from "../layout.ts";
import { flowLoader, readDocument } from "./files.ts";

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

  const file = readDocument(root, sourcePath, "SOURCE_INVALID");
  const document = validate(JourneySourceSchema, file.document, sourcePath, "SOURCE_INVALID");
  const { journey, manifest } = compose({ ...file, document }, flowLoader(root));

  if (existsSync(journeyPath) && !holdsOnlyResolvedWork(journeyPath, manifest)) {
    if (!flags.force) {
      throw new Failure("CONFIG_INVALID", `${journeyPath} was edited, or was not made from ${sourcePath}.`, {
        hint: "Choose another --output, or pass --force to replace it.",
      });
    }
    rmSync(sidecarPath(journeyPath, "meta"), { force: true });
  }
  const manifestPath = sidecarPath(journeyPath, "resolve");
  writeFileAtomic(journeyPath, jsonText(journey));
  writeFileAtomic(manifestPath, jsonText(manifest));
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

/** Whether replacing the Journey loses nothing: it is the new one already, or this source's last result, unedited. */
function holdsOnlyResolvedWork(journeyPath: string, next: ResolutionManifest): boolean {
  try {
    const { sha256 } = loadJourney(journeyPath);
    const LastResultSchema = v.object({
      source: v.object({ path: v.literal(next.source.path) }),
      journey: v.object({ sha256: v.literal(sha256) }),
    });
    return sha256 === next.journey.sha256 || v.is(LastResultSchema, readJson(sidecarPath(journeyPath, "resolve")));
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}
