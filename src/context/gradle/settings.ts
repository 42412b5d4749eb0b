import { join, posix } from "node:path";
import { listFiles } from "../../platform/files.ts";
import { parseCatalog } from "./properties.ts";
import { appliedBy, type BuildFiles, frameOf, GradleObject, inFolder, isFrameworkPath, type Script } from "./script.ts";
import { evaluate, type Members, textOf, textsOf } from "./values.ts";
import { type Call, Walker } from "./walk.ts";

export interface IncludedProject {
  id: string;
  /** Undefined if it lies outside the project, or cannot be told. */
  dir: string | undefined;
  buildFileName?: string;
}

export interface Settings {
  projects: IncludedProject[];
  /** The folders of included builds; undefined for one outside the project. */
  builds: (string | undefined)[];
  catalogs: Map<string, Members>;
  /** Why the list of projects may be incomplete. */
  notes: string[];
}

const MAX_MODULE_DEPTH = 4;

/** Settings plugins that add the modules of Flutter plugins or npm packages. */
const AUTOLINKERS = /flutter-plugin-loader|react\.settings|expo-autolinking/;

export function readSettings(build: BuildFiles, rootDir: string, script: Script | undefined): Settings {
  const projects = new Map<string, IncludedProject>();
  const settings: Settings = { projects: [], builds: [], catalogs: new Map(), notes: [] };
  const gradle = new GradleObject(build, rootDir, settings.catalogs);
  const applied = new Set<Script>();
  const note = ({ place }: Call, message: string): void => void settings.notes.push(`${place}: ${message}`);
  const located = (call: Call, phrase = call.args[0] ?? []): string | undefined => {
    const path = textOf(evaluate(phrase, call.scope));
    return path === undefined ? undefined : build.locate(rootDir, path);
  };

  const addCatalog = (name: string, path: string | undefined): void => {
    const text = path && build.text(path);
    const catalog = text ? parseCatalog(text) : undefined;
    if (catalog) settings.catalogs.set(name, catalog);
    else if (text) settings.notes.push(`${path}: is not valid TOML`);
  };

  let isIncludedByCode = false;
  const includedByCode = (call: Call): void => {
    isIncludedByCode = true;
    note(call, "modules are included by code, so every folder with a build script is taken for one");
  };

  const include = (call: Call): void => {
    for (const name of textsOf(call.args, call.scope)) {
      if (name === undefined) includedByCode(call);
      if (!name || name === ":") continue;
      const id = idOf(name);
      if (!call.certain) note(call, `${id} is included only under a condition`);
      const folder = id.slice(1).replaceAll(":", "/");
      if (projects.has(id)) continue;
      projects.set(id, { id, dir: build.locate(rootDir, call.name === "includeFlat" ? `../${folder}` : folder) });
    }
  };

  const configure = (call: Call): void => {
    const { name, path, args, scope } = call;
    const project = path.at(-3) === "project" ? projects.get(idOf(path.at(-2) ?? "")) : undefined;
    const value = textOf(evaluate(args[0] ?? [], scope));
    if (!project || value === undefined) {
      if (name !== "name") note(call, `a ${name} is set by code`);
      if (project && name === "projectDir") project.dir = undefined;
    } else if (name === "projectDir") project.dir = build.locate(rootDir, value);
    else if (name === "buildFileName") project.buildFileName = value;
    else {
      project.id = project.id.replace(/[^:]*$/, () => value);
      projects.set(project.id, project);
    }
  };

  const walk = (next: Script): void => {
    if (applied.size === applied.add(next).size) return;
    if (next.problem) settings.notes.push(next.problem);
    walker.walk(next.statements, frameOf(next, gradle));
  };

  const walker = new Walker({
    exhausted: (place) => void settings.notes.push(`${place}: the script is too long to follow`),
    call(call) {
      const { name, path, args, scope } = call;
      const from = appliedBy(call, "from");
      if (gradle.absorb(call)) return true;
      if (from) {
        const target = located(call, from);
        const other = target ? build.script(target) : undefined;
        if (other) walk(other);
        else note(call, "an applied script cannot be read, and may include more modules");
      } else if (name === "include" || name === "includeFlat") include(call);
      else if (name === "includeBuild") {
        if (!isFrameworkPath(args.flat())) settings.builds.push(located(call));
      } else if (name === "from" && path.at(-3) === "versionCatalogs") addCatalog(path.at(-2) ?? "", located(call));
      else if (/^(projectDir|buildFileName|name)$/.test(name) && args.length > 0) configure(call);
      else if (name === "id" && textsOf(args, scope).some((id) => AUTOLINKERS.test(id ?? ""))) {
        note(call, "a plugin adds more modules at build time");
      } else if (path.length === 1 && /^include/.test(name) && call.symbols.functions(name).length === 0) {
        includedByCode(call);
      }
      return undefined;
    },
  });

  addCatalog("libs", inFolder(rootDir, "gradle/libs.versions.toml"));
  if (script) walk(script);
  const known = [...new Set(projects.values())];
  const taken = new Set(known.flatMap(({ id, dir }) => [id, dir]));
  const found = isIncludedByCode
    ? scriptFolders(build.files.root, rootDir).filter(({ id, dir }) => !taken.has(id) && !taken.has(dir))
    : [];
  return { ...settings, projects: [...known, ...found] };
}

/** The folders with a build script, but for those of other builds. */
function scriptFolders(root: string, rootDir: string): IncludedProject[] {
  const scripts = listFiles(join(root, rootDir), (entry, path) =>
    entry.isDirectory()
      ? !/^(\.|(build|buildSrc|node_modules|src)$)/.test(entry.name) && path.split("/").length <= MAX_MODULE_DEPTH
      : /^(build|settings)\.gradle(\.kts)?$/.test(entry.name) && path.includes("/"),
  );
  const otherBuilds = scripts
    .filter((path) => posix.basename(path).startsWith("settings"))
    .map((path) => `${posix.dirname(path)}/`);
  const folders = scripts.filter((path) => !otherBuilds.some((folder) => path.startsWith(folder))).map(posix.dirname);
  return [...new Set(folders)].map((folder) => ({
    id: `:${folder.replaceAll("/", ":")}`,
    dir: inFolder(rootDir, folder),
  }));
}

function idOf(name: string): string {
  return name.startsWith(":") ? name : `:${name}`;
}
