import * as v from "valibot";
import type { DeviceConnection } from "../connection.ts";
import { type ChangedSetting, changeSettings, putBack, type SettingsChange, type WantedSetting } from "./settings.ts";

/** What a stock emulator needs for a run. A physical phone is somebody's own, so it gets none of these. */
const SETTINGS: readonly (WantedSetting & { fromApi: number })[] = [
  {
    namespace: "secure",
    name: "stylus_handwriting_enabled",
    value: "0",
    fromApi: 34,
    reason: "Gboard takes an emulator's touches for a stylus, and covers the app with a tutorial.",
  },
];

export const EMULATOR_SETTINGS: SettingsChange<"emulatorSettings"> = {
  key: "emulatorSettings",
  undoing: "put back the emulator's settings",
  schema: v.object({ emulatorSettings: v.record(v.string(), v.string()) }),
  undo: ({ shell }, { emulatorSettings }) => putBack(shell, SETTINGS, emulatorSettings),
};

export async function setUpEmulator(connection: DeviceConnection): Promise<ChangedSetting[]> {
  const { emulator, api } = await connection.facts;
  const wanted = SETTINGS.filter(({ fromApi }) => emulator && api >= fromApi);
  return changeSettings(connection, EMULATOR_SETTINGS, wanted);
}
