import { ALLOW_ADB_CONTROL, installedApp, setPermissions } from "../../device/app.ts";
import { permissionAnswers } from "../../journey/launch-schema.ts";
import type { Launch } from "../../journey/schema.ts";
import { Failure } from "../../platform/failure.ts";
import type { AppSession } from "../step/app-session.ts";

/** Some vendors take the right to change permissions away from adb. */
const FORBIDDEN = /Neither user \d+ nor current process has/;
const NOT_AT_RUN_TIME = /not a changeable permission|Unknown permission/;

export async function applyPermissions(app: AppSession, permissions: Launch["permissions"] = []): Promise<void> {
  const { device, packageName, notes } = app;
  const requested = (await app.installed).permissions;
  const listed = permissionAnswers(permissions);
  const named = new Map(listed.filter(([name]) => name !== "all").map(([name, answer]) => [name, answer === "allow"]));
  const all = listed.find(([name]) => name === "all");
  const wanted = new Map([...(all ? requested.map((name) => [name, all[1] === "allow"] as const) : []), ...named]);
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
