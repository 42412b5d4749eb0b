import { posix } from "node:path";
import { hasTextHash, textHash } from "../../platform/hash.ts";
import { yieldToSignals } from "../../platform/yield.ts";
import { type ProjectFiles, type Refusal, sourceText } from "../store/project-files.ts";
import type { EvidenceFile, Shard } from "../store/schema.ts";
import { inCategories, inventoryOf, isTestFile, pathSetHash } from "./inventory.ts";
import { hasSemanticHash, semanticHash } from "./semantic-hash.ts";

export interface EvidenceDrift {
  changedPaths: string[];
  refused: { path: string; refusal: Refusal }[];
}

export interface InventoryDrift {
  inventoryChanged: boolean;
  /** The shard has only a hash of the old paths. These are given if its evidence and the tests make up that hash. */
  addedPaths?: string[];
}

export function evidenceFor(path: string, bytes: Uint8Array, text = sourceText(bytes)): EvidenceFile {
  return { path, sha256: textHash(bytes), semanticSha256: semanticHash(path, text), confidence: "sourceConfirmed" };
}

/** Whether the bytes mean what they meant when the evidence was recorded. */
export function isFresh(evidence: EvidenceFile, bytes: Uint8Array): boolean {
  if (hasTextHash(bytes, evidence.sha256)) return true;
  return (
    evidence.semanticSha256 !== undefined && hasSemanticHash(evidence.path, sourceText(bytes), evidence.semanticSha256)
  );
}

export async function evidenceDrift(
  files: ProjectFiles,
  evidence: readonly EvidenceFile[],
  signal: AbortSignal | undefined,
): Promise<EvidenceDrift> {
  const drift: EvidenceDrift = { changedPaths: [], refused: [] };
  for (const file of evidence) {
    await yieldToSignals(signal);
    const bytes = files.read(file.path);
    if (typeof bytes === "string") drift.refused.push({ path: file.path, refusal: bytes });
    else if (!isFresh(file, bytes)) drift.changedPaths.push(file.path);
  }
  return drift;
}

export function inventoryDrift(files: ProjectFiles, { projectDir, inventory, manifest }: Shard): InventoryDrift {
  const paths = inventoryOf(files, projectDir, inventory.categories);
  if (pathSetHash(paths) === inventory.pathSetSha256) return { inventoryChanged: false };
  const recorded = new Set(
    manifest.files
      .map(({ path }) => path)
      .filter((path) => inCategories(path, inventory.categories) && !posix.relative(projectDir, path).startsWith("..")),
  );
  const before = new Set([...recorded, ...paths.filter(isTestFile)]);
  if (pathSetHash([...before]) !== inventory.pathSetSha256) return { inventoryChanged: true };
  return { inventoryChanged: true, addedPaths: paths.filter((path) => !before.has(path)) };
}
