import { posix } from "node:path";
import { yieldToSignals } from "../../platform/yield.ts";
import { evidenceFor } from "../check/drift.ts";
import { categoryOf, inventoryOf, isTestFile, MAX_EVIDENCE_FILES, pathSetHash } from "../check/inventory.ts";
import type { Manifests } from "../gradle/manifest.ts";
import { type GradleModule, type GradleProject, usualFolder } from "../gradle/project.ts";
import { REFUSALS, sourceText } from "../store/project-files.ts";
import { CATEGORIES, type EvidenceFile, type Shard, type Summary } from "../store/schema.ts";
import { parseXml } from "../xml.ts";
import { layoutElements } from "./layout-facts.ts";
import { contentLayouts, sourceFacts } from "./source-facts.ts";

/** Reads what a module's files say for certain. Files that could not be read are added to `notes`. */
export async function analyzeModule(
  project: GradleProject,
  module: GradleModule,
  manifests: Manifests,
  notes: string[],
  signal: AbortSignal,
): Promise<Shard> {
  const { files } = project;
  const projectDir = module.dir ?? standInFolder(module.id);
  const inventory = inventoryOf(files, projectDir, CATEGORIES);
  const summary: Summary = { features: [], activities: [], elements: [], transitions: [], logcat: [] };
  const activityNames = new Set<string>();
  const layoutsByClass = new Map<string, string[]>();
  const layoutNames = new Set<string>();
  const evidence: EvidenceFile[] = [];

  const readFacts = (path: string, text: string): void => {
    const { name } = posix.parse(path);
    const category = categoryOf(path);
    if (category === "manifests") {
      const { activities = [], problem } = manifests.read(module, path) ?? {};
      if (problem) notes.push(problem);
      for (const activity of activities) {
        if (!activity.name) notes.push(`${path}: cannot tell which class ${activity.writtenName} is`);
        else if (!activity.isAlias && activity.node !== "remove") activityNames.add(activity.name);
      }
    } else if (category === "layouts") {
      const root = parseXml(text);
      layoutNames.add(name);
      if (typeof root === "string") notes.push(`${path}:${root}`);
      else for (const element of layoutElements(name, root)) summary.elements.push(element);
    } else if (category === "sources") {
      const facts = sourceFacts(name, text);
      for (const element of facts.elements) summary.elements.push(element);
      for (const line of facts.logcat) summary.logcat.push(line);
      const layouts = text.includes("Activity") ? contentLayouts(text) : [];
      const packageName = layouts.length > 0 && /^package\s+([\w.]+)/m.exec(text)?.[1];
      if (packageName) layoutsByClass.set(`${packageName}.${name}`, layouts);
    }
  };

  const paths = module.dir ? ownFiles(project, module, inventory) : [];
  for (const path of paths) {
    await yieldToSignals(signal);
    const bytes = files.read(path);
    if (typeof bytes === "string") {
      notes.push(`${path} ${REFUSALS[bytes][1]}, so it is left out`);
      continue;
    }
    const text = sourceText(bytes);
    const before = summary.elements.length + summary.logcat.length;
    readFacts(path, text);
    const gaveFacts = summary.elements.length + summary.logcat.length > before || categoryOf(path) !== "sources";
    if (gaveFacts || paths.length <= MAX_EVIDENCE_FILES) evidence.push(evidenceFor(path, bytes, text));
  }

  const screensOf = (name: string): string[] =>
    (layoutsByClass.get(name) ?? []).filter((layout) => layoutNames.has(layout));
  return {
    version: 2,
    moduleId: module.id,
    projectDir,
    status: module.dir ? "complete" : "unsupported",
    inventory: { version: 2, pathSetSha256: pathSetHash(inventory), categories: [...CATEGORIES] },
    manifest: { version: 1, files: evidence },
    summary: {
      ...summary,
      activities: [...activityNames].map((name) => ({ name, entryPoints: [], screens: screensOf(name) })),
    },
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
