/** Which module a file, an element or an Activity belongs to. It is read from the source, so it needs no Context. */
import { type Locator, RELATIONS } from "../screen/locator-schema.ts";
import { remembered } from "../screen/memo.ts";
import { normalize, shortId } from "../screen/node.ts";
import { textTest } from "../screen/text-match.ts";
import { type AnalyzedModule, analyzeProject } from "./analysis/analyze.ts";
import { categoryOf } from "./check/inventory.ts";
import { Manifests } from "./gradle/manifest.ts";
import { readGradleProject } from "./gradle/project.ts";
import { ProjectFiles } from "./store/project-files.ts";
import { fits, piecesOf } from "./templates.ts";

export type Module = AnalyzedModule;

/** The modules that have each id, or each text. */
class Words {
  readonly #modules = new Map<string, Set<Module>>();
  readonly #answers = new Map<string, Module[]>();
  #templates: [string[], Set<Module>][] | undefined;

  add(word: string | undefined, module: Module): void {
    if (word) remembered(this.#modules, normalize(word), () => new Set()).add(module);
  }

  find(word: string, locator: Locator): Module[] {
    const { match = "exact", ignoreCase } = locator;
    return remembered(this.#answers, `${match} ${ignoreCase} ${word}`, () => {
      if (match !== "exact" || ignoreCase) {
        const test = textTest(word, locator);
        return [...this.#modules].flatMap(([known, modules]) => (test(known) ? [...modules] : []));
      }
      this.#templates ??= [...this.#modules]
        .map(([known, modules]): [string[], Set<Module>] => [piecesOf(known), modules])
        .filter(([pieces]) => pieces.length > 1);
      const filled = this.#templates.flatMap(([pieces, modules]) => (fits(pieces, word) ? [...modules] : []));
      return [...(this.#modules.get(normalize(word)) ?? []), ...filled];
    });
  }
}

export class ModuleMap {
  readonly modules: readonly Module[];
  readonly #byId: Map<string, Module>;
  readonly #byFolder = new Map<string, Module>();
  readonly #byActivity = new Map<string, Module>();
  readonly #ids = new Words();
  readonly #texts = new Words();
  readonly #strings = new Words();
  readonly #used = new Map<Module, Set<Module>>();

  static async of(root: string, signal: AbortSignal): Promise<ModuleMap> {
    const files = new ProjectFiles(root);
    const analysis = { manifests: new Manifests(files), notes: [], signal, withoutEvidence: true };
    return new ModuleMap((await analyzeProject(readGradleProject(files), analysis)).modules);
  }

  private constructor(modules: readonly Module[]) {
    this.modules = modules;
    this.#byId = new Map(modules.map((module) => [module.id, module]));
    for (const module of modules) {
      const { projectDir, summary } = module.shard;
      if (!isToolkit(module)) this.#byFolder.set(projectDir, module);
      for (const { name } of summary.activities) this.#byActivity.set(name, module);
      for (const { text } of summary.strings ?? []) this.#strings.add(text, module);
      for (const { resourceId, text, contentDescription } of summary.elements) {
        this.#ids.add(resourceId, module);
        for (const words of [text, contentDescription]) this.#texts.add(words, module);
      }
    }
  }

  /** `path` starts at the project. The root's own module has only its `src/`. */
  ofFile(path: string): Module | undefined {
    const parts = path.split("/");
    for (let length = parts.length - 1; length > 0; length--) {
      const module = this.#byFolder.get(parts.slice(0, length).join("/"));
      if (module) return module;
    }
    const toolkit = this.modules.find(isToolkit);
    if (toolkit && /^(scripts|translations)$/.test(categoryOf(path) ?? "") && parts[0] !== "..") return toolkit;
    return parts[0] === "src" ? this.#byFolder.get(".") : undefined;
  }

  ofActivity(name: string | undefined): Module | undefined {
    return name ? this.#byActivity.get(name) : undefined;
  }

  /** The modules that show what the locator names, and those that only hold its text as a string. */
  ofLocator(locator: Locator): { showing: Module[]; holding: Module[] } {
    const parts = partsOf(locator);
    const texts = (words: Words): Module[] =>
      parts.flatMap((part) => textsOf(part).flatMap((text) => words.find(text, part)));
    const ids = parts.flatMap((part) => (part.resourceId ? this.#ids.find(shortId(part.resourceId), part) : []));
    return { showing: ids.length > 0 ? ids : texts(this.#texts), holding: texts(this.#strings) };
  }

  /** The module and all that it depends on. An application depends on every feature, and that does not count. */
  usedBy(module: Module): ReadonlySet<Module> {
    return remembered(this.#used, module, () => {
      const used = new Set([module]);
      for (const { kind, dependsOn } of used) {
        for (const other of dependsOn.flatMap((id) => this.#byId.get(id) ?? [])) {
          if (kind !== "application" || !hasScreens(other)) used.add(other);
        }
      }
      return used;
    });
  }
}

export function hasScreens({ shard: { summary } }: Module): boolean {
  return summary.activities.length + (summary.screens?.length ?? 0) > 0;
}

function isToolkit({ shard }: Module): boolean {
  return shard.inventory.categories.includes("scripts");
}

/** The locator, and those that it names its element's place by. */
export function partsOf(locator: Locator): Locator[] {
  return [locator, ...RELATIONS.flatMap((relation) => (locator[relation] ? partsOf(locator[relation]) : []))];
}

export function textsOf({ text, contentDescription, label }: Locator): string[] {
  return [text, contentDescription, label].filter((words) => words !== undefined);
}
