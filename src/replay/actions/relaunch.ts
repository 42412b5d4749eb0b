import { isFinalScreen } from "../rules/run-end.ts";
import { launchApp, resumeApp, usualStart } from "../run/launch.ts";
import { readProjectFiles } from "../run/project-files.ts";
import type { AppSession } from "../step/app-session.ts";
import { readyToStartApp } from "../step/await-ready.ts";
import { watchUntil } from "../step/wait.ts";
import type { Runner } from "./runner.ts";

export const relaunch: Runner<"relaunch"> = async (run) => {
  const { app } = run;
  const first = app.launch;
  const usual = usualStart(first);
  const { keepRunning, clearState, url, intent, permissions, extras = usual.extras } = run.step;
  const start = { activity: url || intent ? undefined : usual.activity, url, intent, extras };
  // Cleared data leads back to the Journey's starting state, of which its files are a part.
  const files = run.step.files ?? (clearState ? first?.files : undefined);
  // A file that is not there refuses the step before the app is stopped.
  readProjectFiles(app.options.project.root, files ?? []);
  const seen = await readyToStartApp(run);
  // Android kills an app that loses a permission, so a running one does not get the Journey's permissions again.
  if (keepRunning) return run.act(seen, () => resumeApp(app, { ...start, permissions }));

  await watchBeforeLeaving(app);
  const launch = { ...start, clearState, files, permissions: permissions ?? first?.permissions };
  await run.act(seen, () => launchApp(app, launch));
  run.changeLastAction({ before: undefined });
};

/**
 * The app may still be reacting to the last action. Stopping it now would hide a crash, and a screen that it opens late
 * would cover another app. So it is first watched as at the end of a run.
 */
export async function watchBeforeLeaving(app: AppSession): Promise<void> {
  await watchUntil(app.watch, (seen, first) => isFinalScreen(first, seen) || undefined);
  await app.confirmHealth();
}
