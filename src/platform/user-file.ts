import { Buffer } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Failure, type FailureCode, unlessFailure } from "./failure.ts";
import { type FileContent, writeFileAtomic } from "./files.ts";
import { textHash } from "./hash.ts";

/**
 * The one rule for writing to a path that the user owns. A file there is replaced only if nothing is lost by it (it
 * is empty, it has the new content already, or `isOurs` says so), or under `--force`.
 */
export interface ReplaceRule {
  force?: boolean;
  /**
   * Whether TapHound wrote the file and it is unchanged since, or it is plainly the kind of output that was asked
   * for. A Failure from reading it counts as no.
   */
  isOurs?(path: string): boolean;
  /** Completes "PATH …" in the refusal. */
  problem?: string;
  hint?: string;
  code?: FailureCode;
}

/** Whether the rule lets `content` be written to `path`. Not even `--force` replaces a folder or a device. */
export function mayReplace(path: string, { force, isOurs }: ReplaceRule, content?: FileContent): boolean {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return true;
  if (!stat.isFile()) return false;
  if (force || stat.size === 0 || (content !== undefined && hasContent(path, content))) return true;
  return unlessFailure(() => isOurs?.(path)) ?? false;
}

/** Fails unless the rule allows the write. Call it before slow work, and for every file before writing the first. */
export function checkUserFile(path: string, rule: ReplaceRule, content?: FileContent): void {
  if (mayReplace(path, rule, content)) return;
  const { code = "CONFIG_INVALID", problem = "exists with other content" } = rule;
  if (!statSync(path).isFile()) throw new Failure(code, `${path} is not a plain file.`, { hint: "Name a file." });
  throw new Failure(code, `${path} ${problem}.`, {
    hint: rule.hint ?? "Choose another path, or pass --force to replace it.",
  });
}

/** Writes under the rule, atomically. A link and the file's permissions stay, and equal content is not rewritten. */
export function writeUserFile(path: string, content: FileContent, rule: ReplaceRule): void {
  checkUserFile(path, rule, content);
  if (hasContent(path, content)) return;
  writeFileAtomic(followLinks(path), content, statSync(path, { throwIfNoEntry: false })?.mode);
}

/** The file that a write to `path` should reach. Unlike `realpath`, it follows a link whose target is missing. */
export function followLinks(path: string): string {
  // Fails on a circle of links, which would recurse for ever.
  statSync(path, { throwIfNoEntry: false });
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

/** Line ends and a byte order mark aside. */
function hasContent(path: string, content: FileContent): boolean {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? Infinity;
  // CRLF can at most double a text, so a larger file need not be read.
  return size <= Buffer.byteLength(content) * 2 + 3 && textHash(readFileSync(path)) === textHash(content);
}
