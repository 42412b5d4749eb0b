import * as v from "valibot";
import { type Shell, shellLine } from "../adb/shell.ts";
import type { DeviceConnection } from "../connection.ts";
import { naturalDisplay } from "../windows.ts";
import type { Change } from "./change.ts";

const SETTINGS = ["user_rotation", "accelerometer_rotation"];

/** What `settings get` prints for a setting that has no value. */
const UNSET = "null";

/** A restore also runs after Ctrl-C, when nobody wants to wait long for a device that hangs. */
const RESTORE_TIMEOUT_MS = 3_000;

type Orientation = "portrait" | "landscape";
type Settings = Record<string, string>;

/** The note holds the settings as they were found. */
export const ROTATION: Change<{ rotation: Settings }> = {
  undoing: "put back the rotation",
  schema: v.object({ rotation: v.record(v.picklist(SETTINGS), v.string()) }),
  async undo({ shell }, { rotation }) {
    // A device that refused to rotate would refuse this write too, so only a setting that differs is written.
    const current = await readSettings(shell, RESTORE_TIMEOUT_MS);
    const changed = Object.entries(rotation).filter(([name, value]) => current[name] !== value);
    for (const [name, value] of changed) {
      const words = value === UNSET ? ["delete", "system", name] : ["put", "system", name, value];
      await shell.run(shellLine("settings", ...words), { timeoutMs: RESTORE_TIMEOUT_MS });
    }
  },
};

async function readSettings(shell: Shell, timeoutMs?: number): Promise<Settings> {
  const found = await Promise.all(
    SETTINGS.map(async (name) => [name, (await shell.run(`settings get system ${name}`, { timeoutMs })).trim()]),
  );
  return Object.fromEntries(found);
}

async function quarterTurnsTo(shell: Shell, orientation: Orientation): Promise<number> {
  const natural = await naturalDisplay(shell);
  const naturallyWide = natural !== undefined && natural.width > natural.height;
  return naturallyWide === (orientation === "landscape") ? 0 : 1;
}

/** Whether the settings are as `rotate` leaves them. An Activity that is locked to one orientation ignores them. */
export async function isRotated({ shell }: DeviceConnection, orientation: Orientation): Promise<boolean> {
  const [settings, quarterTurns] = await Promise.all([readSettings(shell), quarterTurnsTo(shell, orientation)]);
  return settings.accelerometer_rotation === "0" && settings.user_rotation === String(quarterTurns);
}

export async function rotate({ shell, journal }: DeviceConnection, orientation: Orientation): Promise<void> {
  if (!journal.find(ROTATION)) journal.note(ROTATION, { rotation: await readSettings(shell) });
  const quarterTurns = await quarterTurnsTo(shell, orientation);
  await shell.run(`settings put system accelerometer_rotation 0 && settings put system user_rotation ${quarterTurns}`);
}
