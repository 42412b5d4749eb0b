import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Failure } from "../../platform/failure.ts";
import { jsonText, renameFile, writeFileAtomic } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { validate } from "../../platform/validate.ts";
import { decodeText, MAX_FILE_BYTES, parseJson, readBytes } from "../../workspace/json-file.ts";
import { ensureBuildFolder, WORKSPACE } from "../../workspace/layout.ts";
import { ProjectFiles } from "./project-files.ts";
import { type ContextIndex, IndexSchema, type ModuleEntry, type Shard, ShardSchema } from "./schema.ts";

const STAGING = `${WORKSPACE.build}/context/staged`;
const LOCK = `${WORKSPACE.build}/context/lock`;
const code = "CONTEXT_INVALID";

export interface StoredContext {
  files: ProjectFiles;
  indexPath: string;
  /** Of the index file's bytes. */
  indexHash: string;
  index: ContextIndex;
}

export interface StoredShard {
  shard: Shard;
  /** Of the shard file's bytes, which differs from the index's record after an edit. */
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
  const bytes = readBytes(indexPath, { code });
  const index = validate(IndexSchema, parse(bytes, indexPath), indexPath, code);
  return { files: new ProjectFiles(root), indexPath, indexHash: sha256(bytes), index };
}

export function readShard({ files }: StoredContext, entry: ModuleEntry): StoredShard {
  const path = shardPath(files, entry.contextPath);
  let bytes = existsSync(path) ? readBytes(path, { code }) : undefined;
  let hash = bytes && sha256(bytes);
  if (!bytes || hash !== entry.sha256) {
    const staged = stagedPath(files.root, hash, entry.sha256);
    bytes = readBytes(existsSync(staged) ? staged : path, { code });
    hash = sha256(bytes);
    // Git changes line ends from one system to the next, and that is no edit.
    if (sha256(decodeText(bytes, entry.contextPath, code).replaceAll("\r\n", "\n")) === entry.sha256)
      hash = entry.sha256;
  }
  const shard = validate(ShardSchema, parse(bytes, entry.contextPath), entry.contextPath, code);
  if (shard.moduleId !== entry.id || shard.projectDir !== entry.projectDir) {
    const says = `${shard.moduleId} in ${shard.projectDir}`;
    throw new Failure(code, `${entry.contextPath} describes ${says}, not ${entry.id} in ${entry.projectDir}.`);
  }
  return { shard, sha256: hash };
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
  index: ContextIndex;
  /** The text of each new or changed shard, by its `contextPath`. */
  shards: ReadonlyMap<string, string>;
}

/**
 * Replaces a Context as a whole and gives the new index's hash. Shards are staged first and renaming the index
 * commits them, so a reader that comes after a kill finds the old Context, or the new one with the help of the stage.
 */
export async function writeContext(change: ContextChange, signal: AbortSignal): Promise<string> {
  const { files, indexPath, index, shards } = change;
  const indexText = jsonText(index);
  for (const [path, text] of [[indexPath, indexText] as const, ...shards]) {
    if (new Blob([text]).size > MAX_FILE_BYTES) throw new Failure(code, `${path} would be larger than 4 MiB.`);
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
    if (current !== change.indexHash && current !== sha256(indexText)) {
      throw new Failure(code, `${indexPath} changed while this command ran.`, { hint: "Run the command again." });
    }
    const staging = join(files.root, STAGING);
    mkdirSync(staging, { recursive: true });
    const moves = targets.flatMap(({ entry, path }) => {
      const stored = hashOfFile(path);
      if (stored === entry.sha256) return [];
      const staged = stagedPath(files.root, stored, entry.sha256);
      const text = shards.get(entry.contextPath);
      if (text !== undefined) writeFileSync(staged, text);
      mkdirSync(dirname(path), { recursive: true });
      return existsSync(staged) ? [{ staged, path }] : [];
    });
    if (current !== sha256(indexText)) writeFileAtomic(indexPath, indexText);
    for (const { staged, path } of moves) renameFile(staged, path);
    for (const name of readdirSync(staging)) rmSync(join(staging, name));
  } finally {
    release();
  }
  return sha256(indexText);
}

function parse(bytes: Uint8Array, source: string): unknown {
  const text = decodeText(bytes, source, code);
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

/** Named for the content it replaces too, so that it never hides a later edit. */
function stagedPath(root: string, replaced: string | undefined, hash: string): string {
  return join(root, STAGING, `${replaced?.slice(0, 16) ?? "new"}-${hash.slice(0, 16)}.json`);
}

export function hashOfFile(path: string): string | undefined {
  return existsSync(path) ? sha256(readBytes(path, { code, maxBytes: Infinity })) : undefined;
}
