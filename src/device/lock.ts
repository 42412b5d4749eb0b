import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import type { Progress } from "../platform/ask.ts";
import { Failure, toFailure } from "../platform/failure.ts";
import { slug } from "../platform/files.ts";
import { acquireLock } from "../platform/lock.ts";
import type { Env } from "../platform/runtime.ts";
import { adbServer } from "./adb/adb.ts";

const LOCK_TIMEOUT_MS = 120_000;

/** Holds one device's lock and journal, for all of a user's projects. */
export interface DeviceFolder {
  path: string;
  writable: boolean;
}

/**
 * An agent's sandbox often cannot write the home folder, but can write the temporary one. Every command uses both, so
 * that one inside a sandbox and one outside still see each other.
 */
export function deviceFolders(env: Env, serial: string): DeviceFolder[] {
  const { host, port } = adbServer(env);
  const name = `${slug(`${host} ${port}`)}_${encodeURIComponent(serial).replaceAll("*", "%2A")}`;
  const homes = env.TAPHOUND_HOME
    ? [env.TAPHOUND_HOME]
    : [join(env.HOME || homedir(), ".cache", "taphound"), ...privateTemporaryFolder()];
  const paths = homes.map((home) => join(home, "devices", name));
  const problems = paths.map(writeProblem);
  if (problems.includes(undefined)) return paths.map((path, at) => ({ path, writable: !problems[at] }));
  throw new Failure("IO_ERROR", `The device cannot be locked: ${problems.join("; ")}`, {
    hint: "Set TAPHOUND_HOME to a folder that can be written.",
  });
}

/** Other users can write the temporary folder too, so a folder that one of them has made under our name is not used. */
function privateTemporaryFolder(): string[] {
  const uid = process.getuid?.();
  const path = join(tmpdir(), `taphound-user-${uid ?? "own"}`);
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const stat = lstatSync(path);
    return stat.isDirectory() && (uid === undefined || stat.uid === uid) ? [path] : [];
  } catch {
    return [];
  }
}

/** Only a write tells: a sandbox refuses writes that the folder's permissions allow. */
function writeProblem(folder: string): string | undefined {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "write-test"), "");
    return undefined;
  } catch (error) {
    return toFailure(error).message;
  }
}

/** Takes the device's lock in each of its folders, and returns their release. */
export async function lockDevice(
  serial: string,
  folders: readonly DeviceFolder[],
  { label, signal, progress }: { label: string; signal: AbortSignal; progress: Progress },
): Promise<() => void> {
  const releases: (() => void)[] = [];
  const release = (): void => {
    for (const each of releases.toReversed()) each();
  };
  try {
    for (const { path, writable } of folders) {
      const held = await acquireLock(join(path, "lock"), {
        label,
        signal,
        readOnly: !writable,
        timeoutMs: LOCK_TIMEOUT_MS,
        onWait: (holder) => progress(`Waiting for ${serial}, which \`${holder.label}\` (pid ${holder.pid}) is using`),
        busy: (holder) =>
          new Failure("DEVICE_BUSY", `\`${holder.label}\` (pid ${holder.pid}) is still using ${serial}.`),
      });
      releases.push(held);
    }
    return release;
  } catch (error) {
    release();
    throw error;
  }
}
