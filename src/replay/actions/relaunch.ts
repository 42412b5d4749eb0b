import { isFinalScreen } from "../rules/run-end.ts";
import { launchApp, resumeApp } from "../run/launch.ts";
import { readyToStartApp } from "../step/await-ready.ts";
import { watchUntil } from "../step/wait.ts";
import type { Runner } from "./runner.ts";

export const relaunch: Runner<"relaunch"> = async (run) => {
  const { app } = run;
  const { keepRunning, clearState, url, intent, permissions, extras = app.launch?.extras } = run.step;
  const first = app.launch ?? {};
  // An Activity that was named as the receiver of a link or an intent is not where the app starts without one.
  const activity = url || intent || first.url || first.intent ? undefined : first.activity;
  const start = { activity, url, intent, extras };
  const seen = await readyToStartApp(run);
  // Android kills an app that loses a permission, so a running one does not get the Journey's permissions again.
  if (keepRunning) return run.act(seen, () => resumeApp(app, { ...start, permissions }));

  // Stopping the app would sweep away a crash that the last action caused, so it is first watched as at a run's end.
  await watchUntil(app.watch, (seen, first) => isFinalScreen(first, seen) || undefined);
  await app.confirmHealth();
  const launch = { ...start, clearState, permissions: permissions ?? first.permissions };
  await run.act(seen, () => launchApp(app, launch));
  run.changeLastAction({ before: undefined });
};
