import { ALLOW_ADB_CONTROL, installedApp, pidsOf, setPermissions } from "../../device/app.ts";
import { notePermissions } from "../../device/changes/permissions.ts";
import { permissionAnswers } from "../../journey/launch-schema.ts";
import type { Launch } from "../../journey/schema.ts";
import { Failure } from "../../platform/failure.ts";
import { now, sleep } from "../../platform/time.ts";
import type { AppSession } from "../step/app-session.ts";

/** Some vendors take the right to change permissions away from adb. */
const FORBIDDEN = /Neither user \d+ nor current process has/;
const NOT_AT_RUN_TIME = /not a changeable permission|Unknown permission/;

const DEATH_TIMEOUT_MS = 3_000;
const ASK_EVERY_MS = 50;

type Permissions = Launch["permissions"];

/** Whether to grant each permission, with `all` spelled out. */
function wantedOf(permissions: Permissions, requested: readonly string[]): Map<string, boolean> {
  const listed = permissionAnswers(permissions).map(([name, answer]) => [name, answer === "allow"] as const);
  const all = listed.find(([name]) => name === "all");
  const named = listed.filter(([name]) => name !== "all");
  return new Map([...(all ? requested.map((name) => [name, all[1]] as const) : []), ...named]);
}

/**
 * For an app that runs. Android kills one that loses a permission. The step asked for that, so it is no crash.
 * True if the app has gone, and the caller must start it.
 */
export async function changePermissions(
  app: AppSession,
  permissions: Permissions,
  { putBack = false } = {},
): Promise<boolean> {
  if (!permissions) return false;
  const { device, packageName, signal } = app;
  const before = await installedApp(device.shell, packageName);
  const wanted = wantedOf(permissions, before.permissions);
  const losing = before.granted.filter((name) => wanted.get(name) === false);
  if (putBack) notePermissions(device, packageName, wanted, before.granted);
  if (losing.length === 0) {
    await applyPermissions(app, permissions);
    return false;
  }
  await app.confirmHealth();
  const running = (await pidsOf(device.shell, packageName)) ?? [];
  app.expectProcess([]);
  await applyPermissions(app, permissions);
  const { granted } = await installedApp(device.shell, packageName);
  // The kill comes a little after `pm revoke` has returned, and would hit an app that was started too soon.
  const deadline = now() + (losing.every((name) => granted.includes(name)) ? 0 : DEATH_TIMEOUT_MS);
  while (((await pidsOf(device.shell, packageName)) ?? running).some((pid) => running.includes(pid))) {
    if (now() >= deadline) {
      app.expectProcess(running);
      return false;
    }
    await sleep(ASK_EVERY_MS, signal);
  }
  return true;
}

export async function applyPermissions(app: AppSession, permissions: Permissions): Promise<void> {
  const { device, packageName, notes } = app;
  const requested = (await app.installed).permissions;
  const wanted = wantedOf(permissions, requested);
  const named = wantedOf(permissions, []);
  const refusals = await setPermissions(device.shell, packageName, wanted);

  const forbidden = [...refusals].filter(([name, reason]) => FORBIDDEN.test(reason) && requested.includes(name));
  const granted = forbidden.length > 0 ? (await installedApp(device.shell, packageName)).granted : [];
  for (const [name, reason] of forbidden) {
    if (granted.includes(name) === wanted.get(name)) continue;
    throw new Failure("DEVICE_UNAVAILABLE", `The device does not let adb change ${name}: ${reason}`, {
      hint: ALLOW_ADB_CONTROL,
    });
  }
  for (const name of named.keys()) {
    const reason = refusals.get(name);
    if (!requested.includes(name)) notes.push(`The app does not request ${name}, so launch.permissions cannot set it.`);
    else if (reason === undefined || FORBIDDEN.test(reason)) continue;
    else if (NOT_AT_RUN_TIME.test(reason)) notes.push(`${name} is no runtime permission on this device.`);
    else notes.push(`The device did not change ${name}: ${reason}`);
  }
}
