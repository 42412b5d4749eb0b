import { readFileSync } from "node:fs";
import process from "node:process";
import { errnoOf } from "./failure.ts";

const QUERY_TIMEOUT_MS = 10_000;

/** `ps` gives whole seconds, and takes a moment to run. */
const START_TIME_SLACK_MS = 2_000;

/** Names one process for good. A pid alone does not, because the system gives it to another process later. */
export interface ProcessIdentity {
  pid: number;
  /** On Linux, the start time from /proc. Elsewhere that is slow to get, so this is `@` and a time when it was alive. */
  started?: string;
}

export function identityOf(pid: number): ProcessIdentity {
  return { pid, started: linuxStat(pid)?.started ?? `@${Date.now()}` };
}

/** When in doubt, it counts as alive. */
export function isAlive({ pid, started }: ProcessIdentity): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errnoOf(error) !== "EPERM") return false;
  }
  const stat = linuxStat(pid);
  if (stat?.state === "Z") return false;
  if (started?.startsWith("@")) return !(startTimeOf(pid) > Number(started.slice(1)) + START_TIME_SLACK_MS);
  return !stat || started === undefined || stat.started === started;
}

function linuxStat(pid: number): { state?: string; started?: string } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0], started: fields[19] };
  } catch {
    return undefined;
  }
}

/** In milliseconds since 1970, or NaN if the system does not say. */
function startTimeOf(pid: number): number {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const ask = (program: string, ...args: string[]): string =>
    spawnSync(program, args, { encoding: "utf8", timeout: QUERY_TIMEOUT_MS, windowsHide: true }).stdout ?? "";
  if (process.platform === "win32") {
    const created = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate`;
    return Date.parse(ask("powershell", "-NoProfile", "-Command", `${created}.ToUniversalTime().ToString('o')`).trim());
  }
  const askedAt = Date.now();
  const age = /(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)/.exec(ask("ps", "-o", "etime=", "-p", String(pid)));
  const [, days = 0, hours = 0, minutes, seconds] = age ?? [];
  return askedAt - (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
}
