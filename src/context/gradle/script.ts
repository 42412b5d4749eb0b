import { resolve } from "node:path";
import { isInside, portablePath } from "../../platform/files.ts";
import { parseProperties } from "../../platform/properties.ts";
import type { ProjectFiles } from "../store/project-files.ts";
import { Symbols } from "./symbols.ts";
import { argumentOf, type Phrase, statementsOf } from "./syntax.ts";
import { is, literalOf, type Token, tokenize } from "./tokens.ts";
import { evaluate, type Members, Scope, textOf, type Value } from "./values.ts";
import type { Call, Frame } from "./walk.ts";

export interface Script {
  path: string;
  statements: Phrase[];
  /** `file:line: why`, if part of the file could not be read. */
  problem: string | undefined;
}

/** The build's files, each read once, with a record of those that were used. */
export class BuildFiles {
  readonly used = new Set<string>();
  readonly #scripts = new Map<string, Script | undefined>();

  constructor(readonly files: ProjectFiles) {}

  text(path: string): string | undefined {
    const text = this.files.text(path);
    if (text !== undefined) this.used.add(path);
    return text;
  }

  /** The first of the files that exists. */
  script(...paths: string[]): Script | undefined {
    for (const path of paths) {
      if (!this.#scripts.has(path)) this.#scripts.set(path, this.#parse(path));
      const script = this.#scripts.get(path);
      if (script) return script;
    }
    return undefined;
  }

  /** Where `path` leads from `folder`, relative to the project; undefined outside it. */
  locate(folder: string, path: string): string | undefined {
    const { root } = this.files;
    const target = resolve(root, folder, path);
    return isInside(root, target) ? portablePath(root, target) || "." : undefined;
  }

  #parse(path: string): Script | undefined {
    const text = this.text(path);
    if (text === undefined) {
      if (this.files.read(path) === "notFound") return undefined;
      return { path, statements: [], problem: `${path}: cannot be read, is over 1 MiB or lies outside the project` };
    }
    const { tokens, problem } = tokenize(text.replace(/\r\n?/g, "\n"), /\.kts?$/.test(path) ? "kotlin" : "groovy");
    const place = problem && `${path}:${problem.line}: ${problem.message}`;
    return { path, statements: statementsOf(tokens), problem: place };
  }
}

/** What `project` and `settings` are to a script: folders, catalogs, extra properties and gradle.properties. */
export class GradleObject implements Members {
  readonly extra = new Map<string, Value>();
  readonly root: GradleObject;
  /** Android's namespace so far, which scripts like to use again for the application id. */
  namespace: Value;
  readonly #properties: Map<string, string>;

  constructor(
    readonly build: BuildFiles,
    readonly dir: string,
    readonly catalogs: ReadonlyMap<string, Members>,
    readonly parent?: GradleObject,
  ) {
    this.root = parent?.root ?? this;
    this.#properties = parseProperties(build.text(inFolder(dir, "gradle.properties")) ?? "");
  }

  get(name: string): Value {
    if (/^(project|settings|ext|extra|properties|getProperties|providers)$/.test(name)) return this;
    if (name === "rootProject") return this.root;
    if (name === "rootDir" || name === "settingsDir") return this.root.get("projectDir");
    if (name === "projectDir") return resolve(this.build.files.root, this.dir);
    return this.catalogs.get(name) ?? this.#property(name);
  }

  #property(name: string): Value {
    if (this.extra.has(name)) return this.extra.get(name);
    if (this.#properties.has(name) || !this.parent) return this.#properties.get(name);
    return this.parent.#property(name);
  }

  /** Takes in a call if it sets an extra property. */
  absorb({ path, args, scope, certain, operator, chain }: Call): boolean {
    const [head, member] = chain.links;
    // The call changes a map in place, so its earlier value can no longer be trusted.
    if (head && member && operator && this.#property(head.name) instanceof Map) this.extra.set(head.name, undefined);
    const at = path.findLastIndex((segment) => segment === "ext" || segment === "extra");
    const holder = path[at - 1] === "rootProject" ? this.root : this;
    const inner =
      at < 0 ? (operator && path.length === 1 && this.extra.has(path[0] ?? "") ? path : []) : path.slice(at + 1);
    // `extra.set("name", value)` names the property in its first argument.
    const name = inner[0] ?? (at >= 0 && args.length === 2 ? textOf(evaluate(args[0] ?? [], scope)) : undefined);
    const value = args.at(-1);
    if (name === undefined || !value || is(value[0], "{")) return false;
    holder.extra.set(name, certain && inner.length <= 1 && operator !== "+=" ? evaluate(value, scope) : undefined);
    return true;
  }
}

export function inFolder(folder: string, name: string): string {
  return folder === "." ? name : `${folder}/${name}`;
}

/** Where the walk of a script starts. */
export function frameOf(script: Script, project: GradleObject, shared?: Symbols): Frame {
  const symbols = new Symbols(shared);
  symbols.add(script.path, script.statements, "script");
  return { file: script.path, path: [], scope: scopeOf(project, symbols), symbols, certain: true };
}

export function scopeOf(project: GradleObject, symbols: Symbols): Scope {
  // Inside a block these mean the block's own object, whatever gradle.properties says.
  const shadowed = /^(name|applicationId|applicationIdSuffix)$/;
  const get = (name: string): Value => {
    if (name === "namespace") return project.namespace;
    if (symbols.has(name) && !project.catalogs.has(name)) return symbols.get(name);
    return shadowed.test(name) ? undefined : project.get(name);
  };
  return new Scope(project, { get }).child();
}

/** What `apply from: x`, `apply(from = x)` or `apply { from(x) }` names, or the like for `plugin`. */
export function appliedBy({ name, args, path, chain }: Call, key: "from" | "plugin"): Phrase | undefined {
  if (name === "apply") return args.map(argumentOf).find((arg) => arg.name === key)?.value;
  return name === key && path.length === 1 && chain.links.length === 1 ? args[0] : undefined;
}

/** The fixed words of an expression, for telling what an unreadable one is about. */
export function wordsOf(phrase: readonly Token[]): string {
  return phrase
    .map((token) => literalOf(token) ?? (token.inner.length > 0 ? wordsOf(token.inner) : token.text))
    .join(" ");
}

/** Whether it names a framework's own script or build. Those are absent from a checkout, and set no application id. */
export function isFrameworkPath(phrase: Phrase): boolean {
  return /node_modules|flutter|react-?native|react\.gradle|\bexpo(?!r)|sentry|cordova/i.test(wordsOf(phrase));
}
