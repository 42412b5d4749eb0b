import { Buffer } from "node:buffer";
import {
  closeSync,
  type Dirent,
  existsSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { errnoOf } from "./failure.ts";
import { sleepSync } from "./time.ts";

export type FileContent = string | Uint8Array;

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

const TEMPORARY_NAME = /^\..*\.[0-9a-f]{8}\.taphound\.tmp$/;
const ABANDONED_AFTER_MS = 3_600_000;

const sweptFolders = new Set<string>();

/** A name beside `path` to write under until the content is whole. */
function temporaryTwin(path: string): string {
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true });
  if (!sweptFolders.has(folder)) removeLeftovers(folder);
  sweptFolders.add(folder);
  return join(folder, `.${basename(path).slice(0, 60)}.${crypto.randomUUID().slice(0, 8)}.taphound.tmp`);
}

/**
 * Removes what killed commands left half-written. A file may belong to a command that still runs, which then writes
 * it again. A folder's writer would not notice a missing file, so only old folders go.
 */
function removeLeftovers(folder: string): void {
  try {
    for (const name of readdirSync(folder).filter((name) => TEMPORARY_NAME.test(name))) {
      const stat = lstatSync(join(folder, name));
      if (stat.isFile() || Date.now() - stat.mtimeMs > ABANDONED_AFTER_MS)
        rmSync(join(folder, name), { recursive: true });
    }
  } catch {
    // Another user's file, or one that has just been renamed, is no reason to fail the write.
  }
}

const RENAME_RETRY = { codes: ["EPERM", "EACCES", "EBUSY"], tries: 40, pauseMs: 50 };

/**
 * Renames a file or a folder. On Windows, and on its drives under WSL, a virus scanner opens each new file for a
 * moment, and the rename is refused until it lets go. So a refusal is tried again for two seconds.
 */
export function renameFile(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (attempt === RENAME_RETRY.tries || !RENAME_RETRY.codes.includes(errnoOf(error) ?? "")) throw error;
      sleepSync(RENAME_RETRY.pauseMs);
    }
  }
}

/** Readers see the old content or the new, never a part, whenever the writer is killed. */
export function writeFileAtomic(path: string, content: FileContent, mode?: number): void {
  const temporary = temporaryTwin(path);
  const descriptor = openSync(temporary, "wx");
  try {
    try {
      if (mode !== undefined) fchmodSync(descriptor, mode);
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameFile(temporary, path);
  } catch (error) {
    if (errnoOf(error) === "ENOENT" && !existsSync(temporary)) {
      // Another command took the file for a leftover.
      writeFileAtomic(path, content, mode);
      return;
    }
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** The first bytes of a file, which may be a pipe or a device that never ends. */
export function readStart(path: string, maxBytes: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const chunks: Buffer[] = [];
    for (let left = maxBytes; left > 0; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, 65_536));
      const length = readSync(descriptor, chunk);
      if (length === 0) break;
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      left -= length;
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * The files under `folder`, at any depth, as sorted paths from it with `/`. `wanted` is asked about each file and
 * folder. Links are listed if it wants them, but never followed.
 */
export function listFiles(folder: string, wanted: (entry: Dirent, path: string) => boolean = () => true): string[] {
  const paths: string[] = [];
  const pending = [""];
  for (let prefix = pending.pop(); prefix !== undefined; prefix = pending.pop()) {
    for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name;
      if (!wanted(entry, path)) continue;
      if (entry.isDirectory()) pending.push(`${path}/`);
      else paths.push(path);
    }
  }
  return paths.sort();
}

/** Makes a new folder appear whole or not at all. Keys are paths inside it, with `/`. */
export function writeFolderAtomic(path: string, files: Iterable<readonly [string, FileContent]>): void {
  const temporary = temporaryTwin(path);
  try {
    mkdirSync(temporary, { recursive: true });
    for (const [name, content] of files) {
      if (name.includes("/")) mkdirSync(dirname(join(temporary, name)), { recursive: true });
      writeFileSync(join(temporary, name), content);
    }
    renameFile(temporary, path);
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}

/** A file that only this user can read, and that is removed at the end of its scope. Without `content` it is not made yet. */
export function temporaryFile(name: string, content?: FileContent): { path: string } & Disposable {
  const folder = mkdtempSync(join(tmpdir(), "taphound-"));
  const path = join(folder, name);
  if (content !== undefined) writeFileSync(path, content);
  return { path, [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true }) };
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Whether `path` is `folder` or lies in it, by name alone: resolve links first where they matter. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A relative path with `/`, as files and answers hold it on every system. */
export function portablePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join("/");
}

/** Reduces any text to a part of a file name that every system allows. Callers add what makes it unique. */
export function slug(text: string): string {
  return (
    text
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 48)
      .toWellFormed() || "x"
  );
}
