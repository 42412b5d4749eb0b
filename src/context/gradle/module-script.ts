import { AndroidBlock, onlyValue } from "./android-block.ts";
import type { BuildLogic } from "./build-logic.ts";
import { type Dependency, dependenciesOf } from "./dependencies.ts";
import { appliedBy, frameOf, type GradleObject, isFrameworkPath, type Script, scopeOf, wordsOf } from "./script.ts";
import { argumentOf, type Chain, type Link, type Phrase } from "./syntax.ts";
import { is } from "./tokens.ts";
import { CLOSURE, evaluate, textOf, textsOf } from "./values.ts";
import { type Call, type Frame, type Visitor, Walker } from "./walk.ts";

/** A block with which a parent configures the modules below it. */
export interface SharedBlock {
  /** The one module it is for, if it names one. */
  only: string | undefined;
  block: Phrase;
  frame: Frame;
}

const PUBLIC_PLUGIN = /^(com\.(android|google)|org\.(jetbrains|gradle)|androidx|kotlin|dagger|java|maven)\b/;

/** Reads one module's build script, with the scripts and the project's own plugins that it applies. */
export class ModuleScript implements Visitor {
  readonly android = new AndroidBlock();
  /** Each applied plugin, and whether it is applied for certain. */
  readonly plugins = new Map<string, boolean>();
  readonly dependencies: (Dependency & { place: string })[] = [];
  readonly shared: SharedBlock[] = [];
  /** `file:line: why` for code that could not be followed. */
  readonly unread: string[] = [];
  /** Where application ids were set. */
  readonly idPlaces = new Set<string>();

  readonly #walker = new Walker(this);
  readonly #applied = new Set<Script>();
  readonly #deferred: (() => void)[] = [];
  #inherited = false;

  constructor(
    readonly id: string,
    readonly project: GradleObject,
    readonly logic: BuildLogic,
  ) {}

  read(script: Script | undefined, inherited: readonly SharedBlock[]): this {
    this.#inherited = true;
    for (const { block, frame } of inherited.filter(({ only }) => only === undefined || only === this.id)) {
      this.#walker.walk([block], { ...frame, path: [], scope: frame.scope.child(this.project) });
    }
    this.#inherited = false;
    if (script) this.#apply(script, true);
    for (const run of this.#deferred) run();
    return this;
  }

  hasPlugin(id: string): boolean {
    return this.plugins.get(id) === true;
  }

  exhausted(place: string): void {
    this.unread.push(`${place}: the script is too long to follow`);
  }

  call(call: Call): boolean | undefined {
    if (this.project.absorb(call)) return true;
    const from = appliedBy(call, "from");
    const plugin = pluginOf(call);
    const dependencies = dependenciesOf(call);
    // A parent's condition mostly picks some modules out of all, and nothing here tells which.
    const maybeForOthers = this.#inherited && !call.certain;
    if (from) this.#applyFrom(call, from);
    else if (plugin !== undefined) {
      if (plugin && !maybeForOthers) this.#applyPlugin(call, plugin);
      return plugin === false;
    } else if (dependencies) {
      const known = dependencies.map((found) => (maybeForOthers ? { ...found, target: undefined } : found));
      this.dependencies.push(...known.map((dependency) => ({ ...dependency, place: call.place })));
      return dependencies.length > 0;
    } else if (call.name === "namespace") {
      if (!maybeForOthers || !this.project.namespace) this.android.absorb(call);
      this.project.namespace = onlyValue(this.android.namespace);
    } else if (this.android.absorb(call)) this.idPlaces.add(call.place);
    return undefined;
  }

  block({ name, args = [], block }: Link, frame: Frame, enter: (changes?: Partial<Frame>) => void): boolean {
    const [argument] = textsOf(args, frame.scope);
    const inherited = this.#inherited;
    const defer = (run: () => void): void => {
      this.#deferred.push(() => {
        this.#inherited = inherited;
        run();
      });
    };
    const picksProjects = name === "configure" && /(sub|all)projects|project \(?:/.test(wordsOf(args.flat()));
    if (
      block &&
      (name === "subprojects" || name === "allprojects" || picksProjects || (name === "project" && argument))
    ) {
      const only = name === "project" ? argument?.replace(/^:?/, ":") : undefined;
      const body = [{ ...block, kind: "word" as const, text: "run" }, block];
      this.shared.push({ only, block: body, frame: { ...frame, certain: frame.certain && !picksProjects } });
      if (name === "allprojects") enter({ path: [] });
    } else if ((name === "withPlugin" || name === "withId") && argument) {
      const enterIfApplied = (): void => {
        if (this.plugins.has(argument)) enter({ certain: frame.certain && this.hasPlugin(argument) });
      };
      if (this.plugins.has(argument)) enterIfApplied();
      else defer(enterIfApplied);
    } else if (name === "afterEvaluate" || name === "finalizeDsl") defer(enter);
    else return false;
    return true;
  }

  #apply(script: Script, certain: boolean): void {
    if (this.#applied.size === this.#applied.add(script).size) return;
    if (script.problem) this.unread.push(script.problem);
    this.#walker.walk(script.statements, { ...frameOf(script, this.project, this.logic.symbols), certain });
  }

  #applyFrom(call: Call, phrase: Phrase): void {
    const { build, dir, root } = this.project;
    const given = textOf(evaluate(phrase, call.scope));
    const folders = given === undefined ? [] : this.#inherited ? [dir, root.dir] : [dir];
    const script = build.script(...folders.flatMap((folder) => build.locate(folder, given ?? "") ?? []));
    if (script && !script.path.includes("node_modules/")) this.#apply(script, call.certain);
    else if (!isFrameworkPath(phrase)) this.unread.push(`${call.place}: an applied script cannot be read`);
  }

  #applyPlugin({ place, scope, certain }: Call, plugin: Phrase | { className: string }): void {
    const { symbols, scriptPlugins, classPlugins, incomplete } = this.logic;
    const byClass = "className" in plugin;
    const value = byClass ? plugin.className : evaluate(plugin, scope);
    // Kotlin's own `apply(block)` is no plugin.
    if (value === CLOSURE) return;
    const named = textOf(value);
    if (named === undefined) {
      this.unread.push(`${place}: cannot tell which plugin is applied`);
      return;
    }
    const id = named === "android" ? "com.android.application" : named;
    const isNew = !this.plugins.has(id);
    this.plugins.set(id, certain || this.hasPlugin(id));
    if (!isNew) return;
    const script = scriptPlugins.get(id);
    const routine = byClass ? symbols.plugins.get(id) : classPlugins.get(id);
    if (script) this.#apply(script, certain);
    else if (routine) {
      this.#walker.run(routine, [], { file: "", path: [], scope: scopeOf(this.project, symbols), symbols, certain });
    } else if (classPlugins.has(id) || (incomplete && !byClass && !PUBLIC_PLUGIN.test(id))) {
      this.unread.push(`${place}: the code of the plugin ${id} cannot be read`);
    }
  }
}

/** The plugin that a call applies: an expression for its id, or its class. False is `apply false`. */
function pluginOf(call: Call): Phrase | { className: string } | false | undefined {
  const { name, path, args, chain } = call;
  const [head] = chain.links;
  if (path[0] === "plugins" && (head?.name === "id" || head?.name === "alias")) return pluginInBlock(head, chain);
  const typeArgument = name === "apply" ? chain.links.at(-1)?.typeArgument : undefined;
  if (typeArgument) return { className: typeArgument };
  const positional = name === "apply" && args.length === 1 ? argumentOf(args[0] ?? []) : undefined;
  const phrase = appliedBy(call, "plugin") ?? (positional?.name ? undefined : positional?.value);
  const [first] = phrase ?? [];
  const isClass = first?.kind === "word" && /^[A-Z]\w*Plugin$/.test(first.text);
  return isClass ? { className: first.text } : phrase;
}

/** Reads one line of `plugins { }`. */
function pluginInBlock(head: Link, { links, rest }: Chain): Phrase | false {
  const words = [...rest, ...links.flatMap((link) => (link.name === "apply" ? (link.args?.flat() ?? []) : []))];
  if (words.some((token) => is(token, "false") || (is(token, "(") && is(token.inner[0], "false")))) return false;
  const end = rest.findIndex((token) => is(token, "version", "apply"));
  return head.args?.[0] ?? rest.slice(0, end < 0 ? undefined : end);
}
