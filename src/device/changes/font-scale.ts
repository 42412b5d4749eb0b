import * as v from "valibot";
import type { DeviceConnection } from "../connection.ts";
import {
  type ChangedSetting,
  changeSettings,
  JOURNEY_ASKS,
  putBack,
  type Setting,
  type SettingsChange,
} from "./settings.ts";

const SCALE: Setting = { namespace: "system", name: "font_scale" };

export const FONT_SCALE: SettingsChange<"fontScale"> = {
  key: "fontScale",
  undoing: "put back the size of text",
  schema: v.object({ fontScale: v.record(v.string(), v.string()) }),
  undo: ({ shell }, { fontScale }) => putBack(shell, [SCALE], fontScale),
};

export function setFontScale(connection: DeviceConnection, scale: number): Promise<ChangedSetting[]> {
  // Android writes 1 as 1.0.
  const value = Number.isInteger(scale) ? scale.toFixed(1) : String(scale);
  return changeSettings(connection, FONT_SCALE, [{ ...SCALE, value, reason: JOURNEY_ASKS }]);
}
