import * as v from "valibot";
import { QualifiedNameSchema } from "../../platform/fields.ts";
import { listed } from "../../platform/text.ts";
import { fullActivityName } from "../../workspace/config.ts";
import { launchersOf } from "../gradle/launcher.ts";
import type { Manifests } from "../gradle/manifest.ts";
import type { GradleModule, GradleProject } from "../gradle/project.ts";
import { debugVariants, type Variant } from "../gradle/variants.ts";

/** What the user has already decided. */
export interface Choice {
  package?: string;
  activity?: string;
}

export interface Undecided {
  field: "packageName" | "launchActivity";
  flag: "--package" | "--activity";
  reasons: string[];
}

export interface Identity {
  packageName?: string;
  launchActivity?: string;
  /** Present when a value is missing. The lists may lack the right one. */
  candidates?: { packageNames: string[]; launchActivities: string[] };
  undecided?: Undecided[];
}

const MAX_REASONS = 10;

/** The package and launcher of the debug build, each only if every variant that fits the choice surely agrees on it. */
export function identityOf(
  project: GradleProject,
  manifests: Manifests,
  choice: Choice,
): Identity & { declared: string[] } {
  const modules = new Map(project.modules.map((module) => [module.id, module]));
  const all = project.modules
    .filter(({ kind }) => kind === "application")
    .flatMap((app) => debugVariants(app, manifests));
  const fitting = narrow(
    narrow(all, ({ packageNames }) => packageNames.includes(choice.package ?? "")).map((variant) => ({
      ...variant,
      launchers: launchersOf(variant, modules, manifests),
    })),
    ({ launchers }) => launchers.declared.some((name) => meansActivity(choice.activity, name)),
  );

  const apps = [...new Set(fitting.map(({ app }) => app))];
  const packageNames = distinct(fitting.flatMap((variant) => variant.packageNames)).filter(isQualified);
  const launchActivities = distinct(fitting.flatMap(({ launchers }) => launchers.names));
  const packageDoubts = doubtsOf(
    fitting.flatMap(({ doubts }) => doubts),
    packageNames,
    "debug ids",
    apps,
  );
  const launcherDoubts = doubtsOf(
    fitting.flatMap(({ launchers }) => launchers.doubts),
    launchActivities,
    "launchers",
    apps,
  );
  if (packageDoubts.length === 0 && !fitting.every(hasOneValidId))
    packageDoubts.push("an application id is no valid package name");

  const packageName = choice.package ?? (packageDoubts.length === 0 ? packageNames[0] : undefined);
  const declared = distinct(fitting.flatMap(({ launchers }) => launchers.declared));
  const launchActivity = choice.activity
    ? chosenActivity(choice.activity, declared, packageName)
    : launcherDoubts.length === 0
      ? launchActivities[0]
      : undefined;

  // What else could not be read, such as a broken catalog, is often the root of a doubt.
  const explained = (doubts: string[]): string[] => [...new Set([...doubts, ...project.notes])].slice(0, MAX_REASONS);
  const undecided: Undecided[] = [];
  if (!packageName) undecided.push({ field: "packageName", flag: "--package", reasons: explained(packageDoubts) });
  if (!launchActivity) {
    const reasons = choice.activity
      ? [`${choice.activity} does not name one class; give its full name`]
      : explained(launcherDoubts);
    undecided.push({ field: "launchActivity", flag: "--activity", reasons });
  }
  const open = undecided.length > 0 && { candidates: { packageNames, launchActivities }, undecided };
  return { packageName, launchActivity, ...open, declared };
}

/** If the user's choice fits no variant, all stay: it may name a release build, or an id that could not be read. */
function narrow<Item>(items: Item[], fits: (item: Item) => boolean): Item[] {
  return items.some(fits) ? items.filter(fits) : items;
}

function distinct(names: readonly string[]): string[] {
  return [...new Set(names)].sort();
}

function isQualified(name: string): boolean {
  return v.is(QualifiedNameSchema, name);
}

function hasOneValidId({ packageNames }: Variant): boolean {
  return packageNames.length > 0 && packageNames.every(isQualified);
}

function doubtsOf(
  own: readonly string[],
  values: readonly string[],
  noun: string,
  apps: readonly GradleModule[],
): string[] {
  if (apps.length === 0) return ["no module applies com.android.application"];
  const owners = listed(apps.map(({ id }) => id));
  const several = values.length > 1 ? [`there are several ${noun} in ${owners}: ${listed(values)}`] : [];
  return [...several, ...own];
}

function meansActivity(given: string | undefined, name: string): boolean {
  return name === given || (given?.startsWith(".") === true && name.endsWith(given));
}

/** `.Name` means the declared class: its package is the namespace, which a debug build's id often is not. */
function chosenActivity(
  given: string,
  declared: readonly string[],
  packageName: string | undefined,
): string | undefined {
  if (!given.startsWith(".")) return given;
  const matches = declared.filter((name) => meansActivity(given, name));
  const inPackage = packageName && fullActivityName(packageName, given);
  if (matches.length === 1) return matches[0];
  return matches.length === 0 || matches.includes(inPackage ?? "") ? inPackage : undefined;
}
