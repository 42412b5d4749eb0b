import * as v from "valibot";
import { type Shell, shellLine } from "../adb/shell.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Change } from "./change.ts";
import { type ChangedSetting, difference, RESTORE_TIMEOUT_MS } from "./settings.ts";
import { unsupported } from "./unsupported.ts";

export const DARK_MODE: Change<{ nightMode: string }> = {
  undoing: "put back dark mode",
  schema: v.object({ nightMode: v.string() }),
  async undo({ shell }, { nightMode }) {
    await shell.run(shellLine("cmd", "uimode", "night", nightMode), { timeoutMs: RESTORE_TIMEOUT_MS });
  },
};

/** Sets the mode, if one is given, and gives the one that holds: `yes`, `no`, or a kind of schedule. */
async function nightMode(shell: Shell, ...wanted: string[]): Promise<string | undefined> {
  const { output } = await shell.attempt(shellLine("cmd", "uimode", "night", ...wanted));
  return /^Night mode: (?!unknown)(\w+)/m.exec(output)?.[1];
}

export async function setDarkMode(connection: DeviceConnection, dark: boolean): Promise<ChangedSetting[]> {
  const { shell, journal } = connection;
  const wanted = dark ? "yes" : "no";
  const current = await nightMode(shell);
  if (!current) throw unsupported(connection, "set darkMode", "it does not say which mode it is in");
  const found = journal.find(DARK_MODE)?.nightMode ?? current;
  if (current !== wanted) {
    journal.note(DARK_MODE, { nightMode: found });
    // A device that has locked the mode ignores the command, and exits 0.
    if ((await nightMode(shell, wanted)) !== wanted)
      throw unsupported(connection, "set darkMode", "its mode is locked");
  }
  return difference("darkMode", found, wanted);
}
