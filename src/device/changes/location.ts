import * as v from "valibot";
import { sleep } from "../../platform/time.ts";
import { shellLine } from "../adb/shell.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Change } from "./change.ts";
import { type ChangedSetting, difference } from "./settings.ts";
import { requireApi, unsupported } from "./unsupported.ts";

/** From here `cmd location` has test providers. */
const TEST_PROVIDERS_API = 31;
const PROVIDERS = ["gps", "network", "fused"];
const REPEAT_MS = 1_000;
const ACCURACY_METRES = 5;

/** The shell's user id, and the right that it needs. Without it each command does nothing, and exits 0. */
const MOCK_RIGHT = ["2000", "android:mock_location"];

const NoteSchema = v.object({
  mockLocation: v.object({
    /** As they were found: the shell's right, and the device's switch for location. */
    right: v.string(),
    enabled: v.boolean(),
    /** Where the device now says it is, as `LATITUDE,LONGITUDE`. */
    at: v.string(),
  }),
});

export const LOCATION: Change<v.InferOutput<typeof NoteSchema>> = {
  undoing: "put back the real location",
  schema: NoteSchema,
  async undo({ shell }, { mockLocation: { right, enabled } }) {
    const lines = [setRight("allow"), onProviders("remove-test-provider"), setRight(right)];
    await shell.run([...lines, ...(enabled ? [] : [setEnabled(false)])].join(" && "));
  },
};

function setRight(mode: string): string {
  return shellLine("cmd", "appops", "set", ...MOCK_RIGHT, mode);
}

function setEnabled(enabled: boolean): string {
  return `cmd location set-location-enabled ${enabled}`;
}

function onProviders(command: string, ...words: (string | number)[]): string {
  return PROVIDERS.map((name) => shellLine("cmd", "location", "providers", command, name, ...words)).join(" && ");
}

function report(at: string): string {
  return onProviders("set-test-provider-location", "--location", at, "--accuracy", ACCURACY_METRES);
}

async function readRight({ shell }: DeviceConnection): Promise<string | undefined> {
  const { output } = await shell.attempt(shellLine("cmd", "appops", "get", ...MOCK_RIGHT));
  return /(?:MOCK_LOCATION|Default mode): (\w+)/.exec(output)?.[1];
}

export async function setLocation(
  connection: DeviceConnection,
  { latitude, longitude }: { latitude: number; longitude: number },
): Promise<ChangedSetting[]> {
  const { shell, journal } = connection;
  const at = `${latitude},${longitude}`;
  const noted = journal.find(LOCATION)?.mockLocation;
  if (noted) journal.note(LOCATION, { mockLocation: { ...noted, at } });
  else await addProviders(connection, at);
  await shell.run(report(at));
  return difference("location", null, at);
}

async function addProviders(connection: DeviceConnection, at: string): Promise<void> {
  const { shell, journal } = connection;
  await requireApi(connection, "set location", TEST_PROVIDERS_API);
  const [right, switched] = await Promise.all([readRight(connection), shell.run("cmd location is-location-enabled")]);
  const refusal = unsupported(connection, "set location", "it does not let adb mock a location");
  if (!right) throw refusal;
  const enabled = switched.trim() === "true";
  journal.note(LOCATION, { mockLocation: { right, enabled, at } });
  await shell.attempt(setRight("allow"));
  if ((await readRight(connection)) !== "allow") {
    // Nothing has changed, and the undo would be refused in the same way.
    journal.forget(LOCATION);
    throw refusal;
  }
  const lines = [onProviders("add-test-provider"), onProviders("set-test-provider-enabled", "true")];
  await shell.run([...(enabled ? [] : [setEnabled(true)]), ...lines].join(" && "));
}

/**
 * A test provider reports a place once, so an app that asks for updates later would get none. This reports the
 * journal's place each second, as a receiver does, until the device is closed.
 */
export async function repeatLocation({ shell, journal, signal }: DeviceConnection): Promise<never> {
  for (;;) {
    await sleep(REPEAT_MS, signal);
    const noted = journal.find(LOCATION)?.mockLocation;
    if (noted) await shell.attempt(report(noted.at));
  }
}
