import { join } from "node:path";
import type { Progress } from "../platform/ask.ts";
import type { BackendChoice } from "../platform/backends.ts";
import { Failure, toFailure } from "../platform/failure.ts";
import { acquireLock } from "../platform/lock.ts";
import type { Env } from "../platform/runtime.ts";
import { inBackground } from "../platform/time.ts";
import { Adb } from "./adb/adb.ts";
import { selectDevice } from "./adb/devices.ts";
import { Shell } from "./adb/shell.ts";
import { endAppiumSession } from "./backends/appium.ts";
import { type ChosenBackend, openBackend } from "./backends/choose.ts";
import { deviceFolder, Leftovers } from "./changes/journal.ts";
import { restoreRotation } from "./changes/rotation.ts";
import type { DeviceConnection } from "./connection.ts";
import { parseProperties } from "./parse/package.ts";

const OLDEST_API = 26;
const LOCK_TIMEOUT_MS = 120_000;

export interface DeviceFacts {
  api: number;
  release: string;
  emulator: boolean;
}

export interface OpenOptions {
  env: Env;
  serial?: string;
  /** Without it no backend is started, and `ui` must not be used. */
  backend?: BackendChoice;
  /** Why `auto` must read with `uiautomator dump`, if it must. */
  needsDump?: string;
  config?: { ui?: { appiumUrl?: string } };
  signal: AbortSignal;
  progress: Progress;
  /** What a second command is told about this one. */
  label: string;
  /** Leave the resident helper running, and the screen turned as it is, for a generation session's next command. */
  keepWarm?: boolean;
  /** Install nothing. */
  readOnly?: boolean;
  transcript?: string[];
}

export interface Device extends DeviceConnection, AsyncDisposable {
  facts: Promise<DeviceFacts>;
  /** It starts in the background, so that the app's launch hides its cost. */
  ui: Promise<ChosenBackend>;
  adbVersion(): Promise<string>;
  /** Ends the backend early, for a caller that has made its last read. */
  closeUi(): Promise<void>;
  /** Leaves the device as it was found, and frees it. Never fails. */
  close(): Promise<void>;
}

/** Takes the device for this command alone. */
export async function openDevice(options: OpenOptions): Promise<Device> {
  const { env, progress } = options;
  const serial = await selectDevice(env, options.serial, options.signal);
  const folder = deviceFolder(env, serial);
  const unlock = await acquireLock(join(folder, "lock"), {
    label: options.label,
    timeoutMs: LOCK_TIMEOUT_MS,
    signal: options.signal,
    onWait: ({ pid, label }) => progress(`Waiting for ${serial}, which \`${label}\` (pid ${pid}) is using`),
    busy: ({ pid, label }) => new Failure("DEVICE_BUSY", `\`${label}\` (pid ${pid}) is still using ${serial}.`),
  }).catch((error) => {
    const { code, message } = toFailure(error);
    if (code !== "IO_ERROR") throw error;
    throw new Failure(code, `The device cannot be locked: ${message}`, {
      hint: "Set TAPHOUND_HOME to a folder that can be written.",
    });
  });
  if (options.backend === "android-cli") progress("The android-cli backend is read as auto", "warn");

  const closing = new AbortController();
  const adb = new Adb(env, serial);
  adb.transcript = options.transcript;
  const signal = AbortSignal.any([options.signal, closing.signal]);
  const connection: DeviceConnection = {
    serial,
    env,
    adb,
    shell: new Shell(adb),
    leftovers: new Leftovers(folder),
    signal,
  };
  const facts = inBackground(readFacts(connection));
  const ui = inBackground(
    options.backend
      ? openBackend(connection, facts, {
          choice: options.backend,
          needsDump: options.needsDump,
          appiumUrl: options.config?.ui?.appiumUrl,
          mayInstall: !options.readOnly,
          keepWarm: options.keepWarm ?? false,
        })
      : Promise.reject(new Failure("INTERNAL_ERROR", "The device was opened without a backend.")),
  );

  const closeUi = once(() =>
    ui.then((backend) => backend.close()).catch(() => options.backend && endAppiumSession(connection)),
  );
  const close = once(async () => {
    closing.abort();
    // In this order: UiAutomation puts back the rotation that it found when it disconnects.
    await closeUi();
    if (options.backend && !options.keepWarm && !options.readOnly) await restoreRotation(connection);
    await connection.shell.close();
    unlock();
  });
  const adbVersion = once(() => adb.version(signal));
  return {
    ...connection,
    facts,
    ui,
    adbVersion,
    closeUi: async () => void (await closeUi()),
    close,
    [Symbol.asyncDispose]: close,
  };
}

async function readFacts(connection: DeviceConnection): Promise<DeviceFacts> {
  const properties = parseProperties(await connection.shell.output("getprop"));
  const api = Number(properties.get("ro.build.version.sdk"));
  if (!(api >= OLDEST_API)) {
    throw new Failure(
      "DEVICE_UNAVAILABLE",
      `${connection.serial} runs API ${api}; TapHound needs ${OLDEST_API} (Android 8) or later.`,
      {
        hint: "Use a newer device or system image.",
      },
    );
  }
  const emulator = properties.get("ro.kernel.qemu") === "1" || properties.get("ro.boot.qemu") === "1";
  return { api, release: properties.get("ro.build.version.release") ?? "", emulator };
}

function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= work());
}
