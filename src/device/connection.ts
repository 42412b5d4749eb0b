import type { Env } from "../platform/runtime.ts";
import type { Adb } from "./adb/adb.ts";
import type { Shell } from "./adb/shell.ts";
import type { Journal } from "./changes/journal.ts";
import type { DeviceFacts } from "./facts.ts";

/** The ways to reach one device whose lock we hold. */
export interface DeviceConnection {
  serial: string;
  env: Env;
  adb: Adb;
  shell: Shell;
  journal: Journal;
  /** Rejects if the device is too old. */
  facts: Promise<DeviceFacts>;
  /** Aborts on an interruption, and when the device is closed. */
  signal: AbortSignal;
  /** How long a driver that is kept warm waits for the next command, if not for as long as it can. */
  warmForMs?: number;
}
