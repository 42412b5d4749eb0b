import { Failure } from "../platform/failure.ts";
import { nearest, shorten } from "../platform/text.ts";
import { type Shell, shellLine } from "./adb/shell.ts";
import { ACTIVITY_LINES, type ActivityRecord, parseActivities, parseActivityRecords } from "./parse/activities.ts";
import { type PackageInfo, parsePackage } from "./parse/package.ts";
import { parseFrameCount } from "./parse/windows.ts";

const HASH_TIMEOUT_MS = 60_000;
const CLEAR_TIMEOUT_MS = 30_000;
const PERMISSIONS_TIMEOUT_MS = 60_000;
const FRAME_COUNT_TIMEOUT_S = 2;

/** `pm path` and `pidof` print nothing and exit with this when there is no such package or process. */
const NOT_FOUND = 1;

const MAX_REASON_LENGTH = 300;

export const ALLOW_ADB_CONTROL =
  'In the developer options, switch on "USB debugging (Security settings)" on a Xiaomi phone, or "Disable permission monitoring" on an Oppo, OnePlus or realme.';

export interface InstalledApp extends PackageInfo {
  /** The permissions that it holds for the user in front. */
  granted: string[];
}

/** Fails unless the app is installed for the user in front, for whom `am` would start it. */
export async function installedApp(shell: Shell, packageName: string): Promise<InstalledApp> {
  const said = await shell.run(shellLine("dumpsys", "package", packageName));
  const info = parsePackage(said, packageName);
  if (info && !info.severalUsers) return { ...info, granted: [...info.users.values()].flat() };
  if (info) {
    const user = await currentUser(shell);
    const granted = info.users.get(user);
    if (granted) return { ...info, granted };
    const others = [...info.users.keys()].join(" and ");
    throw new Failure(
      "APP_NOT_INSTALLED",
      `${packageName} is installed for user ${others}, but not for user ${user}, who is in front.`,
      { hint: `Run \`adb shell cmd package install-existing --user ${user} ${packageName}\`, or install it again.` },
    );
  }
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
  return parseActivities(await shell.grep("dumpsys activity activities", ACTIVITY_LINES));
}

export async function activityRecords(shell: Shell): Promise<ActivityRecord[]> {
  return parseActivityRecords(await shell.grep("dumpsys activity activities", ACTIVITY_LINES));
}

/** What the system has against a process of the app that is still there, as it is while an error dialog is up. */
export async function processError(shell: Shell, packageName: string): Promise<"crash" | "anr" | undefined> {
  const said = await shell.grep(shellLine("dumpsys", "activity", "processes", packageName), "[Cc]rashing=");
  return /crashing=true/i.test(said) ? "crash" : /notResponding=true/i.test(said) ? "anr" : undefined;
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
  await shell.run(shellLine("cmd", "activity", "force-stop", packageName));
}

/** `am` acts for the user in front, but `pm` for user 0 unless it is told, and API 26 takes only a number. */
export async function currentUser(shell: Shell): Promise<string> {
  const said = (await shell.run("am get-current-user")).trim();
  const user = /^\d+$/m.exec(said)?.[0];
  if (user) return user;
  throw new Failure("DEVICE_UNAVAILABLE", `The device does not say which user is in front: ${said}`);
}

/** The message of the exception that `pm` printed, or else all that it said. */
function reasonIn(said: string): string {
  return shorten((/exception: (.*)/i.exec(said)?.[1] ?? said).trim(), MAX_REASON_LENGTH);
}

export async function clearAppData(shell: Shell, packageName: string): Promise<void> {
  const command = shellLine("pm", "clear", "--user", await currentUser(shell), packageName);
  const { output: said } = await shell.attempt(command, CLEAR_TIMEOUT_MS);
  if (/^Success/m.test(said)) return;
  throw new Failure("DEVICE_UNAVAILABLE", `The device refused to clear the data of ${packageName}: ${reasonIn(said)}`, {
    hint: said.includes("CLEAR_APP_USER_DATA") ? ALLOW_ADB_CONTROL : undefined,
  });
}

/** Gives Android's reason for each permission that it refused to change, such as one that is granted at install time. */
export async function setPermissions(
  shell: Shell,
  packageName: string,
  wanted: ReadonlyMap<string, boolean>,
): Promise<Map<string, string>> {
  if (wanted.size === 0) return new Map();
  const user = await currentUser(shell);
  const commands = [...wanted].map(
    ([name, allow]) =>
      `${shellLine("pm", allow ? "grant" : "revoke", "--user", user, packageName, name)}; echo "[exit $?]"`,
  );
  const said = await shell.run(commands.join("; "), { timeoutMs: PERMISSIONS_TIMEOUT_MS });
  const answers = [...said.matchAll(/(.*?)\[exit (\d+)\]/gs)];
  return new Map(
    [...wanted.keys()].flatMap((name, at) => {
      const [, output = "", exitCode] = answers[at] ?? [];
      return exitCode === "0" ? [] : [[name, reasonIn(output)] as const];
    }),
  );
}
