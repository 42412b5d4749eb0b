import type { Device } from "../device.ts";
import { complain, type Io, KILLED, type Program, printLines, thrown, unsimulated } from "../shell/program.ts";
import { HEADLESS_KEYBOARD, STOCK_KEYBOARD } from "../system/input.ts";
import { PHYSICAL } from "../ui/display.ts";
import { dumpWindowsXml, dumpXml } from "../ui/xml.ts";

async function dump(path: string, allWindows: boolean, io: Io, device: Device): Promise<number> {
  const { timing, display } = device;
  await timing.spend("connectDump", io.signal);
  const idle = await display.waitForIdle(timing.paced(1000), timing.paced(10_000), io.signal);
  if (!idle || device.faults.take("stale-dump")) return complain(io, "ERROR: could not get idle state.", 0);
  const read = device.readScreen("uiautomator");
  if (!read) return complain(io, "ERROR: null root node returned by UiTestAutomationBridge.", 0);
  await timing.spend("readTree", io.signal);
  const { width, height } = read.frame;
  // Up to API 33 the dumper's idea of the display leaves out the navigation bar and a cutout, but begins at the top.
  const cutout = device.faults.has("cutout") && display.rotation % 2 === 0 ? display.content.top : 0;
  const clip = { left: 0, top: 0, right: width, bottom: device.api >= 34 ? height : display.content.bottom - cutout };
  const xml = allWindows
    ? dumpWindowsXml(read.frame, clip, device.api)
    : dumpXml(read.frame, read.window, clip, device.api);
  const cut = device.cutsRead();
  device.files.open(path, io)?.(cut ? xml.slice(0, xml.length >> 1) : xml);
  if (cut) return complain(io, "Killed ", KILLED);
  io.stdout(`UI hierchary dumped to: ${path}\n`);
  return 0;
}

export const uiautomator: Program = async ([command = "", ...args], io, device) => {
  if (command !== "dump") return unsimulated(["uiautomator", command, ...args], io, device);
  await device.timing.spend("startDump", io.signal);
  if (device.automation) {
    const pid = device.nextPid();
    const trace = `FATAL EXCEPTION: main\nPID: ${pid}\njava.lang.IllegalStateException: UiAutomationService android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5f1c2d3already registered!`;
    device.log.write({ pid, uid: 2000 }, "E", "AndroidRuntime", trace, "crash");
    return complain(io, "Killed ", KILLED);
  }
  device.automation = "uiautomator";
  try {
    // Before API 30 the flag is ignored.
    const allWindows = args.includes("--windows") && device.api >= 30;
    return await dump(args.find((arg) => !arg.startsWith("-")) ?? "/sdcard/window_dump.xml", allWindows, io, device);
  } finally {
    device.releaseAutomation("uiautomator");
  }
};

export const wm: Program = async (args, io, device) => {
  await device.timing.spend("systemService", io.signal);
  if (args.join() === "size") return io.stdout(`Physical size: ${PHYSICAL.width}x${PHYSICAL.height}\n`);
  if (args.join() === "density") return io.stdout(`Physical density: ${PHYSICAL.density}\n`);
  if (args.join() === "dismiss-keyguard") return device.heal("locked");
  return unsimulated(["wm", ...args], io, device);
};

export const settings: Program = async (args, io, device) => {
  await device.timing.spend("systemService", io.signal);
  const [command, namespace, key, value] = args[0] === "--user" ? args.slice(2) : args;
  const name = `${namespace}/${key}`;
  if (command === "get") return io.stdout(`${device.settings.get(name) ?? "null"}\n`);
  if (device.faults.has("settings-refused") && (command === "put" || command === "delete")) {
    const denial = "Permission denial: writing to settings requires:android.permission.WRITE_SETTINGS";
    return thrown(io, command, `SecurityException: ${denial}\n\tat android.os.Binder.execTransact(Binder.java:1275)`);
  }
  if (command === "put" && value !== undefined) return device.putSetting(name, value);
  if (command !== "delete") return unsimulated(["settings", ...args], io, device);
  io.stdout(`Deleted ${Number(device.settings.has(name))} rows\n`);
  return device.putSetting(name, undefined);
};

export const ime: Program = async ([command = "", ...args], io, device) => {
  await device.timing.spend("systemService", io.signal);
  const id = args.at(-1) ?? "";
  const present = [
    STOCK_KEYBOARD,
    ...(device.packages.installed.has(HEADLESS_KEYBOARD.split("/")[0] ?? "") ? [HEADLESS_KEYBOARD] : []),
  ];
  const enabled = device.settings.get("secure/enabled_input_methods")?.split(":") ?? [];
  if (command === "list") return printLines(io.stdout, args.includes("-a") ? present : enabled);
  if (!["enable", "disable", "set"].includes(command)) return unsimulated(["ime", command, ...args], io, device);
  if (!(command === "set" ? enabled : present).includes(id)) {
    return complain(
      io,
      `Unknown input method ${id} cannot be ${command === "set" ? "selected" : `${command}d`} for user #0`,
      255,
    );
  }
  if (command === "set") {
    device.putSetting("secure/default_input_method", id);
    device.display.changed();
    return io.stdout(`Input method ${id} selected for user #0\n`);
  }
  device.putSetting(
    "secure/enabled_input_methods",
    [...enabled.filter((each) => each !== id), ...(command === "enable" ? [id] : [])].join(":"),
  );
  return io.stdout(
    `Input method ${id}: ${enabled.includes(id) === (command === "enable") ? "already" : "now"} ${command}d for user #0\n`,
  );
};
