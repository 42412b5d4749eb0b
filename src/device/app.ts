import { Failure } from "../platform/failure.ts";
import { nearest } from "../platform/text.ts";
import { TIMEOUT_MARGIN_MS } from "./adb/adb.ts";
import { type Shell, shellLine, shellWord } from "./adb/shell.ts";
import { type Component, parseActivities, parseLauncher, parseStartError } from "./parse/activities.ts";
import { type PackageInfo, parsePackage } from "./parse/package.ts";
import { parseFrameCount } from "./parse/windows.ts";

const HASH_TIMEOUT_MS = 60_000;
const CLEAR_TIMEOUT_MS = 30_000;
const PERMISSIONS_TIMEOUT_MS = 60_000;
const FRAME_COUNT_TIMEOUT_S = 2;

/** `pm path` and `pidof` print nothing and exit with this when there is no such package or process. */
const NOT_FOUND = 1;

const LAUNCHER = ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"];

export async function installedApp(shell: Shell, packageName: string): Promise<PackageInfo> {
  const said = await shell.run(shellLine("dumpsys", "package", packageName));
  const info = parsePackage(said, packageName);
  if (info) return info;
  if (said.includes("Can't find service")) {
    throw new Failure("DEVICE_UNAVAILABLE", "The device has not finished booting.", {
      hint: "Wait for it, and run again.",
    });
  }
  const installed = (await shell.run("pm list packages -3")).match(/(?<=^package:)\S+/gm) ?? [];
  const meant = nearest(packageName, installed);
  const guess = meant ? ` Did you mean ${meant}?` : "";
  throw new Failure("APP_NOT_INSTALLED", `${packageName} is not installed on the device.${guess}`);
}

/** The SHA-256 of each installed APK of a package: the base, then its splits. */
export async function apkHashes(shell: Shell, packageName: string): Promise<string[]> {
  const paths = (await shell.run(shellLine("pm", "path", packageName), { okExits: [NOT_FOUND] })).match(
    /(?<=^package:).+/gm,
  );
  if (!paths) return [];
  return (
    (await shell.run(shellLine("sha256sum", ...paths), { timeoutMs: HASH_TIMEOUT_MS })).match(/^[0-9a-f]{64}/gm) ?? []
  );
}

export async function foreground(shell: Shell): Promise<ReturnType<typeof parseActivities>> {
  return parseActivities(await shell.grep("dumpsys activity activities", "ResumedActivity|mKeyguardShowing="));
}

export async function pidsOf(shell: Shell, packageName: string): Promise<number[] | undefined> {
  const { output, exitCode } = await shell.attempt(shellLine("pidof", packageName));
  // Anything but a list of pids, or silence with exit 1, says nothing about the process.
  return exitCode <= NOT_FOUND && /^[\d\s]*$/.test(output) ? (output.match(/\d+/g) ?? []).map(Number) : undefined;
}

export async function frameCount(shell: Shell, packageName: string): Promise<number | undefined> {
  // A hung app may never answer this dump. Without a limit of its own, the call would time out as if the device hung.
  const dump = shellLine("dumpsys", "-t", FRAME_COUNT_TIMEOUT_S, "gfxinfo", packageName);
  return parseFrameCount(await shell.grep(dump, "Total frames"));
}

/** Fails unless the screen is on and unlocked. */
export async function requireAwake(shell: Shell): Promise<void> {
  const [power, { keyguard }] = await Promise.all([shell.grep("dumpsys power", "mWakefulness="), foreground(shell)]);
  // API 36 goes on to print a number for each group of displays, which may be asleep while the device is not.
  if (/mWakefulness=(Asleep|Dozing|Dreaming)/.test(power)) {
    throw new Failure("DEVICE_UNAVAILABLE", "The device's screen is off.", {
      hint: "Wake it with `adb shell input keyevent WAKEUP`; `adb shell svc power stayon true` keeps it on.",
    });
  }
  if (keyguard) throw locked();
}

export function locked(): Failure {
  return new Failure("DEVICE_UNAVAILABLE", "The device is locked.", {
    hint: "Unlock it; without a PIN, `adb shell wm dismiss-keyguard` does.",
  });
}

export async function stopApp(shell: Shell, packageName: string): Promise<void> {
  await shell.run(shellLine("am", "force-stop", packageName));
}

/** `am` acts for the user in front, but `pm` for user 0 unless it is told, and API 26 takes only a number. */
async function forCurrentUser(shell: Shell): Promise<string[]> {
  const said = (await shell.run("am get-current-user")).trim();
  const user = /^\d+$/m.exec(said)?.[0];
  if (user) return ["--user", user];
  throw new Failure("DEVICE_UNAVAILABLE", `The device does not say which user is in front: ${said}`);
}

export async function clearAppData(shell: Shell, packageName: string): Promise<void> {
  const command = shellLine("pm", "clear", ...(await forCurrentUser(shell)), packageName);
  const { output: said } = await shell.attempt(command, CLEAR_TIMEOUT_MS);
  if (said.includes("Success")) return;
  throw new Failure("DEVICE_UNAVAILABLE", `The device refused to clear the data of ${packageName}: ${said.trim()}`);
}

/** Gives the permissions that the device refused to change, such as those granted at install time. */
export async function setPermissions(
  shell: Shell,
  packageName: string,
  wanted: ReadonlyMap<string, boolean>,
): Promise<string[]> {
  if (wanted.size === 0) return [];
  const user = await forCurrentUser(shell);
  const commands = [...wanted].map(
    ([name, allow]) =>
      `${shellLine("pm", allow ? "grant" : "revoke", ...user, packageName, name)} >/dev/null 2>&1 || echo ${shellWord(name)}`,
  );
  return (await shell.run(commands.join("; "), { timeoutMs: PERMISSIONS_TIMEOUT_MS })).match(/\S+/g) ?? [];
}

export async function launcherOf(shell: Shell, packageName: string): Promise<Component | undefined> {
  return parseLauncher(
    await shell.run(shellLine("cmd", "package", "resolve-activity", "--brief", ...LAUNCHER, packageName)),
  );
}

export interface Intent {
  packageName: string;
  /** An Activity to start by name, the launcher's own, or a link to open. */
  target: { activity: string; launcher?: boolean } | { url: string };
  extras?: Record<string, string | number | boolean>;
}

/** Starts an Activity and waits for its first frame. Gives Android's reason if nothing started. */
export async function startActivity(
  shell: Shell,
  { packageName, target, extras = {} }: Intent,
  timeoutMs: number,
): Promise<string | undefined> {
  const aim =
    "url" in target
      ? ["-a", "android.intent.action.VIEW", "-d", target.url, "-p", packageName]
      : [...(target.launcher ? LAUNCHER : []), "-n", `${packageName}/${target.activity}`];
  const values = Object.entries(extras).flatMap(([name, value]) => [extraFlag(value), name, String(value)]);
  // `am start -W` waits for ever for an app that never draws, and that would look like a hung device.
  const limit = Math.ceil(timeoutMs / 1000);
  const command = shellLine("timeout", limit, "am", "start", "-W", ...aim, ...values);
  // Up to API 34 `am start` exits 0 even when nothing started, so only its words tell.
  return parseStartError((await shell.attempt(command, limit * 1000 + TIMEOUT_MARGIN_MS)).output);
}

function extraFlag(value: string | number | boolean): string {
  if (typeof value !== "number") return typeof value === "string" ? "--es" : "--ez";
  if (!Number.isInteger(value)) return "--ef";
  return value === (value | 0) ? "--ei" : "--el";
}
