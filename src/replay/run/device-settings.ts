import { setAppLocale } from "../../device/changes/app-locale.ts";
import { setDarkMode } from "../../device/changes/dark-mode.ts";
import { setFontScale } from "../../device/changes/font-scale.ts";
import { setLocation } from "../../device/changes/location.ts";
import { setNetwork } from "../../device/changes/network.ts";
import type { DeviceSettings } from "../../journey/device-schema.ts";
import type { AppSession } from "../step/app-session.ts";

export async function applyDeviceSettings(app: AppSession, settings: DeviceSettings = {}): Promise<void> {
  const { device, packageName, changedSettings: changed } = app;
  const { darkMode, locale, fontScale, network, location } = settings;
  if (locale !== undefined) changed.push(...(await setAppLocale(device, packageName, locale)));
  if (location) changed.push(...(await setLocation(device, location)));
  if (darkMode !== undefined) changed.push(...(await setDarkMode(device, darkMode)));
  if (fontScale !== undefined) changed.push(...(await setFontScale(device, fontScale)));
  if (network !== undefined) changed.push(...(await setNetwork(device, network)));
}
