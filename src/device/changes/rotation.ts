import * as v from "valibot";
import type { DeviceConnection } from "../connection.ts";
import { naturalDisplay } from "../windows.ts";
import {
  type ChangedSetting,
  changeSettings,
  putBack,
  readSettings,
  type Setting,
  type SettingsChange,
  type WantedSetting,
} from "./settings.ts";

const AUTO_ROTATE: Setting = { namespace: "system", name: "accelerometer_rotation" };
const QUARTER_TURNS: Setting = { namespace: "system", name: "user_rotation" };

type Orientation = "portrait" | "landscape";

export const ROTATION: SettingsChange<"rotation"> = {
  key: "rotation",
  undoing: "put back the rotation",
  schema: v.object({ rotation: v.record(v.string(), v.string()) }),
  undo: ({ shell }, { rotation }) => putBack(shell, [QUARTER_TURNS, AUTO_ROTATE], rotation),
};

async function settingsFor({ shell }: DeviceConnection, orientation: Orientation): Promise<WantedSetting[]> {
  const natural = await naturalDisplay(shell);
  const naturallyWide = natural !== undefined && natural.width > natural.height;
  const reason = `A step turned the screen to ${orientation}.`;
  return [
    { ...AUTO_ROTATE, value: "0", reason },
    { ...QUARTER_TURNS, value: naturallyWide === (orientation === "landscape") ? "0" : "1", reason },
  ];
}

/** Whether the settings are as `rotate` leaves them. An Activity that is locked to one orientation ignores them. */
export async function isRotated(connection: DeviceConnection, orientation: Orientation): Promise<boolean> {
  const [current, wanted] = await Promise.all([
    readSettings(connection.shell, [AUTO_ROTATE, QUARTER_TURNS]),
    settingsFor(connection, orientation),
  ]);
  return wanted.every(({ name, value }) => current[name] === value);
}

export async function rotate(connection: DeviceConnection, orientation: Orientation): Promise<ChangedSetting[]> {
  return changeSettings(connection, ROTATION, await settingsFor(connection, orientation));
}
