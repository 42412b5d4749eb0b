import { unsupported } from "./changes/unsupported.ts";
import type { DeviceConnection } from "./connection.ts";

const PUSH_TIMEOUT_MS = 300_000;

/** A file of the host, and where it is to go. */
export interface FileToPush {
  path: string;
  sha256: string;
  to: string;
}

/** Gives the reason if the device refuses. adbd removes a file whose transfer breaks off, so it arrives whole or not at all. */
export async function tryPush(
  { adb, signal }: DeviceConnection,
  path: string,
  to: string,
  timeoutMs: number,
): Promise<string | undefined> {
  const { exitCode, stdout, stderr } = await adb.call(["push", path, to], { signal, timeoutMs });
  if (exitCode === 0) return undefined;
  return `${stdout}${stderr}`.match(/remote .*/)?.[0] ?? `adb push exited with ${exitCode}`;
}

export async function push(connection: DeviceConnection, path: string, to: string): Promise<void> {
  const refusal = await tryPush(connection, path, to, PUSH_TIMEOUT_MS);
  const hint = "Check that the device has room, and that the folder is one that adb may write.";
  if (refusal) throw unsupported(connection, `write ${to}`, refusal, hint);
}
