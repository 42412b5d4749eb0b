import { portablePath } from "../platform/files.ts";
import { hasTextHash } from "../platform/hash.ts";
import { listed } from "../platform/text.ts";
import { mapYielding } from "../platform/yield.ts";
import { INDEX_SCOPE } from "./check/check.ts";
import { evidenceFor, isFresh, readEvidence, sourcesWithNewFacts } from "./check/drift.ts";
import { inventoryOf, pathSetHash } from "./check/inventory.ts";
import type { ProjectFiles } from "./store/project-files.ts";
import type { EvidenceFile, ModuleEntry } from "./store/schema.ts";
import { namedModules } from "./store/selection.ts";
import {
  disagreement,
  entryFor,
  readContext,
  readShard,
  type StoredContext,
  shardToStore,
  writeContext,
} from "./store/store.ts";

export interface RefreshOptions {
  context?: string;
  module?: readonly string[];
  acceptSourceChanges?: boolean;
  pruneDeleted?: boolean;
}

interface EvidenceChanges {
  semanticBackfilled: number;
  formattingRehashed: number;
  pruned: number;
  semanticChanged: string[];
  unresolved: string[];
}

export interface RefreshScope extends EvidenceChanges {
  scope: "index" | "module";
  id: string;
  contextPath: string;
  written: boolean;
  inventoryChanged: boolean;
}

export interface Block {
  code: "EVIDENCE_UNRESOLVED" | "EVIDENCE_SEMANTIC_CHANGED" | "MODULE_INVENTORY_CHANGED";
  resolution: "pruneDeleted" | "reanalyze" | "acceptSourceChanges";
  message: string;
}

export interface RefreshResult {
  status: "refreshed" | "unchanged" | "blocked";
  indexHash: string;
  acceptedSourceChanges: boolean;
  scopes: RefreshScope[];
  blocked: Block[];
}

/** Updates the hashes, not the summaries. Changed code may have outdated a summary, so it blocks unless accepted. */
export async function refreshContext(
  root: string,
  options: RefreshOptions,
  signal: AbortSignal,
): Promise<RefreshResult> {
  const context = readContext(root, options.context);
  const { files, index } = context;
  const shards = new Map<string, string>();
  const entries = new Map<string, ModuleEntry>();

  const moduleScopes = await mapYielding(
    namedModules(index, options.module),
    signal,
    async (entry): Promise<RefreshScope> => {
      const stored = readShard(context, entry);
      const { inventory, manifest, projectDir } = stored.shard;
      const { evidence, changes } = await refreshEvidence(files, manifest.files, options, signal);
      const paths = inventoryOf(files, projectDir, inventory.categories);
      for (const file of readEvidence(files, await sourcesWithNewFacts(files, stored.shard, paths, signal))) {
        evidence.push(file);
        changes.semanticChanged.push(file.path);
      }
      const pathSetSha256 = pathSetHash(paths);
      const inventoryChanged = pathSetSha256 !== inventory.pathSetSha256;
      const written = inventoryChanged || altersEvidence(changes);
      if (written) {
        const shard = {
          ...stored.shard,
          inventory: { ...inventory, pathSetSha256 },
          manifest: { ...manifest, files: evidence },
        };
        const next = shardToStore(shard, stored);
        shards.set(entry.contextPath, next.text);
        entries.set(entry.id, entryFor(entry, next));
      } else if (disagreement(entry, stored)) {
        entries.set(entry.id, entryFor(entry, stored));
      }
      return { scope: "module", id: entry.id, contextPath: entry.contextPath, written, ...changes, inventoryChanged };
    },
  );

  const { evidence, changes } = await refreshEvidence(files, index.manifest.files, options, signal);
  const written = entries.size > 0 || altersEvidence(changes);
  const contextPath = portablePath(root, context.indexPath);
  const scopes: RefreshScope[] = [
    { scope: "index", id: INDEX_SCOPE, contextPath, written, ...changes, inventoryChanged: false },
    ...moduleScopes,
  ];
  const blocked = scopes.flatMap((scope) => blocksOf(scope, options));
  const result = { indexHash: context.indexHash, acceptedSourceChanges: false, scopes, blocked };
  if (blocked.length > 0) {
    return { status: "blocked", ...result, scopes: scopes.map((scope) => ({ ...scope, written: false })) };
  }
  if (!written) return { status: "unchanged", ...result };

  const next = { ...withEntries(context, entries), manifest: { ...index.manifest, files: evidence } };
  return {
    status: "refreshed",
    ...result,
    indexHash: await writeContext({ ...context, index: next, shards }, signal),
    acceptedSourceChanges: options.acceptSourceChanges === true,
  };
}

export interface RehashResult {
  status: "rehashed" | "unchanged";
  previousIndexHash: string;
  indexHash: string;
  modules: { id: string; previousSha256: string; currentSha256: string; changed: boolean }[];
}

/** Makes the index agree with shards that were edited. */
export async function rehashContext(root: string, options: RefreshOptions, signal: AbortSignal): Promise<RehashResult> {
  const context = readContext(root, options.context);
  const entries = new Map<string, ModuleEntry>();
  const modules = await mapYielding(namedModules(context.index, options.module), signal, (entry) => {
    const stored = readShard(context, entry);
    const changed = disagreement(entry, stored) !== undefined;
    if (changed) entries.set(entry.id, entryFor(entry, stored));
    return { id: entry.id, previousSha256: entry.sha256, currentSha256: stored.sha256, changed };
  });
  const previousIndexHash = context.indexHash;
  if (entries.size === 0) return { status: "unchanged", previousIndexHash, indexHash: previousIndexHash, modules };
  const change = { ...context, index: withEntries(context, entries), shards: new Map() };
  return { status: "rehashed", previousIndexHash, indexHash: await writeContext(change, signal), modules };
}

function withEntries({ index }: StoredContext, entries: ReadonlyMap<string, ModuleEntry>): StoredContext["index"] {
  return { ...index, modules: index.modules.map((entry) => entries.get(entry.id) ?? entry) };
}

async function refreshEvidence(
  files: ProjectFiles,
  recorded: readonly EvidenceFile[],
  { pruneDeleted }: RefreshOptions,
  signal: AbortSignal,
): Promise<{ evidence: EvidenceFile[]; changes: EvidenceChanges }> {
  const changes: EvidenceChanges = {
    semanticBackfilled: 0,
    formattingRehashed: 0,
    pruned: 0,
    semanticChanged: [],
    unresolved: [],
  };
  const evidence = await mapYielding(recorded, signal, (file) => {
    const bytes = files.read(file.path);
    if (typeof bytes === "string") {
      // A manifest must keep one file.
      if (bytes === "notFound" && pruneDeleted && changes.pruned < recorded.length - 1) changes.pruned++;
      else changes.unresolved.push(`${file.path}: ${bytes}`);
      return [];
    }
    const current = { ...evidenceFor(file.path, bytes), confidence: file.confidence };
    if (!isFresh(file, bytes)) changes.semanticChanged.push(file.path);
    else if (!hasTextHash(bytes, file.sha256)) changes.formattingRehashed++;
    else if (current.semanticSha256 !== file.semanticSha256) changes.semanticBackfilled++;
    else return [file];
    return [current];
  });
  return { evidence: evidence.flat(), changes };
}

function altersEvidence({ semanticBackfilled, formattingRehashed, pruned, semanticChanged }: EvidenceChanges): boolean {
  return semanticBackfilled + formattingRehashed + pruned + semanticChanged.length > 0;
}

function blocksOf(scope: RefreshScope, { acceptSourceChanges, pruneDeleted }: RefreshOptions): Block[] {
  const { id, unresolved, semanticChanged, inventoryChanged } = scope;
  const blocks: Block[] = [];
  if (unresolved.length > 0) {
    const prunable = !pruneDeleted && unresolved.every((entry) => entry.endsWith(": notFound"));
    const message = `${id} has evidence that cannot be read: ${listed(unresolved)}.`;
    blocks.push({ code: "EVIDENCE_UNRESOLVED", resolution: prunable ? "pruneDeleted" : "reanalyze", message });
  }
  if (acceptSourceChanges) return blocks;
  const resolution = "acceptSourceChanges";
  if (semanticChanged.length > 0) {
    const message = `${id} has evidence whose content changed: ${listed(semanticChanged)}.`;
    blocks.push({ code: "EVIDENCE_SEMANTIC_CHANGED", resolution, message });
  }
  if (inventoryChanged) {
    blocks.push({
      code: "MODULE_INVENTORY_CHANGED",
      resolution,
      message: `Files were added to or removed from ${id}.`,
    });
  }
  return blocks;
}
