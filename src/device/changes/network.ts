import * as v from "valibot";
import { now, seconds, sleep } from "../../platform/time.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Change } from "./change.ts";
import { type ChangedSetting, difference, readSettings } from "./settings.ts";
import { unsupported } from "./unsupported.ts";

const SWITCH_TIMEOUT_MS = 30_000;
const ASK_EVERY_MS = 250;

/** Values of the setting `wifi_on`, beside 1 for on. */
const WIFI = { off: "0", onInAirplaneMode: "2", offForAirplaneMode: "3" };

const RadiosSchema = v.object({
  online: v.boolean(),
  wifi: v.string(),
  /** Where the shell can switch airplane mode. */
  airplane: v.optional(v.boolean()),
  /** Where it cannot: mobile data. */
  data: v.optional(v.boolean()),
});

type Radios = v.InferOutput<typeof RadiosSchema>;

export const NETWORK: Change<{ radios: Radios }> = {
  undoing: "put back the network",
  schema: v.object({ radios: RadiosSchema }),
  async undo(connection, { radios: { online, wifi, airplane, data } }) {
    const lines =
      // Wi-Fi comes back after airplane mode only if it was on when that began.
      airplane && wifi === WIFI.offForAirplaneMode
        ? [airplaneMode(false), svc("wifi", true), airplaneMode(true)]
        : [...(airplane === undefined ? [] : [airplaneMode(airplane)]), svc("wifi", isOn(wifi))];
    await connection.shell.run([...lines, ...(data ? [svc("data", true)] : [])].join(" && "));
    // The next Journey must not begin offline. After Ctrl-C there is none, and nobody wants to wait.
    if (online) await untilOnline(connection, true);
  },
};

function isOn(wifi: string): boolean {
  return wifi === "1" || wifi === WIFI.onInAirplaneMode;
}

function svc(radio: "wifi" | "data", on: boolean): string {
  return `svc ${radio} ${on ? "enable" : "disable"}`;
}

function airplaneMode(on: boolean): string {
  return `cmd connectivity airplane-mode ${on ? "enable" : "disable"}`;
}

async function isOnline(connection: DeviceConnection): Promise<boolean> {
  const said = await connection.shell.grep("dumpsys connectivity", "Active default network");
  const network = /: (\w+)/.exec(said)?.[1];
  if (!network) throw unsupported(connection, "set network", "it does not say whether it is online");
  return network !== "none";
}

async function untilOnline(connection: DeviceConnection, online: boolean): Promise<void> {
  for (const deadline = now() + SWITCH_TIMEOUT_MS; !connection.signal.aborted; await sleep(ASK_EVERY_MS)) {
    const isLastTry = now() >= deadline;
    if ((await isOnline(connection)) === online) return;
    if (!isLastTry) continue;
    const reason = online ? "it found no network" : "it kept a network, such as Ethernet,";
    throw unsupported(connection, `go ${nameOf(online)}`, `${reason} within ${seconds(SWITCH_TIMEOUT_MS)}`);
  }
}

function nameOf(online: boolean): string {
  return online ? "online" : "offline";
}

async function readRadios(connection: DeviceConnection, online: boolean): Promise<Radios> {
  const { shell, facts } = connection;
  const [{ wifi_on: wifi = WIFI.off, mobile_data }, { output }] = await Promise.all([
    readSettings(shell, [
      { namespace: "global", name: "wifi_on" },
      { namespace: "global", name: "mobile_data" },
    ]),
    shell.attempt("cmd connectivity airplane-mode"),
  ]);
  const airplane = /^(enabled|disabled)$/m.exec(output)?.[1];
  if (airplane) return { online, wifi, airplane: airplane === "enabled" };
  // With several SIMs each has a setting of its own, and to guess wrong would switch on data that somebody pays for.
  if (/^(ds|ts)/.test((await facts).properties.get("persist.radio.multisim.config") ?? "")) {
    throw unsupported(connection, "set network", "adb cannot switch its airplane mode, and it has several SIMs");
  }
  return { online, wifi, data: mobile_data !== "0" };
}

/** A serial with a port, or a name from mDNS, is reached over a network. Android's own emulator has a pipe for adb. */
async function linkNeedsNetwork({ serial, facts }: DeviceConnection): Promise<boolean> {
  const hardware = (await facts).properties.get("ro.hardware") ?? "";
  return /:|\._adb/.test(serial) && !["ranchu", "goldfish"].includes(hardware);
}

/** Returns once the device has a network, or has none. Mobile data that the user has off stays off. */
export async function setNetwork(connection: DeviceConnection, online: boolean): Promise<ChangedSetting[]> {
  const { shell, journal, signal } = connection;
  const noted = journal.find(NETWORK)?.radios;
  const current = await isOnline(connection);
  if (online && current) return difference("network", nameOf(noted?.online ?? current), nameOf(online));
  if (await linkNeedsNetwork(connection)) {
    const hint = "Connect the device by USB, or use an emulator.";
    throw unsupported(connection, `go ${nameOf(online)}`, "adb reaches it over its network", hint);
  }
  const radios = noted ?? (await readRadios(connection, current));
  journal.note(NETWORK, { radios });
  const mobile = radios.airplane !== undefined ? [airplaneMode(!online)] : radios.data ? [svc("data", online)] : [];
  // Newer devices can keep Wi-Fi on in airplane mode, so it is switched by itself.
  await shell.run([...mobile, svc("wifi", online)].join(" && "));
  await untilOnline(connection, online);
  signal.throwIfAborted();
  return difference("network", nameOf(radios.online), nameOf(online));
}
