import type { Progress } from "../platform/ask.ts";
import { Failure, toFailure } from "../platform/failure.ts";
import { inBackground } from "../platform/time.ts";
import { Adb } from "./adb/adb.ts";
import { selectDevice } from "./adb/devices.ts";
import type { AdbPlace } from "./adb/find.ts";
import { Shell } from "./adb/shell.ts";
import type { BackendConfig } from "./backends/backend.ts";
import { type ChosenBackend, leftoversOf, openBackend } from "./backends/choose.ts";
import { BACKEND_IDS, type BackendChoice } from "./backends/index.ts";
import { EMULATOR_SETTINGS, setUpEmulator } from "./changes/emulator-settings.ts";
import { CHANGES } from "./changes/index.ts";
import { Journal } from "./changes/journal.ts";
import { repeatLocation } from "./changes/location.ts";
import type { ChangedSetting } from "./changes/settings.ts";
import type { DeviceConnection } from "./connection.ts";
import { readFacts } from "./facts.ts";
import { deviceFolders, lockDevice } from "./lock.ts";

export interface OpenOptions extends AdbPlace {
  serial?: string;
  /** Without it no backend is started, and `ui` must not be used. */
  backend?: BackendChoice;
  /** Why `auto` must read with `uiautomator dump`, if it must. */
  needsDump?: string;
  config?: BackendConfig;
  signal: AbortSignal;
  progress: Progress;
  /** What a second command is told about this one. */
  label: string;
  /** Leave the backend running, and the device as the steps have changed it, for a generation session's next command. */
  keepWarm?: boolean;
  warmForMs?: number;
  /** Install nothing, and change no setting. */
  readOnly?: boolean;
  /** Leave an emulator's settings as they are, as a phone's always are. */
  keepSettings?: boolean;
  transcript?: string[];
}

export interface Device extends DeviceConnection, AsyncDisposable {
  /** It starts in the background, so that the app's launch hides its cost. */
  ui: Promise<ChosenBackend>;
  /** What was changed on an emulator for this command. That too goes on in the background; no action may come before it. */
  emulatorSettings: Promise<ChangedSetting[]>;
  adbVersion(): Promise<string>;
  /** Puts back the emulator's settings early, for a caller that has sent its last input. */
  endInput(): Promise<void>;
  /** Ends the backend early too, for a caller that has made its last read. */
  closeUi(): Promise<void>;
  /** Runs `work`, which changes the device. A caller may stop waiting for it, but no undo begins before it has ended. */
  changing<T>(work: () => Promise<T>): Promise<T>;
  /** Undoes every change that steps have made, in this command or in one that was killed. Fails if one stays. */
  restore(): Promise<void>;
  /** Ends all that a generation session keeps on the device between its commands, and restores it. Warns of what stays. */
  reset(): Promise<void>;
  /** Leaves the device as it was found, and frees it. It never fails, but warns of what it could not undo. */
  close(): Promise<void>;
}

/** Takes the device for this command alone. */
export async function openDevice(options: OpenOptions): Promise<Device> {
  const { env, progress } = options;
  const serial = await selectDevice(options, options.serial, options.signal);
  const folders = deviceFolders(env, serial);
  const unlock = await lockDevice(serial, folders, options);
  if (options.backend === "android-cli") progress("The android-cli backend is read as auto", "warn");

  const closing = new AbortController();
  const adb = new Adb(options, serial);
  adb.transcript = options.transcript;
  const signal = AbortSignal.any([options.signal, closing.signal]);
  const shell = new Shell(adb);
  const journal = new Journal(folders);
  const facts = inBackground(readFacts(shell, serial));
  const connection: DeviceConnection = {
    serial,
    env,
    adb,
    shell,
    journal,
    facts,
    signal,
    warmForMs: options.warmForMs,
  };
  const { backend: choice, needsDump, config, keepWarm = false, readOnly = false } = options;
  const restoresItself = choice !== undefined && !keepWarm && !readOnly;

  // UiAutomation puts back the rotation that it found when it disconnects. So a backend starts only after the
  // settings are restored, and ends before they are.
  const undoEverything = async (): Promise<void> =>
    journal.undo(connection, [...(await leftoversOf(BACKEND_IDS)), EMULATOR_SETTINGS, ...CHANGES]);
  const prepared = inBackground(restoresItself && !journal.isEmpty ? undoEverything() : Promise.resolve());
  const ui = inBackground(
    prepared.then(() => {
      if (!choice) throw new Failure("INTERNAL_ERROR", "The device was opened without a backend.");
      return openBackend(connection, { choice, needsDump, config, keepWarm, mayInstall: !readOnly }, progress);
    }),
  );

  if (!readOnly) inBackground(prepared.then(() => repeatLocation(connection)));

  const setsUp = choice !== undefined && !readOnly && !options.keepSettings;
  const emulatorSettings = inBackground(prepared.then(() => (setsUp ? setUpEmulator(connection) : [])));
  const endInput = once(async () => {
    await Promise.allSettled([emulatorSettings]);
    if (restoresItself) await journal.undo(connection, [EMULATOR_SETTINGS]);
  });

  let uiClosed: Promise<unknown> | undefined;
  const closeUi = async (): Promise<void> => {
    uiClosed ??= Promise.allSettled([ui.then((backend) => backend.close()), endInput()]);
    await uiClosed;
  };
  let changesEnded: Promise<unknown> = Promise.resolve();
  const changing = <T>(work: () => Promise<T>): Promise<T> => {
    const result = work();
    changesEnded = Promise.allSettled([changesEnded, result]);
    return result;
  };
  const restore = async (): Promise<void> => {
    await Promise.all([prepared, uiClosed, changesEnded]);
    await journal.undo(connection, uiClosed && restoresItself ? [...CHANGES, EMULATOR_SETTINGS] : CHANGES);
  };
  const reset = (): Promise<void> =>
    Promise.all([closeUi(), changesEnded])
      .then(undoEverything)
      .catch((error) => progress(toFailure(error).message, "warn"));
  const close = once(async () => {
    closing.abort();
    await Promise.all([closeUi(), changesEnded]);
    if (restoresItself && !journal.isEmpty) await reset();
    await shell.close();
    unlock();
  });
  const adbVersion = once(() => adb.version(signal));
  return {
    ...connection,
    ui,
    emulatorSettings,
    adbVersion,
    endInput,
    closeUi,
    changing,
    restore,
    reset,
    close,
    [Symbol.asyncDispose]: close,
  };
}

function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= work());
}
