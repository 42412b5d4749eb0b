import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { FileToPush } from "../../device/push.ts";
import type { DeviceFile } from "../../journey/device-schema.ts";
import type { Journey } from "../../journey/schema.ts";
import { filesSentBy } from "../../journey/steps.ts";
import { Failure } from "../../platform/failure.ts";
import { isInside } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { readBytes } from "../../workspace/json-file.ts";

const MAX_BYTES = 256 * 1024 * 1024;

/** A Journey may come from anybody, so it must not send the host's other files to an app, by a link or otherwise. */
function realPathOf(root: string, from: string, place: string): string {
  const refuse = (problem: string): Failure =>
    new Failure("CONFIG_INVALID", `${place}: ${from} ${problem}.`, {
      hint: "`from` is a file inside the project, and its path starts at the project's folder.",
    });
  if (!existsSync(resolve(root, from))) throw refuse("does not exist");
  const path = realpathSync(resolve(root, from));
  if (!isInside(realpathSync(root), path)) throw refuse("leads outside the project");
  const stat = statSync(path);
  if (!stat.isFile()) throw refuse("is not a file");
  if (stat.size > MAX_BYTES) throw refuse(`has ${stat.size} bytes; the limit is ${MAX_BYTES}`);
  return path;
}

export function readProjectFiles(root: string, files: readonly DeviceFile[]): FileToPush[] {
  return files.map(({ from, to }) => {
    const path = realPathOf(root, from, "files");
    return { path, sha256: sha256(readBytes(path, { maxBytes: MAX_BYTES })), to };
  });
}

/** Fails unless each file that the Journey sends to the device is in the project. */
export function checkProjectFiles(root: string, journey: Journey): void {
  for (const { path, from } of filesSentBy(journey)) realPathOf(root, from, path);
}
