import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { Failure } from "./failure.ts";
import type { FileContent } from "./files.ts";

const KEPT_FILES = 20;
const OTHER_USERS = 0o077;

/** Saves a file that the caller reads after the command has ended, such as a screenshot, and gives its path. */
export function saveTemporaryFile(name: string, content: FileContent): string {
  const path = temporaryPath(name);
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

/** A new path for a file or a folder that outlasts the command. They all share one folder, which keeps only the newest. */
export function temporaryPath(name: string): string {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `taphound-files${user === undefined ? "" : `-${user}`}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stat = lstatSync(folder);
  // The name can be guessed, so on a shared machine someone else could have made it.
  if (!stat.isDirectory() || (user !== undefined && stat.uid !== user)) {
    throw new Failure("IO_ERROR", `${folder} is a link, or belongs to another user.`, {
      hint: "Remove it, or set TMPDIR to another folder.",
    });
  }
  const older = readdirSync(folder).filter((file) => /^\d{13}-/.test(file));
  for (const file of older.sort().slice(0, 1 - KEPT_FILES))
    rmSync(join(folder, file), { force: true, recursive: true });
  return join(folder, `${Date.now()}-${crypto.randomUUID().slice(0, 8)}-${name}`);
}

/** Once the process behind a socket has ended, another user could make a folder of the same name, and would be sent our secrets. */
export function isPrivateFolder(folder: string): boolean {
  const stat = lstatSync(folder, { throwIfNoEntry: false });
  return !!stat?.isDirectory() && stat.uid === process.getuid?.() && (stat.mode & OTHER_USERS) === 0;
}
