import { Failure } from "../../platform/failure.ts";
import { listed } from "../../platform/text.ts";
import { mapYielding } from "../../platform/yield.ts";
import { REFUSALS, type Refusal } from "../store/project-files.ts";
import { loadModules, type SelectedModule, selectModules } from "../store/selection.ts";
import { readContext, type StoredContext } from "../store/store.ts";
import {
  type EvidenceDrift,
  evidenceDrift,
  type InventoryDrift,
  inventoryDrift,
  sourcesWithNewFacts,
} from "./drift.ts";
import { inventoryOf } from "./inventory.ts";

export interface AppIdentity {
  packageName: string;
  launchActivity: string | undefined;
}

export interface CheckOptions {
  contextPath?: string;
  modules?: readonly string[];
  /** What the config says, where there is one. */
  app?: AppIdentity;
  allowIncomplete?: boolean;
  /** Files that were added or removed make the Context stale, as changed ones do, and not invalid. */
  allowDrift?: boolean;
  signal?: AbortSignal;
}

export interface Reason {
  code: string;
  message: string;
  hint: string;
}

/** The index, or one module. */
export type Scope = { id: string } & EvidenceDrift & InventoryDrift;

export interface LoadedContext {
  context: StoredContext;
  modules: SelectedModule[];
  scopes: Scope[];
}

export type Verdict =
  | { status: "valid"; reason?: undefined; loaded: LoadedContext }
  | { status: "stale"; reason: Reason; loaded: LoadedContext }
  | { status: "invalid"; reason: Reason; loaded?: LoadedContext };

export const INDEX_SCOPE = "index";

const UPDATE_HINT = "Run `taphound context generate`; it keeps what was added to the summaries.";

/** Compares the selected part of a Context with the config and the project's files. */
export async function checkContext(root: string, options: CheckOptions): Promise<Verdict> {
  const { signal } = options;
  let context: StoredContext;
  let modules: SelectedModule[];
  try {
    context = readContext(root, options.contextPath);
    modules = await loadModules(context, selectModules(context.index, options.modules), signal);
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== "CONTEXT_INVALID") throw error;
    return { status: "invalid", reason: { code: "CONTEXT_SCHEMA_INVALID", message: error.message, hint: error.hint } };
  }

  const { files, index } = context;
  const scopes: Scope[] = [
    { id: INDEX_SCOPE, inventoryChanged: false, ...(await evidenceDrift(files, index.manifest.files, signal)) },
    ...(await mapYielding(modules, signal, async ({ entry, shard }) => {
      const paths = inventoryOf(files, shard.projectDir, shard.inventory.categories);
      const { changedPaths, refused } = await evidenceDrift(files, shard.manifest.files, signal);
      changedPaths.push(...(await sourcesWithNewFacts(files, shard, paths, signal)));
      return { id: entry.id, ...inventoryDrift(shard, paths), changedPaths, refused };
    })),
  ];
  const loaded = { context, modules, scopes };
  const invalid =
    identityProblem(index, options.app) ??
    (options.allowIncomplete ? undefined : incompleteProblem(modules)) ??
    refusalProblem(scopes, (refusal) => refusal !== "notFound");
  if (invalid) return { status: "invalid", reason: invalid, loaded };
  const otherFiles = refusalProblem(scopes, (refusal) => refusal === "notFound") ?? inventoryProblem(scopes);
  if (otherFiles) return { status: options.allowDrift ? "stale" : "invalid", reason: otherFiles, loaded };

  const changed = [...new Set(scopes.flatMap(({ changedPaths }) => changedPaths))];
  if (changed.length === 0) return { status: "valid", loaded };
  const message = `Changed since the Project Context was made: ${listed(changed)}.`;
  return { status: "stale", reason: { code: "EVIDENCE_HASH_MISMATCH", message, hint: UPDATE_HINT }, loaded };
}

/** An earlier version read less. Its Context stays valid, but does not notice a change to what it never read. */
export function notesOn({ modules }: LoadedContext): string[] {
  const kinds = new Set(modules.flatMap(({ shard }) => shard.inventory.categories));
  if (kinds.has("resources")) return [];
  return [
    "It was made without strings, menus, Fragments, or React Native and Flutter code, and misses changes to them. Run `taphound context generate` to add them.",
  ];
}

function identityProblem(index: AppIdentity, app: AppIdentity | undefined): Reason | undefined {
  const key = (["packageName", "launchActivity"] as const).find((name) => app?.[name] && app[name] !== index[name]);
  return (
    key && {
      code: "CONTEXT_IDENTITY_MISMATCH",
      message: `The Project Context's ${key} is ${index[key]}, but the config's is ${app?.[key]}.`,
      hint: "Correct the config, or run `taphound context generate` to follow it.",
    }
  );
}

function incompleteProblem(modules: readonly SelectedModule[]): Reason | undefined {
  const incomplete = modules.filter(({ entry }) => entry.status !== "complete");
  if (incomplete.length === 0) return undefined;
  const names = listed(incomplete.map(({ entry }) => `${entry.id} is ${entry.status}`));
  return new Failure("CONTEXT_MODULE_INCOMPLETE", `Selected modules must be complete: ${names}.`).toJSON();
}

function refusalProblem(scopes: readonly Scope[], counts: (refusal: Refusal) => boolean): Reason | undefined {
  const refused = scopes.flatMap((scope) => scope.refused);
  for (const refusal of (Object.keys(REFUSALS) as Refusal[]).filter(counts)) {
    const paths = refused.filter((file) => file.refusal === refusal).map(({ path }) => path);
    if (paths.length === 0) continue;
    const [code, wording] = REFUSALS[refusal];
    const hint =
      refusal === "notFound" ? UPDATE_HINT : "Take it out of `manifest.files`, then run `taphound context rehash`.";
    return { code, message: `Evidence that ${wording}: ${listed(paths)}.`, hint };
  }
  return undefined;
}

function inventoryProblem(scopes: readonly Scope[]): Reason | undefined {
  const ids = scopes.filter(({ inventoryChanged }) => inventoryChanged).map(({ id }) => id);
  if (ids.length === 0) return undefined;
  const message = `Files were added to or removed from ${listed(ids)}.`;
  return { code: "CONTEXT_SCHEMA_INVALID", message, hint: UPDATE_HINT };
}
