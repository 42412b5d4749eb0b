import { posix } from "node:path";
import { Failure } from "../../platform/failure.ts";
import type { ProjectFiles } from "../store/project-files.ts";
import type { ModuleEntry } from "../store/schema.ts";
import { whereTheAppIs } from "../toolkit.ts";
import { AndroidBlock } from "./android-block.ts";
import { type BuildLogic, readBuildLogic } from "./build-logic.ts";
import { targetResolver } from "./dependencies.ts";
import { ModuleScript, type SharedBlock } from "./module-script.ts";
import { BuildFiles, GradleObject, inFolder, type Script } from "./script.ts";
import { type IncludedProject, readSettings } from "./settings.ts";

export interface GradleModule {
  id: string;
  /** Undefined if it has no folder inside the project. */
  dir: string | undefined;
  buildFile: string | undefined;
  kind: ModuleEntry["kind"];
  dependencies: { id: string; variant: string }[];
  android: AndroidBlock;
  /** `file:line: why` for each reason that what was read of an application may not be all. */
  doubts: string[];
}

export interface GradleProject {
  files: ProjectFiles;
  modules: GradleModule[];
  /** Every file that was read. */
  buildFiles: string[];
  /** Why modules or dependencies may be missing. */
  notes: string[];
}

/** React Native and Flutter keep the Gradle build in a folder of its own. */
const BUILD_ROOTS = [".", "android"];
const APPLICATION = "com.android.application";
const DYNAMIC_FEATURE = "com.android.dynamic-feature";
const OTHER_ANDROID = ["com.android.library", "com.android.test", DYNAMIC_FEATURE];

const scriptNames = (dir: string, name: string): string[] =>
  [`${name}.gradle`, `${name}.gradle.kts`].map((file) => inFolder(dir, file));

/** Reads a build's modules from its files alone. */
export function readGradleProject(files: ProjectFiles): GradleProject {
  const build = new BuildFiles(files);
  const rootDir = BUILD_ROOTS.find((dir) =>
    build.script(...scriptNames(dir, "settings"), ...scriptNames(dir, "build")),
  );
  if (!rootDir) {
    throw new Failure(
      "MODULE_DISCOVERY_FAILED",
      `${files.root} has no settings.gradle or build.gradle.`,
      whereTheAppIs(files),
    );
  }
  const settings = readSettings(build, rootDir, build.script(...scriptNames(rootDir, "settings")));
  const logic = readBuildLogic(build, rootDir, settings);
  const included = new Map(settings.projects.map((project) => [project.id, project]));

  type Read = { place: IncludedProject; script?: Script; result: ModuleScript; forChildren: SharedBlock[] };
  const done = new Map<string, Read>();
  /** Gradle runs a parent's script before its child's, whether or not the parent is included by name. */
  const read = (id: string): Read => {
    const known = done.get(id);
    if (known) return known;
    const parent = id === ":" ? undefined : read(id.replace(/:[^:]*$/, "") || ":");
    const place = included.get(id) ?? { id, dir: build.locate(rootDir, usualFolder(id)) };
    const script = place.dir === undefined ? undefined : build.script(...buildFileNames(place, place.dir));
    const project = new GradleObject(build, place.dir ?? rootDir, settings.catalogs, parent?.result.project);
    const inherited = parent?.forChildren ?? [];
    const result = new ModuleScript(id, project, logic).read(script, inherited);
    const entry = { place, script, result, forChildren: [...inherited, ...result.shared] };
    done.set(id, entry);
    return entry;
  };

  const rootIsModule =
    included.size === 0 || [APPLICATION, ...OTHER_ANDROID].some((plugin) => read(":").result.plugins.has(plugin));
  const ids = [...(rootIsModule ? [":"] : []), ...included.keys()];
  const all = ids.map(read);
  const resolveTarget = targetResolver(ids);
  const missed = missedIdSetters(logic, done.values());
  const notes = [...settings.notes];

  const modules = all.map(({ place: { id, dir }, script, result }): GradleModule => {
    if (dir === undefined || !files.isFolder(dir)) {
      notes.push(`${id} has no folder in the project, so it is unsupported`);
      const android = new AndroidBlock();
      return { id, dir: undefined, buildFile: undefined, kind: "library", dependencies: [], android, doubts: [] };
    }
    const dependencies = result.dependencies.flatMap(({ target, variant, place }) => {
      const other = resolveTarget(target, id);
      if (!other) notes.push(`${place}: a dependency cannot be matched to a module, so the list may be incomplete`);
      return other && other !== id ? [{ id: other, variant }] : [];
    });
    notes.push(...result.unread);
    const doubts = [...result.unread, ...missed];
    const kind = kindOf(id, result);
    if (kind === "application" && !result.plugins.has(APPLICATION)) {
      doubts.push(`${script?.path}: the plugin that makes ${id} an application cannot be read`);
    }
    return { id, dir, buildFile: script?.path, kind, dependencies, android: result.android, doubts };
  });
  return { files, modules, buildFiles: [...build.used].sort(), notes: [...new Set(notes)] };
}

/** Where Gradle looks for a module unless the settings move it. */
export function usualFolder(id: string): string {
  return id.slice(1).replaceAll(":", "/") || ".";
}

function buildFileNames({ id, buildFileName }: IncludedProject, dir: string): string[] {
  if (buildFileName) return [posix.join(dir, buildFileName)];
  // Builds that rename their scripts in a loop name each after its module.
  return [...scriptNames(dir, "build"), ...scriptNames(dir, id.replace(/.*:/, ""))];
}

function kindOf(id: string, { plugins, android }: ModuleScript): ModuleEntry["kind"] {
  const { options, doubts } = android.defaultConfig.applicationId;
  const hasId = options.some((option) => option !== null) || doubts.length > 0;
  if (plugins.has(APPLICATION) || (hasId && !OTHER_ANDROID.some((plugin) => plugins.has(plugin)))) return "application";
  return plugins.has(DYNAMIC_FEATURE) || /:features?([:_-]|$)/.test(id) ? "feature" : "library";
}

function missedIdSetters({ idSetters }: BuildLogic, read: Iterable<{ result: ModuleScript }>): string[] {
  const met = new Set([...read].flatMap(({ result }) => [...result.idPlaces]));
  return [...idSetters.difference(met)].map(
    (place) => `${place}: sets an application id, for modules that cannot be told`,
  );
}
