import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { join as shellWords } from "shlex";
import type { Resolution } from "../../journey/flows/compose.ts";
import { Failure, toFailure, unlessFailure } from "../../platform/failure.ts";
import { isInside, portablePath } from "../../platform/files.ts";
import { hasTextHash } from "../../platform/hash.ts";
import { listed } from "../../platform/text.ts";
import { type JourneyFile, loadJourney, sidecarPath } from "../journeys/file.ts";
import { readBytes } from "../json-file.ts";
import { WORKSPACE } from "../layout.ts";
import { composeSource, flowPath, resolveFlow } from "./files.ts";
import { flowCopyIn } from "./generated.ts";
import { readResolution, type StoredResolution } from "./resolution-file.ts";

/** Why a Journey no longer says what its source and Flows say, if that is so. */
export function staleCopyFailure(root: string, file: JourneyFile): Failure | undefined {
  const resolutionPath = sidecarPath(file.path, "resolve");
  let stored: StoredResolution | undefined;
  try {
    stored = readResolution(resolutionPath);
  } catch (error) {
    return new Failure("JOURNEY_STALE", `Cannot tell whether ${file.path} is up to date: ${toFailure(error).message}`, {
      hint: `Run \`taphound journey resolve\` on its source with --force, or delete ${resolutionPath}.`,
    });
  }
  const home = projectHolding(file.path) ?? root;
  if (!stored) return staleBaseFlow(home, file);
  const { source, flows, journey } = stored;
  // A Journey that was copied without its source and Flows, as to a CI job, has nothing to be compared with.
  const hasSource = existsSync(join(home, source.path));
  const changed = [source, ...flows].filter(({ path, sha256 }) =>
    existsSync(join(home, path)) ? !hasTextHash(readBytes(join(home, path)), sha256) : hasSource,
  );
  if (changed.length === 0 || resolvesTo(() => composeSource(home, source.path), [journey.sha256, file.sha256]))
    return undefined;
  const words = ["--source", source.path, "--output", portablePath(home, file.path), "--project", home];
  const refresh = `Run \`taphound journey resolve ${shellWords(words)}\`.`;
  return new Failure(
    "JOURNEY_STALE",
    `${file.path} is an old copy: ${listed(changed.map(({ path }) => path))} changed after it was resolved.`,
    {
      hint:
        hasSource && isInside(join(home, WORKSPACE.journeys), file.path)
          ? refresh
          : `Resolve its source again, or delete ${resolutionPath} to keep the Journey as it is.`,
    },
  );
}

/** 0.1.0 promised that a generated Journey does not follow its Base Flow, so one of those runs until it is refreshed. */
function staleBaseFlow(root: string, file: JourneyFile): Failure | undefined {
  const copy = flowCopyIn(file);
  if (!copy?.stepsSha256 || !existsSync(join(root, flowPath(copy.name)))) return undefined;
  if (resolvesTo(() => resolveFlow(root, copy.name), [copy.journeySha256])) return undefined;
  return new Failure("JOURNEY_STALE", `${file.path} is an old copy: its Base Flow ${copy.name} has changed.`, {
    hint: `Run \`taphound journey resolve ${shellWords([portablePath(root, file.path), "--project", root])}\`.`,
  });
}

/** The paths in NAME.resolve.json start at the Journey's own project, which need not be the command's. */
function projectHolding(journeyPath: string): string | undefined {
  for (let folder = dirname(journeyPath); folder !== dirname(folder); folder = dirname(folder)) {
    if (isInside(join(folder, WORKSPACE.journeys), journeyPath)) return folder;
  }
  return undefined;
}

/** A change of layout or of a comment gives the same Journey. */
function resolvesTo(resolve: () => Resolution, hashes: readonly string[]): boolean {
  return unlessFailure(() => hashes.includes(resolve().manifest.journey.sha256)) ?? false;
}

/** Loads a Journey to run it. An old copy of its Flows would prove what nobody asks for any more. */
export function loadCurrentJourney(root: string, path: string): JourneyFile {
  const file = loadJourney(path);
  const failure = staleCopyFailure(root, file);
  if (failure) throw failure;
  return file;
}
