import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { nearest, quote } from "../../platform/text.ts";
import { mapYielding } from "../../platform/yield.ts";
import type { ContextIndex, ContextSelection, ModuleEntry, Shard } from "./schema.ts";
import { disagreement, readShard, type StoredContext } from "./store.ts";

export interface SelectedModule {
  entry: ModuleEntry;
  shard: Shard;
}

/** The entries that `--module` names, in index order; all of them when it names none. */
export function namedModules({ modules }: ContextIndex, ids: readonly string[] = []): ModuleEntry[] {
  if (ids.length === 0) return modules;
  const known = new Set(modules.map(({ id }) => id));
  const wanted = new Set(
    ids.map((given) => {
      const id = [given, `:${given}`].find((spelling) => known.has(spelling));
      if (id) return id;
      const meant = nearest(given, known);
      throw new Failure("CONTEXT_MODULE_NOT_FOUND", `The Project Context has no module ${quote(given)}.`, {
        hint: meant && `Did you mean ${meant}?`,
      });
    }),
  );
  return modules.filter(({ id }) => wanted.has(id));
}

/** The named modules, the applications, and all they depend on. An unsupported library counts only when named. */
export function selectModules(index: ContextIndex, ids: readonly string[] = []): ModuleEntry[] {
  const named = namedModules(index, ids);
  const byId = new Map(index.modules.map((entry) => [entry.id, entry]));
  const reached = new Set([...named, ...index.modules.filter(({ kind }) => kind === "application")]);
  for (const { dependsOn } of reached) {
    for (const dependency of dependsOn.flatMap((id) => byId.get(id) ?? [])) reached.add(dependency);
  }
  const insisted = new Set(ids.length > 0 ? named : []);
  return index.modules.filter(
    (entry) =>
      reached.has(entry) && (entry.status !== "unsupported" || entry.kind === "application" || insisted.has(entry)),
  );
}

/** Loads the entries' shards, each of which must be exactly what the index recorded. */
export function loadModules(
  context: StoredContext,
  entries: readonly ModuleEntry[],
  signal: AbortSignal | undefined,
): Promise<SelectedModule[]> {
  return mapYielding(entries, signal, (entry) => {
    const stored = readShard(context, entry);
    const part = disagreement(entry, stored);
    if (!part) return { entry, shard: stored.shard };
    const problem =
      part === "sha256" ? "was changed after the index recorded its hash" : `and the index disagree on ${part}`;
    throw new Failure("CONTEXT_INVALID", `${entry.contextPath} ${problem}.`, {
      hint: "Run `taphound context rehash`.",
    });
  });
}

export function selectionOf(indexHash: string, modules: readonly SelectedModule[]): ContextSelection {
  return {
    bundleVersion: 2,
    indexHash,
    modules: modules.map(({ entry: { id, sha256, projectDir }, shard: { inventory } }) => ({
      id,
      sha256,
      projectDir,
      inventory: { pathSetSha256: inventory.pathSetSha256, categories: inventory.categories },
    })),
  };
}

export function contextHashOf({ index, indexHash }: StoredContext, modules: readonly SelectedModule[]): string {
  const { packageName, launchActivity, interactionPolicy } = index;
  const all = [index, ...modules.map(({ shard }) => shard)].flatMap(({ manifest }) => manifest.files);
  const { compare } = new Intl.Collator("en");
  const files = [...new Map(all.map((file) => [file.path, file])).values()].sort((a, b) => compare(a.path, b.path));
  return canonicalHash({
    version: 2,
    packageName,
    launchActivity,
    manifest: { version: 1, files },
    interactionPolicy,
    selection: selectionOf(indexHash, modules),
  });
}
