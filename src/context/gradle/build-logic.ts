import { posix } from "node:path";
import { parseProperties } from "../../platform/properties.ts";
import { filesUnder, isTestFile } from "../check/inventory.ts";
import { type BuildFiles, frameOf, GradleObject, inFolder, type Script } from "./script.ts";
import type { Settings } from "./settings.ts";
import { type Routine, Symbols } from "./symbols.ts";
import { chainOf, lambdaOf, type Phrase, splitAt } from "./syntax.ts";
import { is, type Token } from "./tokens.ts";
import { textsOf } from "./values.ts";
import { Walker } from "./walk.ts";

/** The project's own plugins and helper code: `buildSrc` and the included builds. */
export interface BuildLogic {
  symbols: Symbols;
  scriptPlugins: Map<string, Script>;
  /** Undefined for a plugin that is registered here, but whose code was not found. */
  classPlugins: Map<string, Routine | undefined>;
  /** `file:line` of each statement that sets an application id. If a walk never meets one, the id that it found is in doubt. */
  idSetters: Set<string>;
  /** Part of it could not be read, so a plugin that is not here may still be the project's own. */
  incomplete: boolean;
}

const BUILDS_PLUGINS = /kotlin-dsl|gradle-plugin|gradlePlugin|gradleApi/;
const BUILD_SCRIPT = /(^|\/)build\.gradle(\.kts)?$/;

export function readBuildLogic(build: BuildFiles, rootDir: string, { builds, catalogs }: Settings): BuildLogic {
  const { files } = build;
  const logic: BuildLogic = {
    symbols: new Symbols(),
    scriptPlugins: new Map(),
    classPlugins: new Map(),
    idSetters: new Set(),
    incomplete: false,
  };
  const classes = new Map<string, string>();
  const buildSrc = inFolder(rootDir, "buildSrc");

  for (const folder of new Set([buildSrc, ...builds])) {
    const paths = folder && folder !== rootDir ? filesUnder(files, folder) : [];
    if (paths.length === 0 && folder !== buildSrc) logic.incomplete = true;
    const scripts = paths.filter((path) => BUILD_SCRIPT.test(path) && BUILDS_PLUGINS.test(files.text(path) ?? ""));
    if (scripts.length === 0 && folder !== buildSrc) continue;

    for (const path of paths.filter((source) => source.includes("/src/") && !isTestFile(source))) {
      const name = posix.basename(path);
      if (path.includes("META-INF/gradle-plugins/")) {
        const className = parseProperties(build.text(path) ?? "").get("implementation-class");
        if (className) classes.set(name.replace(/\.properties$/, ""), className);
      }
      const script = /\.(kts?|java|groovy|gradle)$/.test(name) ? build.script(path) : undefined;
      if (!script) continue;
      if (script.problem) logic.incomplete = true;
      findIdSetters(script.statements, path, logic.idSetters);
      const id = /^(.+)\.gradle(\.kts)?$/.exec(name)?.[1];
      if (id) logic.scriptPlugins.set(packagePrefix(script) + id, script);
      else logic.symbols.add(path, script.statements, "constants");
    }
    for (const script of scripts.flatMap((path) => build.script(path) ?? [])) {
      readRegistrations(script, new GradleObject(build, posix.dirname(script.path), catalogs), classes, logic);
    }
  }
  for (const [id, className] of classes) {
    logic.classPlugins.set(id, logic.symbols.plugins.get(className.replace(/.*\./, "")));
  }
  return logic;
}

function readRegistrations(
  script: Script,
  project: GradleObject,
  classes: Map<string, string>,
  logic: BuildLogic,
): void {
  let pending: Record<string, string | undefined> = {};
  new Walker({
    exhausted() {
      logic.incomplete = true;
    },
    call({ name, path, args, scope }) {
      if ((name !== "id" && name !== "implementationClass") || path.length < 3) return undefined;
      pending[name] = textsOf(args, scope)[0];
      if (Object.keys(pending).length < 2) return true;
      if (pending.id) classes.set(pending.id, pending.implementationClass ?? "");
      else logic.incomplete = true;
      pending = {};
      return true;
    },
  }).walk(script.statements, frameOf(script, project));
}

/** A precompiled script's id begins with its package. */
function packagePrefix({ statements }: Script): string {
  const name = statements.find(([first]) => is(first, "package"))?.slice(1);
  return name ? `${name.map(({ text }) => text).join("")}.` : "";
}

function findIdSetters(statements: readonly Phrase[], file: string, places: Set<string>): void {
  for (const statement of statements) {
    const { links, rest } = chainOf(statement);
    const link = links.findLast(({ name }) => name !== "set");
    const sets = is(rest[0], "=", "+=") || rest[0]?.kind === "string" || links.at(-1)?.args?.length;
    if (sets && /^(setA|a)pplicationId(Suffix)?$/.test(link?.name ?? "")) places.add(`${file}:${statement[0]?.line}`);
    findIdSetters(statement.flatMap(statementsIn), file, places);
  }
}

/** The statements of a block, or of the closures among arguments. */
function statementsIn(token: Token): Phrase[] {
  if (is(token, "{")) return lambdaOf(token).statements;
  const [before = [], ...bodies] = token.kind === "group" ? splitAt(token.inner, "->") : [];
  return [...before.flatMap(statementsIn), ...bodies];
}
