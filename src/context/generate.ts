import { existsSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "../platform/failure.ts";
import { isInside, jsonText, portablePath } from "../platform/files.ts";
import type { Env } from "../platform/runtime.ts";
import { count, listed } from "../platform/text.ts";
import { mayReplace, writeUserFile } from "../platform/user-file.ts";
import { mapYielding } from "../platform/yield.ts";
import { hasComments } from "../workspace/json-comments.ts";
import { WORKSPACE } from "../workspace/layout.ts";
import { analyzeProject } from "./analysis/analyze.ts";
import { type Choice, identityOf } from "./analysis/identity.ts";
import { evidenceDrift, readEvidence } from "./check/drift.ts";
import { configuredProject } from "./configured-project.ts";
import { Manifests, manifestPath } from "./gradle/manifest.ts";
import { type GradleProject, readGradleProject } from "./gradle/project.ts";
import { type ModuleRecord, mergeRecords, writtenCount } from "./merge.ts";
import { ProjectFiles } from "./store/project-files.ts";
import { type ContextIndex, DEFAULT_POLICY, type EvidenceFile, type ModuleEntry } from "./store/schema.ts";
import {
  entryFor,
  hashOfFile,
  indexPathOf,
  readContext,
  readShard,
  type StoredShard,
  shardToStore,
  writeContext,
} from "./store/store.ts";
import { notesOnToolkit } from "./toolkit.ts";

export interface GenerateFlags extends Choice {
  context?: string;
  force?: boolean;
}

export interface Generated {
  packageName: string;
  launchActivity: string;
  indexHash: string;
  contextPath: string;
  configWritten: boolean;
  modules: (Pick<ModuleEntry, "id" | "projectDir" | "kind" | "status" | "contextPath" | "sha256"> & {
    evidenceCount: number;
    /** Summary entries that someone else wrote, and that were kept. */
    keptCount: number;
  })[];
  /** What could not be read, and what needs a second look. */
  notes: string[];
}

type StoredRecord = ModuleRecord & StoredShard;

interface Earlier {
  index: ContextIndex;
  indexText: string;
  records: Map<string, StoredRecord & { contextPath: string }>;
}

/** Makes or updates the Context from the Gradle files and the sources, and writes the config if there is none. */
export async function generateContext(
  root: string,
  flags: GenerateFlags,
  { env, signal }: { env: Env; signal: AbortSignal },
): Promise<Generated> {
  const files = new ProjectFiles(root);
  const indexPath = indexPathOf(root, flags.context);
  if (!isInside(root, indexPath)) throw new Failure("CONFIG_INVALID", `--context ${indexPath} is outside the project.`);
  const indexHash = hashOfFile(indexPath);
  const project = readGradleProject(files);
  const manifests = new Manifests(files);
  const { configured, isDeclared, ...app } = chooseApp(project, manifests, flags, env);
  const earlier = indexHash && !flags.force ? readEarlier(root, indexPath) : undefined;
  const notes = [...project.notes, ...notesOnToolkit(files)];
  const { modules } = await analyzeProject(project, { manifests, notes, signal });
  const ids = new Set(modules.map(({ id }) => id));
  const gone = [...(earlier?.records ?? [])].filter(([id]) => !ids.has(id));
  refuseToDiscard(gone);

  if (!isDeclared) notes.push(`no application's manifest declares ${app.launchActivity}; check \`run.activity\``);
  const ownBuildFiles = new Set(project.modules.map(({ buildFile }) => buildFile));
  const sharedFiles = project.buildFiles.filter((path) => !ownBuildFiles.has(path));
  const indexEvidence = readEvidence(files, sharedFiles.length > 0 ? sharedFiles : project.buildFiles);
  const pathFor = shardPaths(portablePath(root, join(dirname(indexPath), "modules")), earlier);
  const shards = new Map<string, string>();

  const results = await mapYielding(modules, signal, async (freshRecord) => {
    const { id, kind, shard: fresh } = freshRecord;
    const contextPath = pathFor(id);
    const old = flags.force ? undefined : (earlier?.records.get(id) ?? readUnlisted(files, contextPath, freshRecord));
    const evidence = withEarlierEvidence(files, fresh.manifest.files, old?.shard.manifest.files);
    // A shard needs one file as evidence, so a module that has none cites the settings script.
    fresh.manifest.files =
      evidence.length > 0 ? evidence : [indexEvidence.find(({ path }) => /settings\.gradle/.test(path)) ?? []].flat();
    const { shard, dependsOn } = mergeRecords(freshRecord, old);
    const keptCount = old ? writtenCount(shard) : 0;
    if (old && keptCount > 0 && (await hasDrifted(files, old.shard.manifest.files, signal))) {
      notes.push(`${id}: its sources changed, so check the ${count(keptCount, "written summary item")} that it keeps`);
    }
    const stored = shardToStore(shard, old);
    shards.set(contextPath, stored.text);
    const known = dependsOn.filter((other) => ids.has(other));
    const entry = entryFor({ id, projectDir: shard.projectDir, kind, contextPath, dependsOn: known }, stored);
    return { entry, evidenceCount: shard.manifest.files.length, keptCount };
  });

  const index: ContextIndex = {
    ...(earlier?.index.$schema && { $schema: earlier.index.$schema }),
    version: 2,
    ...app,
    manifest: { version: 1, files: withEarlierEvidence(files, indexEvidence, earlier?.index.manifest.files) },
    interactionPolicy: earlier?.index.interactionPolicy ?? DEFAULT_POLICY,
    modules: results.map(({ entry }) => entry),
  };
  const newHash = await writeContext(
    { files, indexPath, indexHash, indexText: earlier?.indexText, index, shards },
    signal,
  );
  for (const [, { contextPath }] of gone) rmSync(join(root, contextPath), { force: true });
  if (!configured) {
    const run = { packageName: app.packageName, activity: app.launchActivity };
    writeUserFile(resolve(root, WORKSPACE.config), jsonText({ version: 1, run }), {});
  }
  return {
    ...app,
    indexHash: newHash,
    contextPath: portablePath(root, indexPath),
    configWritten: !configured,
    modules: results.map(({ entry: { id, projectDir, kind, status, contextPath, sha256 }, ...counts }) => ({
      id,
      projectDir,
      kind,
      status,
      ...counts,
      contextPath,
      sha256,
    })),
    notes: [...new Set(notes)],
  };
}

function chooseApp(
  project: GradleProject,
  manifests: Manifests,
  flags: Choice,
  env: Env,
): { packageName: string; launchActivity: string; configured: boolean; isDeclared: boolean } {
  const config = configuredProject(project.files.root, {}, env);
  const choice = { package: flags.package ?? config?.packageName, activity: flags.activity ?? config?.launchActivity };
  const { packageName, launchActivity, candidates, undecided = [], declared } = identityOf(project, manifests, choice);
  if (!packageName || !launchActivity) {
    const message = undecided.map(({ field, reasons }) => `Cannot tell the ${field}: ${reasons.join("; ")}.`).join(" ");
    throw new Failure("IDENTITY_INSPECTION_FAILED", message, {
      hint: `Pass ${undecided.map(({ flag }) => `\`${flag}\``).join(" and ")}.`,
      details: { candidates, undecided },
    });
  }
  if (config && (config.packageName !== packageName || (config.launchActivity ?? launchActivity) !== launchActivity)) {
    throw new Failure("CONFIG_INVALID", `${config.configPath} names another package or Activity than the flags do.`, {
      hint: "Change `run` in the config, or leave out the flags.",
    });
  }
  if (!project.modules.some(({ kind }) => kind === "application")) adoptApplication(project, manifests, launchActivity);
  return {
    packageName,
    launchActivity,
    configured: config !== undefined,
    isDeclared: declared.includes(launchActivity),
  };
}

/** Where no module could be seen to be an application, the one that declares the launch Activity is taken for it. */
function adoptApplication({ modules }: GradleProject, manifests: Manifests, launchActivity: string): void {
  const owner = modules.find((module) =>
    manifests.read(module, manifestPath(module, "main") ?? "")?.activities.some(({ name }) => name === launchActivity),
  );
  if (owner) owner.kind = "application";
  else throw new Failure("MODULE_DISCOVERY_FAILED", `No module is an application, or declares ${launchActivity}.`);
}

function readEarlier(root: string, indexPath: string): Earlier {
  return readOrRefuse(() => {
    const context = readContext(root, indexPath);
    const records: Earlier["records"] = new Map();
    for (const entry of context.index.modules) {
      const { id, contextPath, dependsOn } = entry;
      if (existsSync(join(root, contextPath)))
        records.set(id, { ...readShard(context, entry), contextPath, dependsOn });
    }
    return { index: context.index, indexText: context.indexText, records };
  });
}

/** A shard may be there though this index does not list it: the index was deleted, or another shares the folder. */
function readUnlisted(files: ProjectFiles, contextPath: string, fresh: ModuleRecord): StoredRecord | undefined {
  if (mayReplace(join(files.root, contextPath), {})) return undefined;
  const { moduleId: id, projectDir } = fresh.shard;
  return readOrRefuse(() => ({ ...readShard({ files }, { id, projectDir, contextPath }), dependsOn: fresh.dependsOn }));
}

function readOrRefuse<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure("CONTEXT_ALREADY_EXISTS", `The Project Context that is there cannot be kept: ${error.message}`, {
      hint: "Correct it, or pass `--force` to replace it.",
    });
  }
}

function refuseToDiscard(gone: readonly [string, StoredRecord][]): void {
  const ids = gone.filter(([, { shard, text }]) => writtenCount(shard) > 0 || hasComments(text)).map(([id]) => id);
  if (ids.length === 0) return;
  throw new Failure(
    "CONTEXT_ALREADY_EXISTS",
    `The build no longer has ${listed(ids)}, whose shard holds written work.`,
    {
      hint: "Move what you need to another shard and delete this one, or pass `--force` to start the whole Context anew.",
    },
  );
}

async function hasDrifted(
  files: ProjectFiles,
  evidence: readonly EvidenceFile[],
  signal: AbortSignal,
): Promise<boolean> {
  const { changedPaths, refused } = await evidenceDrift(files, evidence, signal);
  return changedPaths.length + refused.length > 0;
}

/** Adds the files that someone else cited and that still exist, and keeps the confidence given to each. */
function withEarlierEvidence(
  files: ProjectFiles,
  fresh: readonly EvidenceFile[],
  earlier: readonly EvidenceFile[] = [],
): EvidenceFile[] {
  const confidences = new Map(earlier.map(({ path, confidence }) => [path, confidence]));
  const freshPaths = new Set(fresh.map(({ path }) => path));
  const cited = readEvidence(
    files,
    [...confidences.keys()].filter((path) => !freshPaths.has(path)),
  );
  return [...fresh, ...cited].map((file) => ({ ...file, confidence: confidences.get(file.path) ?? file.confidence }));
}

/** `:feature:cart` is feature-cart.json. Names that would clash, on any file system, get a number. */
function shardPaths(folder: string, earlier: Earlier | undefined): (id: string) => string {
  const taken = new Set([...(earlier?.records.values() ?? [])].map(({ contextPath }) => contextPath.toLowerCase()));
  return (id) => {
    const kept = earlier?.records.get(id)?.contextPath;
    if (kept) return kept;
    const stem =
      id
        .replace(/^:/, "")
        .replace(/[^\p{L}\p{N}_]/gu, "-")
        .slice(0, 80)
        .toWellFormed() || "root";
    for (let number = 1; ; number++) {
      const path = `${folder}/${stem}${number > 1 ? `-${number}` : ""}.json`;
      if (taken.size < taken.add(path.toLowerCase()).size) return path;
    }
  };
}
