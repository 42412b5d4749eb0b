import { Failure } from "../platform/failure.ts";
import { TIMEOUT_MARGIN_MS } from "./adb/adb.ts";
import { COMMAND_TIMEOUT_MS, type Shell, shellLine } from "./adb/shell.ts";
import { type Component, parseComponent, parseLauncherEntries, parseStartError } from "./parse/activities.ts";

const LAUNCHER = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"];

export const VIEW = "android.intent.action.VIEW";

export interface Intent {
  packageName: string;
  /** Without it, Android picks the package's Activity whose filter matches. */
  activity?: string;
  /** Start the Activity as its icon does. */
  launcher?: boolean;
  action?: string;
  type?: string;
  data?: string;
  extras?: Record<string, string | number | boolean>;
}

export type StartAnswer =
  /** Android's reason for starting nothing. */
  | { status: "refused"; reason: string }
  /** The first frame was drawn, or the Activity went without one. */
  | { status: "done" }
  /** Android stopped waiting, because the app's main thread is busy. */
  | { status: "busy" }
  /** Android is still waiting. */
  | { status: "pending" };

/** The Activities and aliases of a package that have an icon in the launcher. */
export async function launcherEntries(shell: Shell, packageName: string): Promise<Component[]> {
  const query = shellLine("cmd", "package", "query-activities", ...LAUNCHER, packageName);
  return parseLauncherEntries(await shell.run(query), packageName);
}

/** The app that the Home key shows. */
export async function homePackage(shell: Shell): Promise<string | undefined> {
  const home = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.HOME"];
  const { output } = await shell.attempt(shellLine("cmd", "package", "resolve-activity", "--brief", ...home));
  return parseComponent(output)?.packageName;
}

/** Starts an Activity, and waits for its first frame, but no longer than any command may take. */
export async function startActivity(
  shell: Shell,
  { packageName, activity, launcher, action, type, data, extras = {} }: Intent,
  timeoutMs: number,
): Promise<StartAnswer> {
  const aim = [
    ...(launcher ? LAUNCHER : []),
    ...(action ? ["-a", action] : []),
    ...(type ? ["-t", type] : []),
    ...(data ? ["-d", data] : []),
    ...(activity ? ["-n", `${packageName}/${activity}`] : ["-p", packageName]),
  ];
  const values = Object.entries(extras).flatMap(([name, value]) => [extraFlag(value), name, String(value)]);
  const limit = Math.ceil(Math.min(COMMAND_TIMEOUT_MS, timeoutMs) / 1000);
  // `cmd` hands its output to the system, which keeps it open until the first frame, even after `cmd` has been killed.
  // So that output is a pipe of its own, and the `cat` that reads it has a time limit too.
  const start = shellLine("cmd", "activity", "start", "-W", ...aim, ...values);
  const command = `timeout ${limit} ${start} 2>&1 | timeout ${limit} cat`;
  const { output } = await shell.attempt(command, limit * 1000 + TIMEOUT_MARGIN_MS);

  // Up to API 34 `am start` exits 0 even when nothing started, so only its words tell.
  const reason = parseStartError(output);
  if (reason) return { status: "refused", reason };
  if (/^Status: ok/m.test(output)) return { status: "done" };
  if (/^Status: /m.test(output)) return { status: "busy" };
  if (/^Starting: /m.test(output)) return { status: "pending" };
  const said = output.trim() || `it printed nothing in ${limit} s`;
  throw new Failure("DEVICE_UNAVAILABLE", `\`am start\` failed on the device: ${said}`, {
    hint: "Check that the device has finished booting and is not overloaded.",
  });
}

function extraFlag(value: string | number | boolean): string {
  if (typeof value !== "number") return typeof value === "string" ? "--es" : "--ez";
  if (!Number.isInteger(value)) return "--ef";
  return value === (value | 0) ? "--ei" : "--el";
}
