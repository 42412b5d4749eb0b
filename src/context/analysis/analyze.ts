import { posix } from "node:path";
import { mapYielding, yieldToSignals } from "../../platform/yield.ts";
import { evidenceFor } from "../check/drift.ts";
import { categoryOf, inventoryOf, isTestFile, MAX_EVIDENCE_FILES, pathSetHash } from "../check/inventory.ts";
import type { Manifests } from "../gradle/manifest.ts";
import { type GradleModule, type GradleProject, usualFolder } from "../gradle/project.ts";
import { REFUSALS, sourceText } from "../store/project-files.ts";
import {
  type EvidenceFile,
  GRADLE_CATEGORIES,
  type ModuleEntry,
  type Shard,
  type Summary,
  TOOLKIT_CATEGORIES,
} from "../store/schema.ts";
import { type Toolkit, toolkitOf } from "../toolkit.ts";
import { hasFacts } from "./facts.ts";
import { contentLayouts, fileFacts } from "./file-facts.ts";
import { Names, type ReadFile } from "./names.ts";
import { fileRoutes } from "./routes.ts";
import { inOneLanguage } from "./translations.ts";

export interface AnalyzedModule extends Pick<ModuleEntry, "id" | "kind" | "dependsOn"> {
  shard: Shard;
}

export interface Analysis {
  manifests: Manifests;
  /** Files that could not be read are added to these. */
  notes: string[];
  signal: AbortSignal;
  /** Leaves the shards without evidence, which saves hashing every file. */
  withoutEvidence?: boolean;
}

/** A module whose files have been read, but not yet joined with those of the others. */
interface ReadModule extends AnalyzedModule {
  read: ReadFile[];
}

/** Reads what the files of every Gradle module say, and those of the app's React Native or Flutter part. */
export async function analyzeProject(
  project: GradleProject,
  analysis: Analysis,
): Promise<{ modules: AnalyzedModule[]; names: Names }> {
  const { signal } = analysis;
  const modules = await mapYielding(project.modules, signal, (module) => readGradleModule(project, module, analysis));
  const toolkit = toolkitOf(project.files);
  if (toolkit) {
    for (const { kind, dependsOn } of modules) if (kind === "application") dependsOn.push(toolkit.id);
    modules.push(await readToolkit(project, toolkit, analysis));
  }
  const names = new Names(modules.flatMap(({ read }) => read));
  const joined = await mapYielding(modules, signal, ({ read, ...module }) => {
    const summaries = read.map((file) => names.summaryOf(file));
    const summary: Summary = {
      ...module.shard.summary,
      screens: [...(module.shard.summary.screens ?? []), ...summaries.flatMap(({ screens }) => screens)],
      elements: summaries.flatMap(({ elements }) => elements),
      strings: summaries.flatMap(({ strings }) => strings),
      logcat: summaries.flatMap(({ logcat }) => logcat),
    };
    return { ...module, shard: { ...module.shard, summary } };
  });
  return { modules: joined, names };
}

async function readGradleModule(project: GradleProject, module: GradleModule, analysis: Analysis): Promise<ReadModule> {
  const { manifests, notes } = analysis;
  const projectDir = module.dir ?? standInFolder(module.id);
  const inventory = inventoryOf(project.files, projectDir, GRADLE_CATEGORIES);
  const paths = module.dir ? ownFiles(project, module, inventory) : [];
  const activityNames = new Set<string>();
  const layoutsByClass = new Map<string, string[]>();
  const { read, evidence } = await readFiles(project, module.id, paths, analysis, (path, text) => {
    const category = categoryOf(path);
    if (category === "manifests") {
      const { activities = [], problem } = manifests.read(module, path) ?? {};
      if (problem) notes.push(problem);
      for (const activity of activities) {
        if (!activity.name) notes.push(`${path}: cannot tell which class ${activity.writtenName} is`);
        else if (!activity.isAlias && activity.node !== "remove") activityNames.add(activity.name);
      }
    } else if (category === "sources") {
      const layouts = text.includes("Activity") ? contentLayouts(text) : [];
      const packageName = layouts.length > 0 && /^package\s+([\w.]+)/m.exec(text)?.[1];
      if (packageName) layoutsByClass.set(`${packageName}.${posix.parse(path).name}`, layouts);
    }
  });

  const layoutNames = new Set(paths.flatMap((path) => (categoryOf(path) === "layouts" ? posix.parse(path).name : [])));
  const activities = [...activityNames].map((name) => ({
    name,
    entryPoints: [],
    screens: (layoutsByClass.get(name) ?? []).filter((layout) => layoutNames.has(layout)),
  }));
  const shard = shardOf(module.id, projectDir, inventory, GRADLE_CATEGORIES, evidence, { activities });
  if (!module.dir) shard.status = "unsupported";
  return { id: module.id, kind: module.kind, dependsOn: module.dependencies.map(({ id }) => id).sort(), shard, read };
}

async function readToolkit(project: GradleProject, toolkit: Toolkit, analysis: Analysis): Promise<ReadModule> {
  const { id, packageFile } = toolkit;
  const inventory = inventoryOf(project.files, ".", TOOLKIT_CATEGORIES);
  const { scripts = [], translations = [] } = Object.groupBy(inventory, (path) => categoryOf(path) ?? "scripts");
  const own = scripts.filter((path) => path.endsWith(".dart") === (id === "flutter"));
  const { read, evidence } = await readFiles(
    project,
    id,
    [packageFile, ...own, ...inOneLanguage(translations)],
    analysis,
  );
  const shard = shardOf(id, ".", inventory, TOOLKIT_CATEGORIES, evidence, { screens: fileRoutes(own) });
  return { id, kind: "feature", dependsOn: [], shard, read };
}

async function readFiles(
  { files }: GradleProject,
  moduleId: string,
  paths: readonly string[],
  { notes, signal, withoutEvidence }: Analysis,
  also?: (path: string, text: string) => void,
): Promise<{ read: ReadFile[]; evidence: EvidenceFile[] }> {
  const read: ReadFile[] = [];
  const evidence: EvidenceFile[] = [];
  for (const path of paths) {
    await yieldToSignals(signal);
    const bytes = files.read(path);
    if (typeof bytes === "string") {
      notes.push(`${path} ${REFUSALS[bytes][1]}, so it is left out`);
      continue;
    }
    const text = sourceText(bytes);
    also?.(path, text);
    const facts = fileFacts(path, text);
    if (facts.problem) notes.push(`${path}:${facts.problem}`);
    if (hasFacts(facts)) read.push({ moduleId, path, facts });
    const counts = hasFacts(facts) || categoryOf(path) !== "sources" || paths.length <= MAX_EVIDENCE_FILES;
    if (counts && !withoutEvidence) evidence.push(evidenceFor(path, bytes, text));
  }
  return { read, evidence };
}

function shardOf(
  moduleId: string,
  projectDir: string,
  inventory: readonly string[],
  categories: Readonly<Shard["inventory"]["categories"]>,
  evidence: EvidenceFile[],
  summary: Partial<Summary>,
): Shard {
  return {
    version: 2,
    moduleId,
    projectDir,
    status: "complete",
    inventory: { version: 2, pathSetSha256: pathSetHash(inventory), categories: [...categories] },
    manifest: { version: 1, files: evidence },
    summary: { features: [], activities: [], elements: [], transitions: [], logcat: [], ...summary },
  };
}

/** A shard needs a folder inside the project even where the module has none. */
function standInFolder(id: string): string {
  return usualFolder(id).replace(/\.\.|\\|^\//g, "_");
}

/** The build script, and the inventory less tests and less whatever lies outside the module's source folders. */
function ownFiles(
  { files }: GradleProject,
  { dir = ".", buildFile, android }: GradleModule,
  inventory: readonly string[],
): string[] {
  const relative = (path: string): string =>
    path.startsWith(files.root) ? path.slice(files.root.length + 1) : posix.join(dir, path);
  const folders = ["src", ...android.sourceFolders].map((folder) => posix.join(relative(folder), "/"));
  const moved = [...android.manifests.values()].map((path) => path && relative(path));
  const own = inventory.filter(
    (path) => moved.includes(path) || (folders.some((folder) => path.startsWith(folder)) && !isTestFile(path)),
  );
  return buildFile ? [buildFile, ...own] : own;
}
