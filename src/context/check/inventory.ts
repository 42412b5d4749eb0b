import { posix } from "node:path";
import { listFiles } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import type { ProjectFiles } from "../store/project-files.ts";
import type { Category } from "../store/schema.ts";

const SKIPPED_FOLDERS = new Set([".git", ".gradle", ".idea", ".taphound", "build"]);

/** Past this many files, only those that gave a fact are evidence, so that the shard stays under its size limit. */
export const MAX_EVIDENCE_FILES = 5000;

export function categoryOf(path: string): Category | undefined {
  if (path.endsWith(".kt") || path.endsWith(".java")) return "sources";
  if (/(^|\/)AndroidManifest\.xml$/.test(path)) return "manifests";
  const kind = /(?:^|\/)res\/(layout|navigation)[^/]*\/[^/]*\.xml$/.exec(path)?.[1];
  return kind === "layout" ? "layouts" : kind ? "navigation" : undefined;
}

/** Whether a source set or a configuration is for tests: `test`, `androidTestDemo`, but not `latest` or `testnet`. */
export function isTestName(name: string): boolean {
  return /(^test|Test)(?![a-z])/.test(name);
}

export function isTestFile(path: string): boolean {
  return isTestName(/(?:^|\/)src\/([^/]+)\//.exec(path)?.[1] ?? "");
}

/** The project-relative paths of the files under `folder`, without links and without tools' own folders. */
export function filesUnder(files: ProjectFiles, folder: string): string[] {
  if (!files.isFolder(folder)) return [];
  const start = posix.join(folder, "/");
  const paths = listFiles(
    `${files.root}/${start}`,
    (entry) => entry.isFile() || (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name)),
  );
  return start === "./" ? paths : paths.map((path) => start + path);
}

export function inCategories(path: string, categories: readonly Category[]): boolean {
  const category = categoryOf(path);
  return category !== undefined && categories.includes(category);
}

export function inventoryOf(files: ProjectFiles, projectDir: string, categories: readonly Category[]): string[] {
  return filesUnder(files, projectDir).filter((path) => inCategories(path, categories));
}

export function pathSetHash(paths: readonly string[]): string {
  return sha256(paths.toSorted().join("\n"));
}
