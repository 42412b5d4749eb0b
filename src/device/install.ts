import { Failure } from "../platform/failure.ts";
import { shorten } from "../platform/text.ts";
import type { DeviceConnection } from "./connection.ts";

/** A large app on a slow emulator takes minutes. */
const INSTALL_TIMEOUT_MS = 600_000;
const MAX_REASON_LENGTH = 300;

const UNINSTALL =
  "TapHound never uninstalls, since that wipes the app's data. If the data may go, run `adb uninstall` first.";

const HINTS: Record<string, string> = {
  INSTALL_FAILED_UPDATE_INCOMPATIBLE: `The device's build is signed with another key. ${UNINSTALL}`,
  INSTALL_FAILED_VERSION_DOWNGRADE: `The device's build is newer. ${UNINSTALL}`,
  INSTALL_FAILED_MISSING_SPLIT: "Give the base APK and each of its splits an --apk.",
  INSTALL_FAILED_USER_RESTRICTED: 'Switch on "Install via USB" in the developer options.',
};

/** Installs one APK, or a base and its splits, over whatever build is there. The app keeps its data. */
export async function installApks({ adb, serial, signal }: DeviceConnection, paths: readonly string[]): Promise<void> {
  // Android Studio marks its builds as for tests only, and `-t` lets those in.
  const args = [paths.length > 1 ? "install-multiple" : "install", "-r", "-t", ...paths];
  const { stdout, stderr } = await adb.call(args, { timeoutMs: INSTALL_TIMEOUT_MS, signal });
  const said = `${stdout}\n${stderr}`.trim();
  if (/^Success\s*$/m.test(said)) return;
  const reason = /Failure \[(.*)\]/.exec(said)?.[1] ?? said.split("\n").at(-1) ?? "";
  throw new Failure(
    "APP_NOT_INSTALLED",
    `${serial} did not install ${paths.join(", ")}: ${shorten(reason, MAX_REASON_LENGTH)}`,
    {
      hint:
        HINTS[/^\w+/.exec(reason)?.[0] ?? ""] ??
        "Check that the file is an APK for this device, and that the device has room.",
    },
  );
}
