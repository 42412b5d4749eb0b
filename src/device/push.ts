import { unsupported } from "./changes/unsupported.ts";
import type { DeviceConnection } from "./connection.ts";

const PUSH_TIMEOUT_MS = 300_000;

/** A file of the host, and where it is to go. */
export interface FileToPush {
  path: string;
  sha256: string;
  to: string;
}

/** adbd removes a file whose transfer breaks off, so it arrives whole or not at all. */
export async function push(connection: DeviceConnection, path: string, to: string): Promise<void> {
  const { adb, signal } = connection;
  const { exitCode, stdout, stderr } = await adb.call(["push", path, to], { signal, timeoutMs: PUSH_TIMEOUT_MS });
  if (exitCode === 0) return;
  const reason = `${stdout}${stderr}`.match(/remote .*/)?.[0] ?? `adb push exited with ${exitCode}`;
  throw unsupported(
    connection,
    `write ${to}`,
    reason,
    "Check that the device has room, and that the folder is one that adb may write.",
  );
}
