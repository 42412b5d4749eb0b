import { posix } from "node:path";
import { hasTextHash, textHash } from "../../platform/hash.ts";
import { mapYielding, yieldToSignals } from "../../platform/yield.ts";
import { hasFacts } from "../analysis/facts.ts";
import { type ProjectFiles, type Refusal, sourceText } from "../store/project-files.ts";
import type { EvidenceFile, Shard } from "../store/schema.ts";
import { categoryOf, inCategories, isTestFile, MAX_EVIDENCE_FILES, pathSetHash } from "./inventory.ts";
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

/** Leaves out the files that cannot be read. */
export function readEvidence(files: ProjectFiles, paths: readonly string[]): EvidenceFile[] {
  return paths.flatMap((path) => {
    const bytes = files.read(path);
    return typeof bytes === "string" ? [] : evidenceFor(path, bytes);
  });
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

/** A very large module has no hash of the sources that gave no fact. These are the ones that give one now. */
export async function sourcesWithNewFacts(
  files: ProjectFiles,
  { projectDir, manifest, generated }: Shard,
  paths: readonly string[],
  signal: AbortSignal | undefined,
): Promise<string[]> {
  if (paths.length < MAX_EVIDENCE_FILES || generated === undefined) return [];
  const cited = new Set(manifest.files.map(({ path }) => path));
  const folder = posix.join(projectDir, "src/");
  const others = paths.filter(
    (path) => !cited.has(path) && path.startsWith(folder) && categoryOf(path) === "sources" && !isTestFile(path),
  );
  const { fileFacts } = await import("../analysis/file-facts.ts");
  const found = await mapYielding(others, signal, (path) =>
    hasFacts(fileFacts(path, files.text(path) ?? "")) ? [path] : [],
  );
  return found.flat();
}

/** `paths` are the module's files as they are now. */
export function inventoryDrift({ projectDir, inventory, manifest }: Shard, paths: readonly string[]): InventoryDrift {
  if (pathSetHash(paths) === inventory.pathSetSha256) return { inventoryChanged: false };
  const recorded = new Set(
    manifest.files
      .map(({ path }) => path)
      .filter((path) => inCategories(path, inventory.categories) && !posix.relative(projectDir, path).startsWith("..")),
  );
  // Tests and the translations into other languages are in the inventory, but are no evidence.
  const before = new Set([
    ...recorded,
    ...paths.filter((path) => isTestFile(path) || categoryOf(path) === "translations"),
  ]);
  if (pathSetHash([...before]) !== inventory.pathSetSha256) return { inventoryChanged: true };
  return { inventoryChanged: true, addedPaths: paths.filter((path) => !before.has(path)) };
}
