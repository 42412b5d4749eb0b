/** Which Journeys a change can affect. In doubt it can: a Journey that runs for nothing costs only time. */

import { posix, resolve } from "node:path";
import { isTestFile, isToolkitTest } from "../context/check/inventory.ts";
import { hasScreens, type Module, ModuleMap, partsOf, textsOf } from "../context/module-map.ts";
import { describeStep } from "../journey/describe.ts";
import { expectationsOf } from "../journey/expectation-schema.ts";
import type { Journey } from "../journey/schema.ts";
import { type AnyStep, holdsSteps, type Step } from "../journey/step-schema.ts";
import { filesSentBy, locatorsOf, placedSteps } from "../journey/steps.ts";
import { everyStepOf } from "../journey/variable-uses.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { Failure } from "../platform/failure.ts";
import { portablePath } from "../platform/files.ts";
import { quote } from "../platform/text.ts";
import { isRunId } from "../report/finished-runs.ts";
import { shortId } from "../screen/node.ts";
import type { Project } from "../workspace/config.ts";
import { type Change, changeSince } from "../workspace/git.ts";
import { WORKSPACE } from "../workspace/layout.ts";
import type { Affected } from "./answer.ts";
import type { Selected } from "./select.ts";

/** Documents, and the settings of editors, agents and git. Under `src/` a document may be an asset. */
const NOT_IN_THE_APP =
  /^(?!(.*\/)?(src|assets)\/).*\.md$|(^|\/)(LICENSE[^/]*|\.git(ignore|attributes)|\.editorconfig|\.(idea|vscode|claude|agents|cursor|factory)\/.*)$/;

/** These matter only to the Journeys that name them. A Journey holds a copy of its Base Flows, and is refused when that is old. */
const OWN_FOLDERS = [
  ...[WORKSPACE.journeys, WORKSPACE.flows, WORKSPACE.sources, WORKSPACE.baselines, WORKSPACE.tools],
  ...[WORKSPACE.build, posix.dirname(WORKSPACE.context), `${WORKSPACE.root}/.gitignore`],
];

const isUnder = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

export async function affectedBy(
  ref: string,
  { junit }: { junit?: string },
  { root, reportsDir }: Project,
  selected: readonly Selected[],
  context: CommandContext,
): Promise<Affected> {
  const change = await changeSince(root, ref, context);
  const own = new Set(selected.flatMap(({ path, file }) => [path, ...sentFiles(file.journey)]));
  // What an earlier run has written is no change to the app. The reports' folder may hold other files too.
  const isOutput = (path: string): boolean =>
    (junit !== undefined && resolve(root, path) === resolve(root, junit)) ||
    isRunId(portablePath(reportsDir, resolve(root, path)).split("/")[0] ?? "");
  const sources = change.paths.filter(
    (path) =>
      !own.has(path) &&
      !isOutput(path) &&
      !(NOT_IN_THE_APP.test(path) || isTestFile(path) || isToolkitTest(path)) &&
      !OWN_FOLDERS.some((folder) => isUnder(folder, path)),
  );
  const bySource = await sourceRule(root, { ...change, paths: sources }, context.signal);
  const byOwnFile = ownFileRule(change.paths);
  const journeys = selected.flatMap(({ path, file: { journey } }) => {
    const reason = byOwnFile(path, journey) ?? bySource(journey);
    return reason ? { path, reason } : [];
  });
  return { since: change.commit, journeys, unaffected: selected.length - journeys.length };
}

function sentFiles(journey: Journey): string[] {
  return filesSentBy(journey).map(({ from }) => posix.normalize(from));
}

function ownFileRule(paths: readonly string[]): (path: string, journey: Journey) => string | undefined {
  const changed = new Set(paths.map((path) => path.normalize()));
  const tool = paths.find((path) => isUnder(WORKSPACE.tools, path));
  const baselines = new Map(
    paths
      .filter((path) => isUnder(WORKSPACE.baselines, path))
      .map((path) => [path.split("/").slice(3).join("/"), path]),
  );
  const filesOf = (step: AnyStep): (string | undefined)[] => [
    step.action === "run" ? tool : undefined,
    step.action === "bridge" && step.flow ? `${WORKSPACE.flows}/external/${step.flow}.json` : undefined,
    ...expectationsOf(step).map((each) => (each.type === "screenshot" ? baselines.get(`${each.name}.png`) : undefined)),
  ];
  return (path, journey) => {
    if (changed.has(path)) return "it has changed";
    const named = [...sentFiles(journey), ...placedSteps(everyStepOf(journey)).flatMap(({ step }) => filesOf(step))];
    const file = named.find((each) => each && changed.has(each));
    return file && `it uses ${file}`;
  };
}

async function sourceRule(
  root: string,
  { paths, removed }: Change,
  signal: AbortSignal,
): Promise<(journey: Journey) => string | undefined> {
  if (paths.length === 0) return () => undefined;
  const map = await ModuleMap.of(root, signal).catch((error) => {
    if (error instanceof Failure && error.code === "MODULE_DISCOVERY_FAILED") return undefined;
    throw error;
  });
  const changed = new Map(paths.map((path) => [map?.ofFile(path), path]));
  const stray = changed.get(undefined);
  if (!map || stray) return () => `${stray} has changed, and belongs to no module`;
  const everywhere = paths.find((path) => reachesEveryScreen(map, path));
  if (everywhere) return () => `${everywhere} has changed, which may affect any screen`;

  const through = (module: Module, what: string): string | undefined => {
    const cause = [...map.usedBy(module)].find((used) => changed.has(used));
    const chain = cause === module ? "" : `, which depends on ${cause?.id}`;
    return cause && `${what} is in ${module.id}${chain}, where ${changed.get(cause)} has changed`;
  };
  return (journey) => {
    let front = journey.launch?.activity;
    let unplaced: string | undefined;
    for (const step of stepsInTheApp(journey.steps)) {
      const what = `its step ${describeStep(step)}`;
      const locators = locatorsOf(step).map(({ locator }) => locator);
      const parts = locators.flatMap(partsOf);
      const words = parts.flatMap((part) => [...textsOf(part), ...(part.resourceId ? [shortId(part.resourceId)] : [])]);
      const gone = words.find((word) => word.length > 2 && removed.includes(word));
      if (gone) return `the change removes or alters a line with ${quote(gone)}`;
      const awaited = expectationsOf(step).flatMap((each) => (each.type === "activity" ? each.value : []));
      const activities = [step.activity?.before ?? front, step.activity?.after, ...awaited].map((name) =>
        map.ofActivity(name),
      );
      const found = locators.map((locator) => map.ofLocator(locator));
      const modules = [...found.flatMap(({ showing, holding }) => [...showing, ...holding]), ...activities];
      const reason = [...new Set(modules)].map((module) => module && through(module, what)).find(Boolean);
      if (reason) return reason;
      // An application's one Activity may show the screens of any module.
      const isPlaced =
        found.some(({ showing }) => showing.length > 0) ||
        activities.some((module) => module && module.kind !== "application") ||
        parts.every(({ resourceId }) => resourceId?.startsWith("android:id/"));
      if (!isPlaced) unplaced ??= `the source does not show which module ${what} is in`;
      front = step.activity?.after;
    }
    return unplaced;
  };
}

/** An application's build script or manifest, or a module with no screen that only the application uses, as for its network. */
function reachesEveryScreen(map: ModuleMap, path: string): boolean {
  const module = map.ofFile(path);
  if (!module) return false;
  if (module.kind === "application") return !/\.(kt|java)$|\/res\/(layout|menu|navigation)/.test(path);
  const users = map.modules.filter((other) => hasScreens(other) && map.usedBy(other).has(module));
  return users.every(({ kind }) => kind === "application");
}

function stepsInTheApp(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) =>
    "app" in step && step.app ? [] : [step, ...(holdsSteps(step) ? stepsInTheApp(step.steps) : [])],
  );
}
