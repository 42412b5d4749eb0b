import { type Child, eachLine, killTree } from "../../platform/process.ts";
import { within } from "../../platform/time.ts";
import type { Adb } from "./adb.ts";

const ENDED = "taphound-process-ended";
const STOP_TIMEOUT_MS = 2_000;

export interface DeviceProcess {
  /** Resolves when the command has ended, for whatever reason. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

/**
 * Runs a long command on the device that cannot outlive this process. Its shell waits on our stdin, and when that
 * closes, even because we were killed, it runs `cleanUp` and ends its process group.
 */
export function startDeviceProcess(
  adb: Adb,
  command: string,
  onLine: (line: string) => void,
  cleanUp?: string,
): DeviceProcess {
  const script = `trap '${cleanUp ?? ":"}; kill 0' EXIT; trap exit HUP; { ${command} 2>&1; echo ${ENDED}; } & read _`;
  const child = adb.start(["shell", "-T", script]);
  // To see it end takes a round trip, which only a clean-up is worth.
  return { ended: follow(child, onLine), stop: () => stopChild(child, cleanUp ? STOP_TIMEOUT_MS : 0) };
}

/** Ends an `adb shell` whose command ends with its stdin. If it does not, ending adb has adbd hang up on it. */
export async function stopChild(child: Child, timeoutMs = STOP_TIMEOUT_MS): Promise<void> {
  child.closeStdin();
  await within<unknown>(child.exited, timeoutMs, () => {
    killTree(child);
    return child.exited;
  });
}

/** Hands on a child's lines until its command ends. */
export function follow(child: Child, onLine: (line: string) => void): Promise<void> {
  return new Promise((resolve) => {
    const take = (line: string): void => (line === ENDED ? resolve() : onLine(line));
    void Promise.allSettled([eachLine(child.stdout, take), eachLine(child.stderr, take)]).then(() => resolve());
  });
}
