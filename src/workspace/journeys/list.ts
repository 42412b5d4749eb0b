import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../platform/failure.ts";
import { missingPathHint } from "../missing.ts";
import { isSidecar } from "./file.ts";

/** The files that `paths` name, and the Journeys at any depth of the folders that they name, each once. */
export function findJourneyFiles(paths: readonly string[]): string[] {
  const seen = new Set<string>();
  const visit = (path: string, named: boolean): string[] => {
    const stat = statSync(path, { throwIfNoEntry: false });
    const wanted = (named || /\.json$/i.test(path)) && !isSidecar(path);
    if (!stat && wanted) {
      throw new Failure("CONFIG_INVALID", `${path} does not exist.`, {
        hint: missingPathHint(path),
      });
    }
    // By the real path, so that a link neither repeats a Journey nor leads in a circle.
    if (!stat || seen.has(realpathSync(path))) return [];
    if (!stat.isDirectory() && !wanted) return [];
    seen.add(realpathSync(path));
    if (!stat.isDirectory()) return [path];
    const names = readdirSync(path).filter((name) => !name.startsWith("."));
    return names.sort().flatMap((name) => visit(join(path, name), false));
  };
  return paths.flatMap((path) => visit(path, true));
}
