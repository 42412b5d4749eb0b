import * as v from "valibot";
import { type Shell, shellLine } from "../adb/shell.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Change } from "./change.ts";
import { type ChangedSetting, difference, RESTORE_TIMEOUT_MS } from "./settings.ts";
import { requireApi, unsupported } from "./unsupported.ts";

/** From here each app has a language of its own. The shell has no command for the whole device's. */
const APP_LOCALES_API = 33;

/** By package, its language tags as they were found. With none, it follows the device. */
export const APP_LOCALE: Change<{ appLocales: Record<string, string> }> = {
  undoing: "put back the app's language",
  schema: v.object({ appLocales: v.record(v.string(), v.string()) }),
  async undo({ shell }, { appLocales }) {
    for (const [packageName, tags] of Object.entries(appLocales))
      await write(shell, packageName, tags, RESTORE_TIMEOUT_MS);
  },
};

async function read(shell: Shell, packageName: string): Promise<string | undefined> {
  const { output } = await shell.attempt(shellLine("cmd", "locale", "get-app-locales", packageName));
  return /^Locales for .* are \[(.*)\]/m.exec(output)?.[1];
}

async function write(shell: Shell, packageName: string, tags: string, timeoutMs?: number): Promise<void> {
  const locales = tags ? ["--locales", tags] : [];
  await shell.run(shellLine("cmd", "locale", "set-app-locales", packageName, ...locales), { timeoutMs });
}

export async function setAppLocale(
  connection: DeviceConnection,
  packageName: string,
  tag: string,
): Promise<ChangedSetting[]> {
  const { shell, journal } = connection;
  await requireApi(connection, "set locale", APP_LOCALES_API);
  const current = await read(shell, packageName);
  if (current === undefined) throw unsupported(connection, "set locale", "it does not tell the app's language");
  const appLocales = { [packageName]: current, ...journal.find(APP_LOCALE)?.appLocales };
  if (current !== tag) {
    journal.note(APP_LOCALE, { appLocales });
    await write(shell, packageName, tag);
  }
  return difference("locale", appLocales[packageName] || null, tag);
}

/** Android forgets an app's language when its data is cleared. One that the Journey has set is set again after `clear`. */
export async function keepingAppLocale(
  { shell, journal }: DeviceConnection,
  packageName: string,
  clear: () => Promise<void>,
): Promise<void> {
  const tags = journal.find(APP_LOCALE) && (await read(shell, packageName));
  await clear();
  if (tags) await write(shell, packageName, tags);
}
