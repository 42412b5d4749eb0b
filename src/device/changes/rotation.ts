import { type Shell, shellLine } from "../adb/shell.ts";
import type { DeviceConnection } from "../connection.ts";
import { naturalDisplay } from "../windows.ts";

const SETTINGS = ["user_rotation", "accelerometer_rotation"];

type Orientation = "portrait" | "landscape";

async function readSettings(shell: Shell): Promise<Record<string, string>> {
  const found = await Promise.all(
    SETTINGS.map(async (name) => [name, (await shell.output(`settings get system ${name}`)).trim()]),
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

export async function rotate({ shell, leftovers }: DeviceConnection, orientation: Orientation): Promise<void> {
  if (!leftovers.changes.rotation) leftovers.note({ rotation: await readSettings(shell) });
  const quarterTurns = await quarterTurnsTo(shell, orientation);
  await shell.run(`settings put system accelerometer_rotation 0; settings put system user_rotation ${quarterTurns}`);
}

/** Puts back what `rotate` changed, in this command or in one that was killed. A lost device keeps the debt. */
export async function restoreRotation({ shell, leftovers }: DeviceConnection): Promise<void> {
  const found = Object.entries(leftovers.changes.rotation ?? {});
  if (found.length === 0) return;
  const commands = found.map(([name, value]) =>
    value === "null"
      ? shellLine("settings", "delete", "system", name)
      : shellLine("settings", "put", "system", name, value),
  );
  try {
    await shell.run(commands.join("; "), 3_000);
    leftovers.note({ rotation: undefined });
  } catch {}
}
