import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { openDevice } from "../../device/open.ts";
import { parseAssignments } from "../../journey/variables.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { type ExitCode, exitCodeOf, Failure, toFailure } from "../../platform/failure.ts";
import { isFolder } from "../../platform/files.ts";
import { prepareCiReports } from "../../report/ci-reports.ts";
import type { Report, RunRecord } from "../../report/report.ts";
import { prepareReportsDir, type SavedRun, saveRun } from "../../report/run-folder.ts";
import { loadProject, type ProjectFlags, prepareReports } from "../../workspace/config.ts";
import { loadCurrentJourney } from "../../workspace/flows/stale.ts";
import { type BuildFlags, readAppBuild } from "./app-build.ts";
import { checkPlanTools, planRun } from "./plan.ts";
import { runJourney } from "./run-journey.ts";

export interface VerifyFlags extends ProjectFlags, BuildFlags {
  journey: string;
  device?: string;
  junit?: string;
  var?: string[];
}

export interface Verdict extends SavedRun {
  status: Report["status"];
  exitCode: ExitCode;
  junitPath?: string;
}

/** Checks all that it can before the device is touched, replays the Journey once, and saves the report. */
export async function verify(flags: VerifyFlags, host: CommandContext): Promise<Verdict> {
  const { env, signal, progress, tools } = host;
  const project = loadProject(flags, host);
  const path = resolve(project.root, flags.journey);
  // `isFolder` throws for a path that cannot exist, such as one below a file. Loading it gives the better message.
  if (existsSync(path) && isFolder(path)) {
    throw new Failure("CONFIG_INVALID", `${path} is a folder, and \`verify\` takes one Journey.`, {
      hint: "`taphound suite` runs a folder of them.",
    });
  }
  const file = loadCurrentJourney(project.root, path);
  const assignments = parseAssignments(flags.var ?? [], [file.journey.variables]);
  const plan = planRun(project, file, { assignments, env, build: readAppBuild(project, flags) });
  await checkPlanTools(plan, tools);
  prepareReports(project);
  prepareReportsDir(project.reportsDir);
  const ci = prepareCiReports(project.root, flags.junit, host);

  const { backend, config } = project;
  const label = `taphound verify ${file.path}`;
  await using device = await openDevice({
    env,
    root: project.root,
    serial: flags.device,
    backend,
    needsDump: plan.needsDump,
    config,
    signal,
    progress,
    label,
  });
  const record = await runJourney(
    device,
    { ...plan, flags },
    { signal, progress, tools, attended: !!host.ask, last: true },
  );
  const failure = record.report.primaryFailure;
  // Nothing was run, so there is nothing to report.
  if (failure?.phase === "install") throw new Failure(failure.code, failure.message, failure);
  void device.close();
  const saved = save(project.reportsDir, record);
  ci.writeRun(saved.report);
  return {
    status: saved.report.status,
    exitCode: failure ? exitCodeOf(failure.code) : 0,
    ...saved,
    junitPath: ci.junitPath,
  };
}

/** On a full disk the report goes into the answer, so that the run is not lost. */
function save(reportsDir: string, record: RunRecord): SavedRun {
  try {
    return saveRun(reportsDir, record);
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== "IO_ERROR") throw error;
    const { report } = record;
    throw new Failure(code, `The run ended as ${report.status}, but its report could not be saved: ${message}`, {
      details: { report },
    });
  }
}
