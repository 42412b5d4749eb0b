import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Failure } from "../platform/failure.ts";
import { isInside } from "../platform/files.ts";

export const MAX_PROJECT_FILE_BYTES = 256 * 1024 * 1024;

/** The real path of a file that a Journey names. It may come from anybody, so it must not reach the host's other files, by a link or otherwise. */
export function projectFile(root: string, from: string, place: string): string {
  const refuse = (problem: string): Failure =>
    new Failure("CONFIG_INVALID", `${place}: ${from} ${problem}.`, {
      hint: "Name a file inside the project, by a path that starts at the project's folder.",
    });
  if (!existsSync(resolve(root, from))) throw refuse("does not exist");
  const path = realpathSync(resolve(root, from));
  if (!isInside(realpathSync(root), path)) throw refuse("leads outside the project");
  const stat = statSync(path);
  if (!stat.isFile()) throw refuse("is not a file");
  if (stat.size > MAX_PROJECT_FILE_BYTES)
    throw refuse(`has ${stat.size} bytes; the limit is ${MAX_PROJECT_FILE_BYTES}`);
  return path;
}
