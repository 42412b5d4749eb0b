import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Progress } from "../../platform/ask.ts";
import { Failure } from "../../platform/failure.ts";
import { listed } from "../../platform/text.ts";
import { readJson } from "../json-file.ts";
import { WORKSPACE } from "../layout.ts";
import { missingFile } from "../missing.ts";
import { holdsSteps, isSidecar } from "./file.ts";

/** The Journeys that a command's paths name, by default the project's. Fails if there is none. */
export function requireJourneyFiles(root: string, paths: readonly string[] | undefined, progress: Progress): string[] {
  const places = (paths?.length ? paths : [WORKSPACE.journeys]).map((path) => resolve(root, path));
  if (!paths?.length && !places.some(existsSync)) {
    throw new Failure("CONFIG_INVALID", `There is no Journey in ${root} yet: it has no ${WORKSPACE.journeys}.`, {
      hint: "Make one with `taphound do --save`, `taphound record` or `taphound journey import`.",
    });
  }
  // A shell's *.json names the sidecars too.
  const sidecars = places.filter((path) => isRealSidecar(path) && existsSync(path.replace(/\.\w+\.json$/, ".json")));
  if (sidecars.length > 0) progress(`Not a Journey, but a record about one: ${listed(sidecars)}`, "warn");
  const skipped = new Set(sidecars);
  const files = findJourneyFiles(places.filter((path) => !skipped.has(path)));
  if (files.length > 0) return files;
  throw new Failure("CONFIG_INVALID", `There is no Journey in ${places.join(", ")}.`, {
    hint: "Name Journey files, or folders that hold them.",
  });
}

/**
 * The files that `paths` name, and the Journeys at any depth of the folders that they name, each once. Unlike
 * `listFiles` it follows links, since a linked folder of Journeys must run too.
 */
export function findJourneyFiles(paths: readonly string[]): string[] {
  const seen = new Set<string>();
  const visit = (path: string, named: boolean): string[] => {
    const stat = statSync(path, { throwIfNoEntry: false });
    const wanted = named || (/\.json$/i.test(path) && !isRealSidecar(path));
    if (!stat && wanted) throw missingFile(path);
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

/** A Journey may be called ticket.resolve.json, so the name alone does not decide. */
export function isRealSidecar(path: string): boolean {
  if (!isSidecar(path) || !statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  try {
    return !holdsSteps(readJson(path));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // Beside its Journey, a broken sidecar is that Journey's problem. Alone, it may be a broken Journey.
    return existsSync(path.replace(/\.\w+\.json$/, ".json"));
  }
}
