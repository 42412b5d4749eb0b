import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Failure } from "../../platform/failure.ts";
import { jsonText, renameFile } from "../../platform/files.ts";
import { canonicalJson, hasTextHash, sha256, textHash } from "../../platform/hash.ts";
import { followLinks, writeUserFile } from "../../platform/user-file.ts";
import { validate } from "../../platform/validate.ts";
import { withCommentsOf } from "../../workspace/json-comments.ts";
import { decodeText, parseJson, readBytes } from "../../workspace/json-file.ts";
import { ensureBuildFolder, WORKSPACE } from "../../workspace/layout.ts";
import { ProjectFiles } from "./project-files.ts";
import { type ContextIndex, IndexSchema, type ModuleEntry, type Shard, ShardSchema } from "./schema.ts";

const STAGING = `${WORKSPACE.build}/context/staged`;
const LOCK = `${WORKSPACE.build}/context/lock`;
const code = "CONTEXT_INVALID";
/** One module may hold all the strings and screens of a large app. */
const maxBytes = 32 * 1024 * 1024;

export interface StoredContext {
  files: ProjectFiles;
  indexPath: string;
  /** The index file's `textHash`. */
  indexHash: string;
  /** Of its very bytes, as a session of 0.1.0 bound it. */
  indexBytesHash: string;
  indexText: string;
  index: ContextIndex;
}

export interface StoredShard {
  shard: Shard;
  text: string;
  /** Differs from the index's record after an edit. */
  sha256: string;
}

export function indexPathOf(root: string, contextPath: string = WORKSPACE.context): string {
  return resolve(root, contextPath);
}

export function readContext(root: string, contextPath?: string): StoredContext {
  const indexPath = indexPathOf(root, contextPath);
  if (!existsSync(indexPath)) {
    throw new Failure(code, `There is no Project Context at ${indexPath}.`, {
      hint: "Run `taphound context generate`.",
    });
  }
  const bytes = readBytes(indexPath, { code, maxBytes });
  const indexText = decodeText(bytes, indexPath, code);
  const index = validate(IndexSchema, parse(indexText, indexPath), indexPath, code);
  const hashes = { indexHash: textHash(bytes), indexBytesHash: sha256(bytes) };
  return { files: new ProjectFiles(root), indexPath, ...hashes, indexText, index };
}

/** Without `sha256`, it reads a shard that no index lists. */
export function readShard(
  { files }: Pick<StoredContext, "files">,
  entry: Pick<ModuleEntry, "id" | "projectDir" | "contextPath"> & { sha256?: string },
): StoredShard {
  const path = shardPath(files, entry.contextPath);
  const recorded = entry.sha256;
  let bytes = bytesIfAny(path);
  const isRecorded = bytes && recorded && hasTextHash(bytes, recorded);
  if (!bytes || !isRecorded) {
    const staged = recorded && stagedPath(files.root, bytes && textHash(bytes), recorded);
    bytes = readBytes(staged && existsSync(staged) ? staged : path, { code, maxBytes });
  }
  const text = decodeText(bytes, entry.contextPath, code);
  const shard = validate(ShardSchema, parse(text, entry.contextPath), entry.contextPath, code);
  if (shard.moduleId !== entry.id || shard.projectDir !== entry.projectDir) {
    const says = `${shard.moduleId} in ${shard.projectDir}`;
    throw new Failure(code, `${entry.contextPath} describes ${says}, not ${entry.id} in ${entry.projectDir}.`);
  }
  return { shard, text, sha256: isRecorded ? recorded : textHash(bytes) };
}

/** The shard as it will be stored in place of `earlier`. */
export function shardToStore(shard: Shard, earlier: StoredShard | undefined): StoredShard {
  const text = textOf(shard, earlier?.text);
  return { shard, text, sha256: text === earlier?.text ? earlier.sha256 : textHash(text) };
}

/** People edit these files, so one whose values are the same stays as it is, and any other keeps its comments. */
function textOf(value: object, earlier: string | undefined): string {
  const text = jsonText(value);
  if (earlier === undefined || earlier === text) return text;
  return canonicalJson(parse(earlier, "")) === canonicalJson(value) ? earlier : withCommentsOf(earlier, text);
}

/** The entry with all that it repeats from its shard brought up to date. */
export function entryFor(
  entry: Pick<ModuleEntry, "id" | "projectDir" | "kind" | "contextPath" | "dependsOn">,
  { shard, sha256 }: StoredShard,
): ModuleEntry {
  const { id, projectDir, kind, contextPath, dependsOn } = entry;
  const { features, activities } = shard.summary;
  const names = activities.map(({ name }) => name);
  return { id, projectDir, kind, contextPath, sha256, features, activities: names, dependsOn, status: shard.status };
}

/** The part of the entry that contradicts its shard, if any. Order does not count. */
export function disagreement(entry: ModuleEntry, stored: StoredShard): string | undefined {
  const expected = entryFor(entry, stored);
  const sorted = (value: string | string[]): string => JSON.stringify([value].flat().sort());
  return (["sha256", "status", "features", "activities"] as const).find(
    (key) => sorted(entry[key]) !== sorted(expected[key]),
  );
}

export interface ContextChange {
  files: ProjectFiles;
  indexPath: string;
  /** The hash of the index that the change was worked out from; undefined if there was none. */
  indexHash: string | undefined;
  /** Its text, if its comments are to be kept. */
  indexText: string | undefined;
  index: ContextIndex;
  /** The text of each new or changed shard, by its `contextPath`. */
  shards: ReadonlyMap<string, string>;
}

/**
 * Replaces a Context as a whole and gives the new index's hash. Shards are staged first and renaming the index
 * commits them, so after a kill a reader finds the old Context, or the new index and the shards that are still staged.
 */
export async function writeContext(change: ContextChange, signal: AbortSignal): Promise<string> {
  const { files, indexPath, index, shards } = change;
  const indexText = textOf(index, change.indexText);
  const indexHash = textHash(indexText);
  for (const [path, text] of [[indexPath, indexText] as const, ...shards]) {
    if (new Blob([text]).size > maxBytes) throw new Failure(code, `${path} would be larger than 32 MiB.`);
  }
  const targets = index.modules.map((entry) => ({ entry, path: shardPath(files, entry.contextPath) }));
  // The work so far was synchronous, so a Ctrl-C during it has not been heard yet.
  await setImmediate();
  signal.throwIfAborted();

  ensureBuildFolder(files.root);
  const { acquireLock } = await import("../../platform/lock.ts");
  const release = await acquireLock(join(files.root, LOCK), {
    label: "context",
    timeoutMs: 30_000,
    signal,
    busy: ({ pid }) => new Failure("LOCK_TIMEOUT", `Process ${pid} is writing the Project Context.`),
  });
  try {
    const current = hashOfFile(indexPath);
    if (current !== change.indexHash && current !== indexHash) {
      throw new Failure(code, `${indexPath} changed while this command ran.`, { hint: "Run the command again." });
    }
    const staging = join(files.root, STAGING);
    mkdirSync(staging, { recursive: true });
    const moves = targets.flatMap(({ entry, path }) => {
      const stored = bytesIfAny(path);
      if (stored && hasTextHash(stored, entry.sha256)) return [];
      const staged = stagedPath(files.root, stored && textHash(stored), entry.sha256);
      const text = shards.get(entry.contextPath);
      if (text !== undefined) writeFileSync(staged, text);
      mkdirSync(dirname(path), { recursive: true });
      return existsSync(staged) ? [{ staged, path }] : [];
    });
    // The caller has read what is there, and kept what was written by hand.
    writeUserFile(indexPath, indexText, { force: true });
    for (const { staged, path } of moves) renameFile(staged, followLinks(path));
    for (const name of readdirSync(staging)) rmSync(join(staging, name));
  } finally {
    release();
  }
  return indexHash;
}

function parse(text: string, source: string): unknown {
  try {
    // Text that is exactly what we would write repeats no key, so the slower, careful parser has nothing to add.
    const value: unknown = JSON.parse(text);
    if (jsonText(value) === text) return value;
  } catch {
    // The careful parser names the place.
  }
  return parseJson(text, source, { code });
}

function shardPath(files: ProjectFiles, contextPath: string): string {
  if (files.escapes(contextPath)) throw new Failure(code, `${contextPath} leads out of the project.`);
  return join(files.root, contextPath);
}

/** The name holds the hash of the file to be replaced, so a shard that was edited after a kill is not overridden. */
function stagedPath(root: string, replaced: string | undefined, hash: string): string {
  return join(root, STAGING, `${replaced?.slice(0, 16) ?? "new"}-${hash.slice(0, 16)}.json`);
}

export function hashOfFile(path: string): string | undefined {
  const bytes = bytesIfAny(path);
  return bytes && textHash(bytes);
}

function bytesIfAny(path: string): Uint8Array | undefined {
  return existsSync(path) ? readBytes(path, { code, maxBytes }) : undefined;
}
