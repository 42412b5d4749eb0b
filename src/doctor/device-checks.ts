import { ALLOW_ADB_CONTROL } from "../device/app.ts";
import { AppLog } from "../device/app-log.ts";
import type { Device } from "../device/open.ts";
import { DPI_OF_ONE_DP, parseDensity, parseDisplaySize } from "../device/parse/windows.ts";
import { Failure } from "../platform/failure.ts";
import type { Finding } from "./environment.ts";

/** The smallest common phones. An AVD that was made without a device profile is 320 × 640 dp. */
const SMALLEST_PHONE_DP = { short: 360, long: 640 };
const HANDWRITING_FROM_API = 34;

export async function checkLog(device: Device, packageName: string): Promise<Finding> {
  const log = new AppLog(device, packageName);
  try {
    await log.begin(undefined);
  } finally {
    await log.stop();
  }
  if (!log.silence) return { message: "Logcat delivers new lines" };
  const { message, hint } = log.silence;
  return { warning: true, message: `${message} A step with a logcat expectation will exit 3.`, fix: hint };
}

export async function checkDisplay({ shell, facts }: Device): Promise<Finding> {
  const [size, density] = await Promise.all([shell.run("wm size"), shell.run("wm density")]);
  return displayFinding(size, density, (await facts).emulator);
}

/** Judges the output of `wm size` and `wm density`. */
export function displayFinding(size: string, density: string, emulator: boolean): Finding {
  const pixels = parseDisplaySize(size);
  const dpi = parseDensity(density);
  if (!pixels || !dpi) return { status: "notRun", message: "The device does not give its display's size." };
  const [width, height] = [pixels.width, pixels.height].map((side) => Math.round((side * DPI_OF_ONE_DP) / dpi)) as [
    number,
    number,
  ];
  const message = `${width} × ${height} dp`;
  if (Math.min(width, height) >= SMALLEST_PHONE_DP.short && Math.max(width, height) >= SMALLEST_PHONE_DP.long)
    return { message };
  return {
    warning: true,
    message: `The display is only ${message}, so elements that a phone shows may be off screen.`,
    fix: emulator
      ? "Make the AVD from a phone's profile: `avdmanager create avd --device pixel_6`, or `profile: pixel_6` in android-emulator-runner."
      : 'Set "Display size" back to its default, or add `scrollTo` steps.',
  };
}

/** Only Xiaomi's switch shows in a property. Trying an input would show any vendor's, but `doctor` sends none. */
export function inputFinding(properties: ReadonlyMap<string, string>): Finding {
  const isXiaomi = properties.get("ro.miui.ui.version.name") || properties.get("ro.mi.os.version.name");
  const allowed = properties.get("persist.security.adbinput");
  if (!isXiaomi || allowed === "1") return { message: "no known restriction" };
  if (allowed !== "0")
    return { warning: true, message: "This phone may not let adb tap or grant permissions.", fix: ALLOW_ADB_CONTROL };
  throw new Failure("DEVICE_UNAVAILABLE", "This phone does not let adb tap or grant permissions.", {
    hint: ALLOW_ADB_CONTROL,
  });
}

export async function handwritingMayInterfere({ facts }: Device): Promise<boolean> {
  const { emulator, api } = await facts;
  return emulator && api >= HANDWRITING_FROM_API;
}

export async function checkHandwriting({ shell }: Device): Promise<Finding> {
  if ((await shell.run("settings get secure stylus_handwriting_enabled")).trim() === "0") return { message: "off" };
  return {
    message: "on, so Gboard may cover the app with its stylus tutorial; each run switches it off and puts it back",
  };
}
