import { basename } from "node:path";
import * as v from "valibot";
import { quote } from "../../../platform/text.ts";
import { SHARED_STORAGE } from "../../device-schema.ts";
import { type Call, type Commands, readKnown } from "../call.ts";
import { unsupported } from "../problem.ts";
import { Decimal, options, read, Text } from "../values.ts";

type Switch = keyof Call["switches"];

function turn({ block, switches }: Call, what: Switch, on: boolean): void {
  // After a condition, the state depends on the run.
  switches[what] = block.isConditional ? undefined : on;
  block.addAnywhere({ action: "setDevice", ...(what === "darkMode" ? { darkMode: on } : { network: !on }) });
}

function set(what: Switch): (call: Call) => void {
  const schema = options({ value: v.picklist(["enabled", "disabled"]) });
  return (call) => turn(call, what, read(call.name, schema, call.value, "value").value === "enabled");
}

function toggle(what: Switch): (call: Call) => void {
  return (call) => {
    read(call.name, options({}), call.value);
    const isKnown = call.switches[what] !== undefined;
    if (!isKnown) call.note(`${call.name}: it is taken to be off until here`);
    const on = !call.switches[what];
    turn(call, what, on);
    call.switches[what] = on;
  };
}

function assertMode({ name, switches }: Call): void {
  if (switches.darkMode !== (name === "assertDarkMode"))
    unsupported(`${name} is kept only after a setDarkMode that makes it true`);
}

function moveTo({ block }: Call, latitude = 0, longitude = 0): void {
  block.addAnywhere({ action: "setDevice", location: { latitude, longitude } });
}

export const DEVICE_COMMANDS: Commands = {
  setDarkMode: set("darkMode"),
  toggleDarkMode: toggle("darkMode"),
  assertDarkMode: assertMode,
  assertLightMode: assertMode,
  setAirplaneMode: set("airplaneMode"),
  toggleAirplaneMode: toggle("airplaneMode"),
  setLocation(call) {
    const { latitude, longitude } = read(
      call.name,
      options({ latitude: v.unwrap(Decimal), longitude: v.unwrap(Decimal) }),
      call.value,
    );
    moveTo(call, latitude, longitude);
  },
  travel(call) {
    const point = v.pipe(v.string(), v.regex(/^-?[\d.]+ *, *-?[\d.]+$/, 'must be like "48.85, 2.35"'));
    const { points } = read(call.name, options({ points: v.array(point), speed: Text }), call.value);
    call.note("travel: the device jumps from each point to the next");
    for (const each of points) moveTo(call, ...each.split(",").map(Number));
  },
  addMedia({ name, value, block, copyFile }) {
    const { files } = read(
      name,
      options({ files: v.array(v.string()) }),
      Array.isArray(value) ? { files: value } : value,
    );
    const folderOf = (path: string): string => (/\.mp4$/i.test(path) ? "Movies" : "Pictures");
    const copies = [...new Set(files)].map((path) => ({
      from: copyFile(path),
      to: `${SHARED_STORAGE}${folderOf(path)}/${basename(path)}`,
    }));
    block.addAnywhere({ action: "setDevice", files: copies });
  },
  setOrientation(call) {
    const { orientation } = readKnown(call, options({ orientation: v.string() }), "orientation");
    const wanted = orientation.toLowerCase().replaceAll("_", "");
    if (!/^(portrait|landscape(left|right))$/.test(wanted))
      unsupported(`a Journey cannot turn the device to ${quote(orientation)}`);
    if (wanted === "landscaperight") call.note("LANDSCAPE_RIGHT: the device is turned to the left");
    if (call.block.isStopped) unsupported("a Journey turns the device only while the app runs");
    call.block.add({ action: "rotate", orientation: wanted === "portrait" ? "portrait" : "landscape" });
  },
};
