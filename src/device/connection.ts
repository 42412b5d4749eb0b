import type { Env } from "../platform/runtime.ts";
import type { Adb } from "./adb/adb.ts";
import type { Shell } from "./adb/shell.ts";
import type { Leftovers } from "./changes/journal.ts";

/** The ways to reach one device whose lock we hold. */
export interface DeviceConnection {
  serial: string;
  env: Env;
  adb: Adb;
  shell: Shell;
  leftovers: Leftovers;
  /** Aborts on an interruption, and when the device is closed. */
  signal: AbortSignal;
}
