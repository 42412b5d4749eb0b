import type { FileToPush } from "../../device/push.ts";
import type { DeviceFile } from "../../journey/device-schema.ts";
import type { Journey } from "../../journey/schema.ts";
import { filesSentBy } from "../../journey/steps.ts";
import { sha256 } from "../../platform/hash.ts";
import { readBytes } from "../../workspace/json-file.ts";
import { MAX_PROJECT_FILE_BYTES, projectFile } from "../../workspace/project-file.ts";

export function readProjectFiles(root: string, files: readonly DeviceFile[]): FileToPush[] {
  return files.map(({ from, to }) => {
    const path = projectFile(root, from, "files");
    return { path, sha256: sha256(readBytes(path, { maxBytes: MAX_PROJECT_FILE_BYTES })), to };
  });
}

/** Fails unless each file that the Journey sends to the device is in the project. */
export function checkProjectFiles(root: string, journey: Journey): void {
  for (const { path, from } of filesSentBy(journey)) projectFile(root, from, path);
}
