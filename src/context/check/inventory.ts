import { posix } from "node:path";
import { listFiles } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import { isTranslation } from "../analysis/translations.ts";
import type { ProjectFiles } from "../store/project-files.ts";
import type { Category } from "../store/schema.ts";

const SKIPPED_FOLDERS = new Set([".git", ".gradle", ".idea", ".taphound", "build"]);

/** Beside a React Native or Flutter app's own code: libraries, what was built, other platforms and tests. */
const NOT_TOOLKIT_FOLDER =
  /^(android|ios|macos|linux|windows|web|dist|web-build|coverage|vendor|docs|scripts|fastlane)$|(^|\/)(node_modules|Pods|\.[^/]+|tests?|e2e|detox|integration_test|test_driver|__\w+__)$/;
const NOT_TOOLKIT_SOURCE =
  /\.(d|min|config|stories|g|freezed|gr|mocks)\.\w+$|(^|\/)(\.[^/]*|\w+_localizations\w*\.dart|messages_\w+\.dart)$/;

/** Menus, preference screens, and the values of the default language, those of Compose Multiplatform and moko included. */
const RESOURCE = /(^|\/)(res\/(menu[^/]*|xml|values)|composeResources\/values|(moko-resources|MR)\/base)\/[^/]*\.xml$/;

/** Past this many files, only those that gave a fact are evidence, so that the shard stays under its size limit. */
export const MAX_EVIDENCE_FILES = 5000;

export function categoryOf(path: string): Category | undefined {
  if (path.endsWith(".kt") || path.endsWith(".java")) return "sources";
  if (/(^|\/)AndroidManifest\.xml$/.test(path)) return "manifests";
  const kind = /(?:^|\/)res\/(layout|navigation)[^/]*\/[^/]*\.xml$/.exec(path)?.[1];
  if (kind) return kind === "layout" ? "layouts" : "navigation";
  if (RESOURCE.test(path)) return "resources";
  if (NOT_TOOLKIT_SOURCE.test(path) || isToolkitTest(path)) return undefined;
  if (isTranslation(path)) return "translations";
  return /\.([jt]sx?|dart)$/.test(path) ? "scripts" : undefined;
}

/** Whether a source set or a configuration is for tests: `test`, `androidTestDemo`, but not `latest` or `testnet`. */
export function isTestName(name: string): boolean {
  return /(^test|Test)(?![a-z])/.test(name);
}

export function isTestFile(path: string): boolean {
  return isTestName(/(?:^|\/)src\/([^/]+)\//.exec(path)?.[1] ?? "");
}

export function isToolkitTest(path: string): boolean {
  return /(\.(test|spec|e2e)\.[jt]sx?|_test\.dart)$|(^|\/)__(tests|mocks|snapshots)__\//.test(path);
}

/** The project-relative paths of the files under `folder`, without links and without tools' own folders. */
export function filesUnder(files: ProjectFiles, folder: string, skipped?: RegExp): string[] {
  if (!files.isFolder(folder)) return [];
  const start = posix.join(folder, "/");
  const paths = listFiles(
    `${files.root}/${start}`,
    (entry, path) =>
      entry.isFile() || (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name) && !skipped?.test(path)),
  );
  return start === "./" ? paths : paths.map((path) => start + path);
}

export function inCategories(path: string, categories: readonly Category[]): boolean {
  const category = categoryOf(path);
  return category !== undefined && categories.includes(category);
}

export function inventoryOf(files: ProjectFiles, projectDir: string, categories: readonly Category[]): string[] {
  const skipped = categories.includes("scripts") ? NOT_TOOLKIT_FOLDER : undefined;
  return filesUnder(files, projectDir, skipped).filter((path) => inCategories(path, categories));
}

export function pathSetHash(paths: readonly string[]): string {
  return sha256(paths.toSorted().join("\n"));
}
