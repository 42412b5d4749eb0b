import { capitalized } from "../../platform/text.ts";
import { type Flavor, type IdSettings, onlyValue, type Setting } from "./android-block.ts";
import { type Manifests, manifestPath } from "./manifest.ts";
import type { GradleModule } from "./project.ts";

/** A debug build of an application, with one flavour of each dimension. */
export interface Variant {
  app: GradleModule;
  /** Its source sets, from `main` to the one that overrides all others. */
  sourceSets: string[];
  /** The ids that it may have. */
  packageNames: string[];
  /** Why none of them may be right. */
  doubts: string[];
}

const MAX_VARIANTS = 1000;

export function debugVariants(app: GradleModule, manifests: Manifests): Variant[] {
  const { flavors, dimensions, defaultConfig, debug } = app.android;
  const groups = Map.groupBy(flavors, ([, { dimension }]) => dimension ?? dimensions[0]);
  const ordered = [...groups].sort(([a], [b]) => dimensions.indexOf(a) - dimensions.indexOf(b));
  const doubts = [...app.doubts, ...app.android.doubts];
  if (groups.size > 1 && [...groups.keys()].some((name) => name === undefined || !dimensions.includes(name))) {
    doubts.push(`${app.buildFile}: cannot tell the flavours' dimensions`);
  }
  let combinations: [string, Flavor][][] = [[]];
  for (const [, members] of ordered) {
    combinations = combinations.flatMap((chosen) => members.map((flavor) => [...chosen, flavor]));
    if (combinations.splice(MAX_VARIANTS).length > 0)
      doubts.push(`${app.buildFile}: more than ${MAX_VARIANTS} variants`);
  }

  return combinations.map((chosen) => {
    const own = chosen.map(([, flavor]) => flavor);
    const base = firstSet([...own, defaultConfig], namespaceSetting(app, manifests));
    const suffixes = [defaultConfig, ...own, debug].map(({ applicationIdSuffix }) => applicationIdSuffix);
    const packageNames = suffixes.reduce(
      (ids, { options }) => ids.flatMap((id) => options.map((suffix) => withSuffix(id, suffix))).slice(0, MAX_VARIANTS),
      base.options.flatMap((id) => id ?? []),
    );
    const names = chosen.map(([name]) => name);
    const joined = names.map((name, at) => (at === 0 ? name : capitalized(name))).join("");
    const sourceSets = ["main", ...names.toReversed(), joined, "debug", joined && `${joined}Debug`];
    return {
      app,
      sourceSets: [...new Set(sourceSets.filter(Boolean))],
      packageNames,
      doubts: [...doubts, ...[base, ...suffixes].flatMap((setting) => setting.doubts)],
    };
  });
}

function withSuffix(id: string, suffix: string | null): string {
  return !suffix || suffix.startsWith(".") ? id + (suffix ?? "") : `${id}.${suffix}`;
}

/** The application id: that of the first holder that sets one, or else the namespace. */
function firstSet([holder, ...others]: readonly IdSettings[], namespace: Setting): Setting {
  if (!holder) return namespace;
  const { options, doubts } = holder.applicationId;
  if (!options.includes(null)) return holder.applicationId;
  const next = firstSet(others, namespace);
  return { options: [...options.filter(Boolean), ...next.options], doubts: [...doubts, ...next.doubts] };
}

function namespaceSetting(module: GradleModule, manifests: Manifests): Setting {
  if (onlyValue(module.android.namespace) !== null) return module.android.namespace;
  const name = manifests.namespaceOf(module);
  const doubt = `${module.buildFile ?? manifestPath(module, "main")}: has neither an applicationId nor a namespace`;
  return name ? { options: [name], doubts: [] } : { options: [], doubts: [doubt] };
}
