import { posix } from "node:path";
import * as v from "valibot";
import { QualifiedNameSchema } from "../../platform/fields.ts";
import { portablePath } from "../../platform/files.ts";
import { type ProjectFiles, REFUSALS, sourceText } from "../store/project-files.ts";
import { childrenNamed, parseXml, type XmlElement } from "../xml.ts";
import { onlyValue } from "./android-block.ts";
import type { GradleModule } from "./project.ts";

export interface DeclaredActivity {
  /** The full class name; undefined if it holds a placeholder or the namespace cannot be told. */
  name: string | undefined;
  writtenName: string;
  isAlias: boolean;
  enabled: string | undefined;
  /** Its `tools:node`: how it merges with the same Activity of a lower manifest. */
  node: string | undefined;
  /** What its intent filters do to its place in the launcher. */
  launcher: "add" | "remove" | undefined;
}

export interface Manifest {
  activities: DeclaredActivity[];
  /** It throws away the Activities of lower manifests. */
  replacesApplication: boolean;
  problem?: string;
}

/** Where a source set's manifest is, whether or not it exists; undefined if that cannot be told. */
export function manifestPath({ dir = ".", android }: GradleModule, sourceSet: string): string | undefined {
  if (!android.manifests.has(sourceSet)) return posix.join(dir, "src", sourceSet, "AndroidManifest.xml");
  const moved = android.manifests.get(sourceSet);
  return moved && (/^(\/|[A-Za-z]:)/.test(moved) ? moved : posix.join(dir, moved));
}

/** The project's manifests, each parsed once. */
export class Manifests {
  readonly #roots = new Map<string, XmlElement | string | undefined>();

  constructor(readonly files: ProjectFiles) {}

  /** What `.Name` is relative to. */
  namespaceOf(module: GradleModule): string | undefined {
    const stated = onlyValue(module.android.namespace);
    if (stated !== null) return stated;
    const root = this.#root(manifestPath(module, "main") ?? "");
    return typeof root === "object" ? root.attributes.package : undefined;
  }

  read(module: GradleModule, path: string): Manifest | undefined {
    const root = this.#root(path);
    if (root === undefined) return undefined;
    if (typeof root === "string") return { activities: [], replacesApplication: false, problem: `${path}:${root}` };
    const namespace = this.namespaceOf(module);
    const applications = childrenNamed(root, "application");
    return {
      activities: applications
        .flatMap((application) => childrenNamed(application, "activity", "activity-alias"))
        .map((element) => activityOf(element, namespace)),
      replacesApplication: applications.some(({ attributes }) =>
        /^(replace|remove)/.test(attributes["tools:node"] ?? ""),
      ),
    };
  }

  #root(path: string): XmlElement | string | undefined {
    if (!this.#roots.has(path)) {
      const { root } = this.files;
      const bytes = this.files.read(path.startsWith(root) ? portablePath(root, path) : path);
      if (bytes === "notFound") this.#roots.set(path, undefined);
      else this.#roots.set(path, typeof bytes === "string" ? ` ${REFUSALS[bytes][1]}` : parseXml(sourceText(bytes)));
    }
    return this.#roots.get(path);
  }
}

function activityOf(element: XmlElement, namespace: string | undefined): DeclaredActivity {
  const { "android:name": writtenName = "", "android:enabled": enabled, "tools:node": node } = element.attributes;
  const isRelative = writtenName.lastIndexOf(".") < 1 || writtenName.startsWith(".");
  const name = isRelative ? namespace && `${namespace}.${writtenName.replace(/^\./, "")}` : writtenName;
  const filters = childrenNamed(element, "intent-filter");
  const removes = (filter: XmlElement): boolean =>
    filter.attributes["tools:node"] === "removeAll" || (isLauncherFilter(filter) && isOrHoldsRemoval(filter));
  const adds = filters.some((filter) => isLauncherFilter(filter) && !removes(filter));
  return {
    name: v.is(QualifiedNameSchema, name) ? name : undefined,
    writtenName,
    isAlias: element.name === "activity-alias",
    enabled,
    node,
    launcher: adds ? "add" : filters.some(removes) ? "remove" : undefined,
  };
}

function isOrHoldsRemoval(filter: XmlElement): boolean {
  return [filter, ...filter.children].some(({ attributes }) => attributes["tools:node"] === "remove");
}

function isLauncherFilter(filter: XmlElement): boolean {
  const has = (tag: string, name: string): boolean =>
    childrenNamed(filter, tag).some(({ attributes }) => attributes["android:name"] === name);
  return has("action", "android.intent.action.MAIN") && has("category", "android.intent.category.LAUNCHER");
}
