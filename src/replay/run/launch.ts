import {
  clearAppData,
  type Intent,
  launcherOf,
  pidsOf,
  requireAwake,
  setPermissions,
  startActivity,
  stopApp,
} from "../../device/app.ts";
import { permissionAnswers } from "../../journey/launch-schema.ts";
import type { Launch } from "../../journey/schema.ts";
import { Failure } from "../../platform/failure.ts";
import { abortable } from "../../platform/time.ts";
import type { AppSession } from "../step/app-session.ts";

/** Stops the app, and fails unless it is installed and the device is awake. Its data is not touched. */
export async function prepareLaunch(app: AppSession): Promise<void> {
  const { device, packageName } = app;
  app.expectProcess([]);
  app.log.pause();
  await abortable(
    Promise.all([stopApp(device.shell, packageName), app.installed, requireAwake(device.shell), device.facts]),
    app.signal,
  );
}

/** Cold-starts the prepared app, and returns at its first sample. */
export async function startApp(app: AppSession, launch: Launch = {}): Promise<void> {
  const { packageName } = app;
  const { shell } = app.device;
  const target = await targetOf(app, launch);
  if (launch.clearState) await clearAppData(shell, packageName);
  await applyPermissions(app, launch.permissions);
  await app.log.begin((await app.installed).ownUid);
  await start(app, { packageName, target, extras: launch.extras });
  app.watch.launched();
  const pids = (await pidsOf(shell, packageName)) ?? [];
  app.expectProcess(pids);
  // An app may give its main process another name, and then only its Activity shows that it runs.
  if (pids.length === 0 && (await app.watch.foreground())?.packageName !== packageName) {
    throw new Failure("APP_LAUNCH_FAILED", `${packageName} was started, but is not running.`);
  }
}

export async function launchApp(app: AppSession, launch?: Launch): Promise<void> {
  await prepareLaunch(app);
  await startApp(app, launch);
}

/** Brings the running app to the front, as its icon does. */
export async function resumeApp(app: AppSession, { permissions, ...launch }: Launch): Promise<void> {
  const { packageName, device, pid } = app;
  // Android kills an app that loses a permission. The step asked for that, so it is no crash.
  const mayBeKilled = permissionAnswers(permissions ?? []).some(([, answer]) => answer === "deny");
  if (mayBeKilled) {
    await app.confirmHealth();
    app.expectProcess([]);
  }
  await applyPermissions(app, permissions);
  await start(app, { packageName, target: await targetOf(app, launch), extras: launch.extras });
  if (!mayBeKilled) return;
  app.expectProcess((await pidsOf(device.shell, packageName)) ?? []);
  if (app.pid !== pid)
    app.notes.push("Android restarted the app, because a `relaunch` step took a permission from it.");
}

async function start({ device, signal, timeoutMs }: AppSession, intent: Intent): Promise<void> {
  signal.throwIfAborted();
  const refusal = await abortable(startActivity(device.shell, intent, timeoutMs), signal);
  if (refusal) throw new Failure("APP_LAUNCH_FAILED", `${intent.packageName} did not start: ${refusal}`);
}

async function targetOf({ device, options, packageName }: AppSession, { url }: Launch): Promise<Intent["target"]> {
  if (url) return { url };
  if (options.project.launchActivity) return { activity: options.project.launchActivity };
  const launcher = await launcherOf(device.shell, packageName);
  if (launcher) return { activity: launcher.activity, launcher: true };
  throw new Failure("CONFIG_INVALID", `${packageName} has no single launcher Activity on this device.`, {
    hint: "Set `run.activity` in the config, or pass --activity.",
  });
}

async function applyPermissions(app: AppSession, permissions: Launch["permissions"] = []): Promise<void> {
  const requested = (await app.installed).permissions;
  const listed = permissionAnswers(permissions);
  const named = new Map(listed.filter(([name]) => name !== "all").map(([name, answer]) => [name, answer === "allow"]));
  const all = listed.find(([name]) => name === "all");
  const wanted = new Map([...(all ? requested.map((name) => [name, all[1] === "allow"] as const) : []), ...named]);
  const refused = await setPermissions(app.device.shell, app.packageName, wanted);
  for (const name of named.keys()) {
    if (!requested.includes(name))
      app.notes.push(`The app does not request ${name}, so launch.permissions cannot set it.`);
    else if (refused.includes(name)) app.notes.push(`${name} is no runtime permission on this device.`);
  }
}
