import { type Shell, shellLine } from "../adb/shell.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Change } from "./change.ts";

/** What `settings get` prints for a setting that has no value. */
const UNSET = "null";

/** A restore also runs after Ctrl-C, when nobody wants to wait long for a device that hangs. */
export const RESTORE_TIMEOUT_MS = 3_000;

export interface Setting {
  namespace: "system" | "secure" | "global";
  name: string;
}

export interface WantedSetting extends Setting {
  value: string;
  /** For the report: one sentence on why the run needs it. */
  reason: string;
}

/** A setting as the report names it. `from` is null if it had no value. */
export interface ChangedSetting {
  name: string;
  from: string | null;
  to: string;
  reason: string;
}

export const JOURNEY_ASKS = "The Journey asks for it.";

/** What the report says of a state that the Journey has set: nothing if it was found so. */
export function difference(name: string, from: string | null, to: string): ChangedSetting[] {
  return from === to ? [] : [{ name, from, to, reason: JOURNEY_ASKS }];
}

/** Values by the names of their settings. */
export type Values = Record<string, string>;

/** A kind of change whose note holds some settings as they were found. */
export type SettingsChange<Key extends string> = Change<Record<Key, Values>> & { key: Key };

export async function readSettings(shell: Shell, settings: readonly Setting[], timeoutMs?: number): Promise<Values> {
  const read = async ({ namespace, name }: Setting) =>
    [name, (await shell.run(shellLine("cmd", "settings", "get", namespace, name), { timeoutMs })).trim()] as const;
  return Object.fromEntries(await Promise.all(settings.map(read)));
}

/** The one way to change a setting: the value that was found is in the journal first. Gives those that now differ from it. */
export async function changeSettings<Key extends string>(
  { shell, journal }: DeviceConnection,
  change: SettingsChange<Key>,
  wanted: readonly WantedSetting[],
): Promise<ChangedSetting[]> {
  const current = await readSettings(shell, wanted);
  // An earlier step or command may have changed them already, and then its note holds the user's values.
  const found = { ...current, ...journal.find(change)?.[change.key] };
  const writes = wanted.filter(({ name, value }) => current[name] !== value);
  if (writes.length > 0) {
    journal.note(change, { [change.key]: found } as Record<Key, Values>);
    await shell.run(writes.map((setting) => writeLine(setting, setting.value)).join(" && "));
  }
  return wanted.flatMap(({ namespace, name, value, reason }) => {
    const from = found[name] ?? UNSET;
    return from === value
      ? []
      : { name: `${namespace}/${name}`, from: from === UNSET ? null : from, to: value, reason };
  });
}

/** Gives each of `settings` that has a value in `found` that value again. */
export async function putBack(shell: Shell, settings: readonly Setting[], found: Values): Promise<void> {
  const noted = settings.filter(({ name }) => name in found);
  // A device that refused the change would refuse this write too, so only a setting that differs is written.
  const current = await readSettings(shell, noted, RESTORE_TIMEOUT_MS);
  const writes = noted.filter(({ name }) => current[name] !== found[name]);
  if (writes.length === 0) return;
  const line = writes.map((setting) => writeLine(setting, found[setting.name] ?? UNSET)).join(" && ");
  await shell.run(line, { timeoutMs: RESTORE_TIMEOUT_MS });
}

function writeLine({ namespace, name }: Setting, value: string): string {
  return shellLine(
    "cmd",
    "settings",
    ...(value === UNSET ? ["delete", namespace, name] : ["put", namespace, name, value]),
  );
}
