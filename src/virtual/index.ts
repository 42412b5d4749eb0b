import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { selfCommand } from "../platform/runtime.ts";
import { AdbServer } from "./adb/server.ts";
import { LOOPBACK } from "./adb/wire.ts";
import { type AppiumServer, startAppium } from "./appium.ts";
import { Device } from "./device.ts";
import type { DeviceOptions } from "./options.ts";

export interface VirtualOptions extends DeviceOptions {
  /** The adb server's port; any free one by default. */
  port?: number | undefined;
  /** How many devices, or each one's own options on top of the shared ones. */
  devices?: number | readonly DeviceOptions[] | undefined;
  /** Point TapHound at the stand-in client even where adb is installed. */
  standIn?: boolean | undefined;
  /** Also start a stand-in Appium server. */
  appium?: boolean | undefined;
}

export interface Virtual extends AsyncDisposable {
  /** The variables that point adb and TapHound at these devices. */
  env: Record<string, string>;
  /** The words that run an adb client. */
  adbCommand: string[];
  port: number;
  devices: Device[];
  appium: AppiumServer | undefined;
  close(): Promise<void>;
}

function installedAdb(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders
    .map((folder) => join(folder, process.platform === "win32" ? "adb.exe" : "adb"))
    .find((path) => existsSync(path));
}

export async function startVirtualDevice(options: VirtualOptions = {}): Promise<Virtual> {
  const { devices: wanted = 1 } = options;
  const each = typeof wanted === "number" ? Array.from({ length: wanted }, (): DeviceOptions => ({})) : wanted;
  const devices = each.map((own, at) => {
    const merged = { ...options, seed: options.seed === undefined ? undefined : options.seed + at, ...own };
    return new Device(merged.serial ?? (merged.phone ? `VIRTUAL${1001 + at}` : `emulator-${5554 + 2 * at}`), merged);
  });
  const server = new AdbServer(devices);
  const stopDevices = (): void => {
    for (const device of devices) device.shutDown();
  };
  const port = await server.listen(options.port ?? 0).catch((error) => {
    stopDevices();
    throw error;
  });
  const appium = options.appium ? await startAppium(devices, port) : undefined;
  const adb = options.standIn ? undefined : installedAdb();
  const adbCommand = adb ? [adb] : [...selfCommand(), "virtual-adb"];
  const env = {
    ANDROID_ADB_SERVER_PORT: String(port),
    // Given an address rather than "localhost", adb never starts a server of its own once this one has gone.
    ADB_SERVER_SOCKET: `tcp:${LOOPBACK}:${port}`,
    ...(!adb && { TAPHOUND_ADB: JSON.stringify(adbCommand) }),
  };
  const close = async (): Promise<void> => {
    stopDevices();
    await Promise.all([server.close(), appium?.close()]);
  };
  return { env, adbCommand, port, devices, appium, close, [Symbol.asyncDispose]: close };
}
