import { isTestName } from "../check/inventory.ts";
import { evaluate, guessesOf, textOf, textsOf } from "./values.ts";
import { type Call, EVERY, UNNAMED } from "./walk.ts";

/** The values that one setting may have (`null` is unset), and why that list may be wrong. */
export interface Setting {
  options: (string | null)[];
  doubts: string[];
}

export interface IdSettings {
  applicationId: Setting;
  applicationIdSuffix: Setting;
}

export interface Flavor extends IdSettings {
  dimension?: string;
}

/** The setting's value, if it can have only one. */
export function onlyValue({ options, doubts }: Setting): string | null | undefined {
  return options.length === 1 && doubts.length === 0 ? options[0] : undefined;
}

const unset = (): Setting => ({ options: [null], doubts: [] });
const unsetIds = (): IdSettings => ({ applicationId: unset(), applicationIdSuffix: unset() });

/** What a module's scripts say inside `android { }`. Of the build types only `debug` matters. */
export class AndroidBlock {
  readonly namespace = unset();
  readonly defaultConfig = unsetIds();
  readonly debug = unsetIds();
  readonly flavors = new Map<string, Flavor>();
  readonly dimensions: (string | undefined)[] = [];
  /** The manifest of each source set that moves it, relative to the module; undefined where it cannot be told. */
  readonly manifests = new Map<string, string | undefined>();
  /** Folders of sources and resources beside the usual ones, relative to the module. */
  readonly sourceFolders: string[] = [];
  /** Why any application id worked out from the above may be wrong. */
  readonly doubts: string[] = [];

  /** Takes in a call if it is one of this block's, and says whether it set an application id. */
  absorb(call: Call): boolean {
    const { name, path, args, scope } = call;
    const [container, element = ""] = path.slice(-3);
    if (path.at(-2) === "productFlavors" && declaresElement(call)) this.#flavor(name);
    if (args.length === 0 && name !== "getAt") return false;

    if (name === "applicationId" || name === "applicationIdSuffix") {
      this.#setId(call, name);
      return true;
    }
    if (name === "namespace") assign(this.namespace, call);
    else if (path.includes("flavorDimensions")) this.dimensions.push(...textsOf(args, scope));
    else if (container === "productFlavors" && name === "dimension") {
      if (element !== EVERY) this.#flavor(element).dimension = textsOf(args, scope)[0];
    } else if (name === "initWith" && (container === "productFlavors" || element === "debug")) {
      this.doubts.push(`${call.place}: ${element} copies its settings from another`);
    } else if (path.includes("sourceSets")) this.#setSources(call);
    return false;
  }

  #flavor(name: string): Flavor {
    const flavor = this.flavors.get(name) ?? unsetIds();
    this.flavors.set(name, flavor);
    return flavor;
  }

  #setId(call: Call, name: keyof IdSettings): void {
    const owner = call.path.at(-2) ?? "";
    const container = call.path.at(-3);
    const named = owner !== EVERY && owner !== UNNAMED;
    if (owner === "defaultConfig") assign(this.defaultConfig[name], call);
    else if (container === "productFlavors" && named) assign(this.#flavor(owner)[name], call);
    else if (container === "buildTypes" && named) {
      if (owner === "debug") assign(this.debug[name], call);
    } else if (!isBesideDebug(call.path)) this.doubts.push(`${call.place}: the ${name} is set by code`);
  }

  #setSources({ name, path, args, scope }: Call): void {
    const set = path[path.indexOf("sourceSets") + 1] ?? "";
    if (isTestName(set)) return;
    const targets = textsOf(args, scope);
    if (name === "srcFile" && path.includes("manifest")) this.manifests.set(set, targets[0]);
    if (name === "root") this.manifests.set(set, targets[0] && `${targets[0]}/AndroidManifest.xml`);
    if (name === "root" || path.some((segment) => /^srcDirs?$/.test(segment))) {
      this.sourceFolders.push(...targets.flatMap((target) => target ?? []));
    }
  }
}

/** Whether the path is that of a task's own property, or lies within a build type other than `debug`. */
function isBesideDebug(path: readonly string[]): boolean {
  const start = path.findLastIndex((segment) => segment === "tasks" || segment === "buildTypes");
  const inner = path.slice(start + (path[start] === "tasks" ? 2 : 1), -1);
  const mayBeDebug = inner.some((segment) => /^(debug|productFlavors|android|[*?])$/.test(segment));
  return start >= 0 && !mayBeDebug && (inner.length > 0 || path[start] === "tasks");
}

/** Tells `free { }` and `create("free")` from the container's own methods and from variables. */
function declaresElement({ name, chain, operator, args }: Call): boolean {
  const last = chain.links.at(-1);
  if (name === EVERY || operator || !last) return false;
  return /^(create|maybeCreate|register)$/.test(last.name) || (last.name === name && args.length === 0);
}

function assign(setting: Setting, { name, args: [phrase = []], scope, certain, operator, place }: Call): void {
  const value = operator === "+=" ? undefined : evaluate(phrase, scope);
  const known = value === null ? null : textOf(value);
  if (certain) Object.assign(setting, { options: [], doubts: [] });
  if (known === undefined) {
    if (operator !== "+=") setting.options.push(...guessesOf(phrase, scope));
    setting.doubts.push(`${place}: the ${name} comes from code, the environment or a file outside the build`);
  } else if (!setting.options.includes(known)) {
    setting.options.push(known);
    if (!certain) setting.doubts.push(`${place}: the ${name} depends on a condition`);
  }
}
