import { Adb } from "../device/adb/adb.ts";
import type { AdbPlace } from "../device/adb/find.ts";
import type { Progress } from "../platform/ask.ts";

const MARK_TIMEOUT_MS = 3_000;
/** `host:port`, or the name that wireless debugging gives. */
const NETWORK_SERIAL = /:\d+$|\._tcp/;

/**
 * adb lists a device twice if it reaches it in two ways, such as USB and Wi-Fi, and two runs on one screen would fail
 * each other. Emulators from one snapshot share their serial number and boot id, so each connection leaves a file
 * instead, and two that see the same files are one device.
 */
export async function distinctDevices(serials: string[], place: AdbPlace, progress: Progress): Promise<string[]> {
  if (serials.length < 2 || !serials.some((serial) => NETWORK_SERIAL.test(serial))) return serials;
  const id = crypto.randomUUID();
  const marks = serials.map((_, at) => `/data/local/tmp/taphound-${id}-${at}`);
  // A device that does not answer counts as one of its own. Opening it will tell what is wrong.
  const onEach = (command: (at: number) => string): Promise<string[]> =>
    Promise.all(
      serials.map((serial, at) =>
        new Adb(place, serial).call(["shell", command(at)], { timeoutMs: MARK_TIMEOUT_MS }).then(
          ({ stdout }) => stdout.toString(),
          () => "",
        ),
      ),
    );
  await onEach((at) => `touch ${marks[at]}`);
  const seen = await onEach(() => `ls ${marks.join(" ")} 2>/dev/null`);
  await onEach(() => `rm -f ${marks.join(" ")}`);
  return serials.filter((serial, at) => {
    const paths = seen[at]?.split(/\s+/) ?? [];
    const first = serials[marks.findIndex((mark) => paths.includes(mark))] ?? serial;
    if (first !== serial) progress(`${serial} is left out: it is the same device as ${first}`, "warn");
    return first === serial;
  });
}
