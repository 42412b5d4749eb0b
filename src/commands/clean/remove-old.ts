import { rm } from "node:fs/promises";
import { join } from "node:path";
import { list } from "../../generation/commands/list.ts";
import { SessionStore } from "../../generation/session/store.ts";
import { isClosed } from "../../generation/session/transitions.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { finishedRuns } from "../../report/finished-runs.ts";
import { hasConfig, loadProject, reportsDirOf } from "../../workspace/config.ts";
import { resolveProject, WORKSPACE } from "../../workspace/layout.ts";

interface CleanFlags {
  project?: string;
  config?: string;
  reports?: string;
}

/** Removes all but the newest `keep` runs, and as many closed sessions. Gives the folders of the runs and the ids of the sessions. */
export async function removeOld(
  keep: number,
  flags: CleanFlags,
  context: CommandContext,
): Promise<{ runs: string[]; sessions: string[] }> {
  const root = resolveProject(context.cwd, flags.project);
  const reportsDir = hasConfig(root, flags)
    ? loadProject(flags, context).reportsDir
    : reportsDirOf(root, flags.reports ?? WORKSPACE.runs);
  const old = <T>(oldestFirst: T[]): T[] => oldestFirst.slice(0, Math.max(0, oldestFirst.length - keep));

  const runs = old(finishedRuns(reportsDir));
  // Nothing changes a closed session, so it needs no lock.
  const sessions = old(list(flags, context).sessions.filter(isClosed));
  const ofSessions = sessions.flatMap((session) => [
    new SessionStore(root, session).folder,
    join(root, WORKSPACE.jobs, session.id),
  ]);
  // Removing mostly waits for the disk, so all the folders are removed at once.
  await Promise.all([...runs, ...ofSessions].map((folder) => rm(folder, { recursive: true, force: true })));
  return { runs, sessions: sessions.map(({ id }) => id) };
}
