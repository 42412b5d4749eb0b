import { Failure } from "../../platform/failure.ts";
import { type ListedDevice, parseDevices } from "../parse/devices.ts";
import { Adb } from "./adb.ts";
import type { AdbPlace } from "./find.ts";

export type { ListedDevice };

const FIXES: Record<string, string> = {
  unauthorized: "Accept the USB debugging prompt on the device.",
  offline: "Reconnect the device, or run `adb reconnect offline`.",
  "no permissions": "Give your user access to the USB device (on Linux, a udev rule).",
};

export async function listDevices(place: AdbPlace, signal?: AbortSignal): Promise<ListedDevice[]> {
  const { exitCode, stdout, stderr } = await new Adb(place).call(["devices"], { signal });
  if (exitCode === 0) return parseDevices(stdout.toString());
  throw new Failure("DEVICE_UNAVAILABLE", `\`adb devices\` failed: ${stderr.toString().trim().split("\n").at(-1)}`, {
    hint: "Check that the adb server runs, and where ADB_SERVER_SOCKET and ANDROID_ADB_SERVER_PORT point. An agent's sandbox needs network access to reach it.",
  });
}

/** The serial of the device that is named, or of the only one online. */
export async function selectDevice(place: AdbPlace, named: string | undefined, signal?: AbortSignal): Promise<string> {
  const devices = await listDevices(place, signal);
  const serial = named ?? (place.env.ANDROID_SERIAL || undefined);
  const wanted = devices.filter((device) => serial === undefined || device.serial === serial);
  const [only, ...others] = wanted.filter(({ state }) => state === "device");
  if (only && others.length === 0) return only.serial;
  const listed = devices.map((device) => `${device.serial} (${device.state})`).join(", ") || "none";
  const fail = (problem: string, hint: string): never => {
    throw new Failure("DEVICE_UNAVAILABLE", `${problem} adb lists: ${listed}.`, { hint, details: { devices } });
  };
  if (only)
    return fail(
      "Several devices are online and none was named.",
      "Pass --device with one of these serials. `suite` also takes --all-devices.",
    );
  return fail(
    serial === undefined ? "No device is online." : `The device ${serial} is not online.`,
    FIXES[wanted[0]?.state ?? ""] ?? "Start an emulator, plug in a phone, or run `adb connect HOST:PORT`.",
  );
}
