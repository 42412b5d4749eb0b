import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Progress } from "../../platform/ask.ts";
import { Failure, type FailureData } from "../../platform/failure.ts";
import { portablePath } from "../../platform/files.ts";
import { loadJourney, sidecarPath } from "../journeys/file.ts";
import { requireJourneyFiles } from "../journeys/list.ts";
import { flowCopyIn, refreshCopy } from "./generated.ts";
import { readResolution } from "./resolution-file.ts";
import { resolveSource } from "./resolve.ts";
import { staleCopyFailure } from "./stale.ts";

export type Refreshed = { journeyPath: string } & (
  | { status: "refreshed" | "current" }
  | { status: "failed"; failure: FailureData }
);

/** Brings each Journey that was made from a Flow or a source up to date. One that fails does not stop the others. */
export function refreshJourneys(
  root: string,
  { paths, force }: { paths?: string[]; force?: boolean },
  progress: Progress,
): Refreshed[] {
  return requireJourneyFiles(root, paths, progress).flatMap((path): Refreshed[] => {
    const journeyPath = portablePath(root, path);
    try {
      const changed = refresh(root, path, force);
      return changed === undefined ? [] : [{ journeyPath, status: changed ? "refreshed" : "current" }];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return [{ journeyPath, status: "failed", failure: error.toJSON() }];
    }
  });
}

/** Whether the Journey changed. Undefined for one that was made from nothing else. */
function refresh(root: string, path: string, force: boolean | undefined): boolean | undefined {
  const resolution = readResolution(sidecarPath(path, "resolve"));
  if (!resolution && !existsSync(sidecarPath(path, "meta"))) return undefined;
  const file = loadJourney(path);
  if (!resolution) {
    const copy = flowCopyIn(file);
    return copy && refreshCopy(root, file, copy, force);
  }
  const stale = staleCopyFailure(root, file);
  if (!stale) return false;
  if (!existsSync(join(root, resolution.source.path))) throw stale;
  resolveSource(root, { source: resolution.source.path, output: path, force });
  return true;
}
