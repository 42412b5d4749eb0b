/** Where `finalize` and `record` may put a Journey. */
import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseJourney } from "../../journey/schema.ts";
import { Failure } from "../../platform/failure.ts";
import { type FileContent, isFolder, isInside, portablePath } from "../../platform/files.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { checkUserFile, followLinks, writeUserFile } from "../../platform/user-file.ts";
import { readResolution } from "../../workspace/flows/resolution-file.ts";
import { sourceEditFor } from "../../workspace/flows/write-back.ts";
import { isSidecar, isUneditedJourney, loadJourney, sidecarPath } from "../../workspace/journeys/file.ts";
import { rewriteJson } from "../../workspace/journeys/rewrite.ts";
import { WORKSPACE } from "../../workspace/layout.ts";
import type { Destination } from "../session/schema.ts";
import { isOwnMeta } from "./meta.ts";

/** Checks `--output`, and gives it as a path from the project. */
export function outputPathOf(root: string, output: string, flag = "--output"): string {
  const path = resolve(root, output.replaceAll("\\", "/"));
  const refusal = (problem: string): Failure =>
    new Failure("CONFIG_INVALID", `${flag} ${output} ${problem}.`, {
      hint: `Name a file such as ${WORKSPACE.journeys}/search.json.`,
    });
  const parent = existingParentOf(path);
  if (!statSync(parent).isDirectory()) throw refusal(`lies under ${parent}, which is no folder`);
  const realParent = realpathSync(existingParentOf(followLinks(path)));
  if (!isInside(root, path) || !isInside(realpathSync(root), realParent)) throw refusal("leaves the project");
  if (!path.endsWith(".json") || isSidecar(path)) {
    throw refusal("must end in .json, and not in .meta.json or .resolve.json");
  }
  const reserved = [WORKSPACE.build, WORKSPACE.config, dirname(WORKSPACE.context)];
  const taken = reserved.find((name) => isInside(join(root, name), path));
  if (taken) throw refusal(`is in ${taken}, which holds no Journeys`);
  if (isFolder(path)) throw refusal("is a folder");
  return portablePath(root, path);
}

function existingParentOf(path: string): string {
  const parent = dirname(path);
  return existsSync(parent) || parent === path ? parent : existingParentOf(parent);
}

/** Fails if writing the Journey with that hash would lose a file of the user's: another Journey, or a file beside it. */
export function checkDestination(
  root: string,
  { journeyPath, force, replaces }: Destination,
  journeySha256?: string,
): void {
  const path = join(root, journeyPath);
  const check = (file: string, isOurs: (path: string) => boolean, problem: string): void =>
    checkUserFile(file, {
      force,
      isOurs,
      problem,
      code: "PUBLISH_DESTINATION_EXISTS",
      hint: "Choose another `--output`, or pass `--force` to replace it.",
    });
  // A repair keeps the file's comments.
  if (replaces)
    check(
      path,
      (file) => [replaces, journeySha256].includes(loadJourney(file).sha256),
      "was changed during the repair",
    );
  else check(path, (file) => isUneditedJourney(file, journeySha256), "exists, and is not this Journey");
  check(sidecarPath(path, "meta"), isOwnMeta, "exists, and was made or edited by hand");
  check(sidecarPath(path, "resolve"), (file) => readResolution(file) !== undefined, "exists, and was made by hand");
}

/** Writes a Journey, and replaces or removes the files that described the one before it. */
export function writeJourney(
  root: string,
  destination: Destination,
  { journey, sha256, meta }: { journey: FileContent; sha256: string | undefined; meta?: FileContent },
): void {
  checkDestination(root, destination, sha256);
  const path = join(root, destination.journeyPath);
  // The Journey comes last, so that a kill cannot leave it without its meta.
  if (meta) writeUserFile(sidecarPath(path, "meta"), meta, { force: true });
  else rmSync(sidecarPath(path, "meta"), { force: true });
  if (destination.replaces && existsSync(path) && !destination.force) {
    writeRepaired(root, path, journey);
  } else {
    writeUserFile(path, journey, { force: true });
    rmSync(sidecarPath(path, "resolve"), { force: true });
  }
}

/** A Journey that was made from a source stays so, and the repair goes into that source too. */
function writeRepaired(root: string, path: string, content: FileContent): void {
  const journey = parseJourney(JSON.parse(content.toString()), path);
  const edit = sourceEditFor(root, path, journey);
  if (loadJourney(path).sha256 !== canonicalHash(journey)) rewriteJson(path, journey);
  edit?.write();
}
