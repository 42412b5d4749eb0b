import { join } from "node:path";
import { listDevices, selectDevice } from "../device/adb/devices.ts";
import { isAuto } from "../device/backends/index.ts";
import { parseAssignments } from "../journey/variables.ts";
import type { CommandContext } from "../platform/command-context.ts";
import { Failure, toFailure } from "../platform/failure.ts";
import { canonicalHash } from "../platform/hash.ts";
import { count } from "../platform/text.ts";
import { now } from "../platform/time.ts";
import { type BuildFlags, checkPlanTools, planRun, readAppBuild } from "../replay/index.ts";
import { prepareCiReports } from "../report/ci-reports.ts";
import { prepareReportsDir } from "../report/run-folder.ts";
import { newSuiteId, saveSuite } from "../report/suite-folder.ts";
import { causeOf, judgeSuite, RUNS_FOLDER } from "../report/suite-report.ts";
import { loadProject, type Project, type ProjectFlags, prepareReports } from "../workspace/config.ts";
import { type Affected, answerOf, type Listed, type SuiteAnswer } from "./answer.ts";
import { distinctDevices } from "./distinct-devices.ts";
import { type PlannedJourney, type Policy, SuiteRun } from "./run.ts";
import { shareSecrets } from "./secrets.ts";
import { mapOrFailForAll, type SelectionFlags, selectJourneys } from "./select.ts";
import { parseShard, shardOf } from "./shard.ts";

export interface SuiteFlags extends ProjectFlags, BuildFlags, SelectionFlags, Partial<Policy> {
  changed?: string;
  list?: boolean;
  shard?: string;
  device?: string[];
  allDevices?: boolean;
  var?: string[];
  junit?: string;
}

export async function runSuite(
  flags: SuiteFlags,
  context: CommandContext,
): Promise<(SuiteAnswer & { affected?: Affected }) | Listed> {
  const { repeat = 1, retries = 0, bail = false } = flags;
  if (flags.allDevices && flags.device?.length) {
    throw new Failure("CONFIG_INVALID", "--all-devices and --device exclude each other.", {
      hint: "Drop one of them.",
    });
  }
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const project = loadProject(flags, context);
  const { selected, all } = selectJourneys(project.root, flags, context.progress);
  const affected =
    flags.changed === undefined
      ? undefined
      : await (await import("./changed.ts")).affectedBy(flags.changed, flags, project, selected, context);
  const paths = new Set(affected?.journeys.map(({ path }) => path));
  const chosen = affected ? selected.filter(({ path }) => paths.has(path)) : selected;
  if (flags.list) {
    const listed = (shard ? shardOf(chosen, shard) : chosen).map(({ path }) => path);
    return { status: "listed", exitCode: 0, paths: listed, affected };
  }
  const selection = shareSecrets(planJourneys(project, { selected: chosen, all }, flags, context));
  const ours = shard ? shardOf(selection, shard) : selection;
  const journeys = ours.map((journey) => ({ ...journey, plan: { ...journey.plan, flags } }));
  for (const { plan } of journeys) await checkPlanTools(plan, context.tools);
  prepareReports(project);
  const ci = prepareCiReports(project.root, flags.junit, context);
  prepareReportsDir(project.reportsDir);

  const [startedAt, start] = [new Date().toISOString(), now()];
  const suiteId = newSuiteId();
  const directory = join(project.reportsDir, suiteId);
  const run = new SuiteRun(journeys, { repeat, retries, bail }, join(directory, RUNS_FOLDER), context);
  // Without a device there is still a report, so that CI shows the cause and a merge finds its shard.
  const chosenDevices = await (journeys.length > 0
    ? chooseDevices(flags, project.root, context)
    : Promise.resolve([])
  ).catch((error) => {
    run.stop(causeOf(toFailure(error)));
    return [];
  });
  const serials = journeys.some(({ order }) => order) ? chosenDevices.slice(0, 1) : chosenDevices;
  if (serials.length < chosenDevices.length)
    context.progress("Some Journeys have an `order`, so all run on one device.", "warn");
  if (serials.length > 0) context.progress(`Running ${count(journeys.length, "Journey")} on ${serials.join(", ")}`);
  const devices = await run.onDevices(serials);
  const results = run.results();

  const report = {
    schemaVersion: 1,
    suiteId,
    ...judgeSuite(results),
    startedAt,
    finishedAt: new Date().toISOString(),
    durationMs: Math.round(now() - start),
    packageName: project.packageName,
    selectionSha256: canonicalHash([
      project.packageName,
      repeat,
      selection.map(({ path, plan }) => [path, plan.file.sha256]),
    ]),
    shard,
    devices,
    results,
  } as const;
  return { ...answerOf(saveSuite(directory, report), ci), affected };
}

function planJourneys(
  project: Project,
  { selected, all }: ReturnType<typeof selectJourneys>,
  flags: SuiteFlags,
  { env }: CommandContext,
): PlannedJourney[] {
  // A --var is checked against all Journeys, not just the selected ones, so that one command line fits any --tag.
  const assignments = parseAssignments(
    flags.var ?? [],
    all.map(({ journey }) => journey.variables),
  );
  const build = readAppBuild(project, flags);
  return mapOrFailForAll(selected, ({ path, length, order, file }) => {
    try {
      const plan = planRun(project, file, { assignments, env, build });
      return { path, length, order, plan, needsDump: isAuto(project.backend) ? plan.needsDump : undefined };
    } catch (error) {
      if (!(error instanceof Failure) || error.message.includes(file.path)) throw error;
      throw new Failure(error.code, `${file.path}: ${error.message}`, { hint: error.hint });
    }
  });
}

async function chooseDevices(
  flags: SuiteFlags,
  root: string,
  { env, signal, progress }: CommandContext,
): Promise<string[]> {
  if (flags.device?.length) return distinctDevices([...new Set(flags.device)], { env, root }, progress);
  const listed = flags.allDevices ? await listDevices({ env, root }, signal) : [];
  const online = listed.filter(({ state }) => state === "device").map(({ serial }) => serial);
  // With no device online, `selectDevice` fails with each device's state and what to do about it.
  if (online.length === 0) return [await selectDevice({ env, root }, undefined, signal)];
  for (const { serial, state } of listed) if (state !== "device") progress(`${serial} is left out: ${state}`, "warn");
  return distinctDevices(online, { env, root }, progress);
}
