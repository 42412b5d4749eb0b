import { Failure } from "../platform/failure.ts";
import type { Shell } from "./adb/shell.ts";
import { parseGetprop } from "./parse/package.ts";

const OLDEST_API = 26;

export interface DeviceFacts {
  api: number;
  release: string;
  emulator: boolean;
  /** All that `getprop` lists. */
  properties: ReadonlyMap<string, string>;
}

export async function readFacts(shell: Shell, serial: string): Promise<DeviceFacts> {
  const properties = parseGetprop(await shell.run("getprop"));
  const api = Number(properties.get("ro.build.version.sdk"));
  if (!(api >= OLDEST_API)) {
    const message = `${serial} runs API ${api}; TapHound needs ${OLDEST_API} (Android 8) or later.`;
    throw new Failure("DEVICE_UNAVAILABLE", message, { hint: "Use a newer device or system image." });
  }
  const emulator = properties.get("ro.kernel.qemu") === "1" || properties.get("ro.boot.qemu") === "1";
  return { api, release: properties.get("ro.build.version.release") ?? "", emulator, properties };
}
