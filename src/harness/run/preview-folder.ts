import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PREVIEW_DIR = ".preview";

/** Makes the preview folder. That comes first: a write whose result cannot be kept must not start. */
export function previewFolder(root: string, previewDir = PREVIEW_DIR): string {
  const folder = resolve(root, previewDir);
  const isNew = mkdirSync(folder, { recursive: true }) !== undefined;
  accessSync(folder, constants.W_OK);
  // A bundle may hold a secret that has no mark to find it by. A folder that the user made is theirs to ignore or not.
  const ignore = join(folder, ".gitignore");
  if ((isNew || previewDir === PREVIEW_DIR) && !existsSync(ignore)) writeFileSync(ignore, "*\n");
  return folder;
}
