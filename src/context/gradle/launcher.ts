import { filesUnder, isTestFile } from "../check/inventory.ts";
import { type Manifests, manifestPath } from "./manifest.ts";
import type { GradleModule } from "./project.ts";
import type { Variant } from "./variants.ts";
import { UNNAMED } from "./walk.ts";

export interface Launchers {
  /** The Activities and aliases that may be in the launcher. */
  names: string[];
  /** Every Activity and alias of the variant. */
  declared: string[];
  doubts: string[];
}

interface Merged {
  path: string;
  isKnown: boolean;
  enabled: string | undefined;
  isLauncher: boolean;
}

/** Merges a variant's manifests as the build would, libraries first, as far as the launcher is concerned. */
export function launchersOf(
  variant: Variant,
  modules: ReadonlyMap<string, GradleModule>,
  manifests: Manifests,
): Launchers {
  const { app } = variant;
  const merged = new Map<string, Merged>();
  const doubts = unnamedFlavorDoubts(app, manifests);
  const sourceSets = variant.sourceSets.flatMap((set) => [set, ...(MULTIPLATFORM_SETS.get(set) ?? [])]);

  for (const module of modulesOf(variant, modules).toReversed()) {
    for (const sourceSet of sourceSets) {
      const path = manifestPath(module, sourceSet);
      if (!path) doubts.push(`${module.buildFile}: cannot tell where the manifest of ${sourceSet} is`);
      const manifest = path && manifests.read(module, path);
      if (!path || !manifest) continue;
      if (manifest.problem) doubts.push(manifest.problem);
      if (manifest.replacesApplication) merged.clear();
      for (const { name, writtenName, enabled, node, launcher } of manifest.activities) {
        const key = name ?? writtenName;
        const lower = node === "replace" ? undefined : merged.get(key);
        const keepsFilters = launcher !== "remove" && node !== "merge-only-attributes";
        const isLauncher = launcher === "add" || (keepsFilters && lower?.isLauncher === true);
        const takesAway = node?.startsWith("re") || launcher === "remove" || enabled === "false";
        if (!name && takesAway) doubts.push(`${path}: cannot tell which class ${writtenName} is`);
        if (node === "remove") merged.delete(key);
        else merged.set(key, { path, isKnown: name !== undefined, enabled: enabled ?? lower?.enabled, isLauncher });
      }
    }
  }

  const launchers = [...merged].filter(([, { isLauncher, enabled }]) => isLauncher && enabled !== "false");
  for (const [name, { path, isKnown, enabled = "true" }] of launchers) {
    if (!isKnown) doubts.push(`${path}: cannot tell which class ${name} is`);
    if (enabled !== "true") doubts.push(`${path}: whether ${name} is enabled depends on ${enabled}`);
  }
  if (launchers.length === 0) doubts.push(`no manifest of ${app.id} or its modules has an enabled launcher Activity`);
  const known = (entries: [string, Merged][]): string[] =>
    entries.flatMap(([name, { isKnown }]) => (isKnown ? name : []));
  return { names: known(launchers), declared: known([...merged]), doubts };
}

const MULTIPLATFORM_SETS = new Map([
  ["main", ["androidMain"]],
  ["debug", ["androidDebug"]],
]);

/** The application, then the modules that this variant of it is built from, nearest first. */
function modulesOf({ app, sourceSets }: Variant, modules: ReadonlyMap<string, GradleModule>): GradleModule[] {
  const reached = new Set([app]);
  for (const { dependencies } of reached) {
    for (const { id, variant } of dependencies) {
      const module = modules.get(id);
      if (module?.dir && (variant === "" || sourceSets.includes(variant))) reached.add(module);
    }
  }
  return [...reached];
}

/** A flavour whose name is computed may bring any of the module's other manifests. */
function unnamedFlavorDoubts(app: GradleModule, { files }: Manifests): string[] {
  if (!app.android.flavors.has(UNNAMED)) return [];
  return filesUnder(files, `${app.dir}/src`)
    .filter((path) => /\/(?!main\/|debug\/|release\/)[^/]+\/AndroidManifest\.xml$/.test(path) && !isTestFile(path))
    .filter((path) => files.text(path)?.includes("<activity"))
    .map((path) => `${path}: cannot tell whether a flavour uses it`);
}
