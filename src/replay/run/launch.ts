import { activityRecords, clearAppData, pidsOf, requireAwake, stopApp } from "../../device/app.ts";
import { prepareAppFiles } from "../../device/changes/app-files.ts";
import { keepingAppLocale } from "../../device/changes/app-locale.ts";
import { putSharedFiles } from "../../device/changes/shared-files.ts";
import type { Component } from "../../device/parse/activities.ts";
import type { FileToPush } from "../../device/push.ts";
import { type Intent, launcherEntries, VIEW } from "../../device/start.ts";
import { isShared } from "../../journey/device-schema.ts";
import type { Launch } from "../../journey/schema.ts";
import { Failure } from "../../platform/failure.ts";
import { abortable, inBackground, now, sleep } from "../../platform/time.ts";
import { fullActivityName } from "../../workspace/config.ts";
import { activityToStart, ownEntries } from "../rules/launcher-entry.ts";
import type { AppSession } from "../step/app-session.ts";
import { applyDeviceSettings } from "./device-settings.ts";
import { KILLS_NEW_PROCESS_API, type Started, startAndAwaitFrame } from "./first-frame.ts";
import { applyPermissions, changePermissions } from "./permissions.ts";
import { readProjectFiles } from "./project-files.ts";

const LEAVE_TASK_TIMEOUT_MS = 2_000;
const ASK_EVERY_MS = 200;

/**
 * Stops the app, and fails unless it is installed and the device is awake. Its data is not touched.
 * Gives its launcher entries, which are asked for meanwhile.
 */
export async function prepareLaunch(app: AppSession): Promise<Component[]> {
  const { device, packageName } = app;
  app.expectProcess([]);
  app.log.pause();
  const asked = inBackground(launcherEntries(device.shell, packageName));
  const [entries] = await abortable(
    Promise.all([
      // An Android that is too old cannot list them, and its age is the better thing to report.
      device.facts.then(() => asked),
      stopApp(device.shell, packageName),
      app.installed,
      requireAwake(device.shell),
    ]),
    app.signal,
  );
  return entries;
}

/** Cold-starts the prepared app, and returns at its first frame. */
export async function startApp(app: AppSession, entries: readonly Component[], launch: Launch = {}): Promise<void> {
  const { packageName } = app;
  const { shell, facts } = app.device;
  const intent = intentOf(app, entries, launch);
  const mayBeLost = (await facts).api === KILLS_NEW_PROCESS_API;
  await app.device.changing(() => setUpState(app, launch, mayBeLost));
  await app.log.begin((await app.installed).ownUid);
  let started = await startAndAwaitFrame(app, intent, { mayBeLost });
  if (started.status === "lost") {
    app.notes.push("Android killed the app's process before it ran, as API 34 can, so the app was started once more.");
    await stopApp(shell, packageName);
    started = await startAndAwaitFrame(app, intent);
  }
  requireStarted(started, intent, entries, launch);
  app.watch.launched();
  const pids = (await pidsOf(shell, packageName)) ?? [];
  app.expectProcess(pids);
  // An app may give its main process another name, and then only its Activity shows that it runs.
  if (pids.length === 0 && (await app.watch.foreground())?.packageName !== packageName) {
    throw new Failure("APP_LAUNCH_FAILED", `${packageName} was started, but is not running.`);
  }
}

/** What the device may refuse comes first, so that no data is wiped for a run that cannot begin. */
async function setUpState(app: AppSession, launch: Launch, mayBeLost: boolean): Promise<void> {
  const { device, packageName, options } = app;
  const files = readProjectFiles(options.project.root, launch.files ?? []);
  const putAppFiles = await prepareAppFiles(
    device,
    packageName,
    files.filter((file) => !isShared(file)),
  );
  const shared = files.filter(isShared);
  // `pm clear` empties the app's folders in shared storage too.
  const isCleared = ({ to }: FileToPush): boolean => to.startsWith("/sdcard/Android/");
  await putSharedFiles(
    device,
    shared.filter((file) => !isCleared(file)),
  );
  await applyDeviceSettings(app, launch.device);
  if (launch.clearState) {
    if (mayBeLost) await untilTaskIsEmpty(app);
    await keepingAppLocale(device, packageName, () => clearAppData(device.shell, packageName));
  }
  await putSharedFiles(device, shared.filter(isCleared));
  await putAppFiles();
  await applyPermissions(app, launch.permissions);
}

export async function launchApp(app: AppSession, launch?: Launch): Promise<void> {
  await startApp(app, await prepareLaunch(app), launch);
}

/** Leaves the app stopped. Its log is followed on, since anything may start it again. */
export async function stopOwnApp(app: AppSession, { clearState }: Pick<Launch, "clearState">): Promise<void> {
  await prepareLaunch(app);
  const mayBeLost = (await app.device.facts).api === KILLS_NEW_PROCESS_API;
  if (clearState) await app.device.changing(() => setUpState(app, { clearState }, mayBeLost));
  await app.log.begin((await app.installed).ownUid);
}

/** Brings the running app to the front, as its icon does. */
export async function resumeApp(app: AppSession, { permissions, ...launch }: Launch): Promise<void> {
  if (await changePermissions(app, permissions)) await startKilledApp(app, launch);
  else await bringToFront(app, launch);
}

export async function startKilledApp(app: AppSession, launch: Launch): Promise<void> {
  await bringToFront(app, launch);
  app.expectProcess((await pidsOf(app.device.shell, app.packageName)) ?? []);
  app.notes.push("Android restarted the app, because a step took a permission from it.");
}

async function bringToFront(app: AppSession, launch: Launch): Promise<void> {
  const entries = launch.url || launch.intent ? [] : await launcherEntries(app.device.shell, app.packageName);
  const intent = intentOf(app, entries, launch);
  requireStarted(await startAndAwaitFrame(app, intent), intent, entries, launch);
}

/** How the Journey starts the app again. An Activity that it names for a link or an intent is not where the app starts. */
export function usualStart({ activity, url, intent, extras }: Launch = {}): Launch {
  return { activity: url || intent ? undefined : activity, extras };
}

function intentOf(
  { options, packageName }: AppSession,
  entries: readonly Component[],
  { activity, url, intent = url ? { action: VIEW, data: url } : undefined, extras }: Launch,
): Intent {
  const named = activity && fullActivityName(packageName, activity);
  if (intent) return { packageName, activity: named, ...intent, extras };
  return { packageName, ...activityToStart(packageName, entries, named ?? options.project.launchActivity), extras };
}

function requireStarted(started: Started, intent: Intent, entries: readonly Component[], launch: Launch): void {
  if (started.status !== "refused") return;
  throw new Failure("APP_LAUNCH_FAILED", `${intent.packageName} did not start: ${started.reason}`, {
    hint: hintFor(intent, entries, launch),
  });
}

function hintFor({ action, launcher }: Intent, entries: readonly Component[], launch: Launch): string | undefined {
  if (launch.activity) return 'Check `launch.activity`. adb can start only an Activity with android:exported="true".';
  if (launch.intent) return "An Activity of the app needs a filter for this intent, with the category DEFAULT.";
  const others = action || launcher ? [] : ownEntries(entries).map(({ activity }) => activity);
  if (others.length === 0) return undefined;
  return `Check \`run.activity\` in the config. The app's icon starts ${others.join(" or ")}.`;
}

/**
 * A stopped Activity stays in its task while its window slides away. If `pm clear` removes the task then, API 34 kills
 * the app's processes a second later, and by that time there is a new one.
 */
async function untilTaskIsEmpty({ device, packageName, signal }: AppSession): Promise<void> {
  for (const deadline = now() + LEAVE_TASK_TIMEOUT_MS; now() < deadline; await sleep(ASK_EVERY_MS, signal)) {
    const records = await abortable(activityRecords(device.shell), signal);
    if (!records.some((record) => record.packageName === packageName)) return;
  }
}
