import type { Device } from "../device.ts";
import { type Program, printLines, readFlags } from "../shell/program.ts";
import { SYSTEM_SERVER } from "../system/log.ts";
import { PHYSICAL } from "../ui/display.ts";

const RELEASES = ["8.0.0", "8.1.0", "9", "10", "11", "12", "12", "13", "14", "15", "16"];

export function propertiesOf({ api, phone, serial, faults }: Device): Record<string, string> {
  const name = phone ? "virtual_phone" : "sdk_virtual_x86_64";
  const emulated = {
    "ro.kernel.qemu": "1",
    ...(api >= 31 && { "ro.boot.qemu": "1" }),
    [`ro.${api >= 31 ? "boot" : "kernel"}.qemu.avd_name`]: "TapHound_Virtual",
  };
  return {
    "persist.sys.timezone": "GMT",
    "ro.build.characteristics": phone ? "nosdcard" : "emulator",
    "ro.build.fingerprint": `taphound/${name}/${name}:${RELEASES[api - 26]}/VIRTUAL/1:user/release-keys`,
    "ro.build.version.release": RELEASES[api - 26] ?? "",
    "ro.build.version.sdk": String(api),
    "ro.hardware": phone ? "virtual" : "ranchu",
    "ro.product.cpu.abi": phone ? "arm64-v8a" : "x86_64",
    "ro.product.device": name,
    "ro.product.manufacturer": "TapHound",
    "ro.product.model": name,
    "ro.product.name": name,
    "ro.serialno": serial,
    "ro.sf.lcd_density": String(PHYSICAL.density),
    "sys.boot_completed": "1",
    ...(!phone && emulated),
    // "Logger buffer sizes: Off" writes this word. Its first letter is the level Silent.
    ...(faults.has("logging-off") && { "persist.log.tag": "Settings" }),
    ...(faults.has("vendor-restricted") && { "ro.miui.ui.version.name": "V140", "persist.security.adbinput": "0" }),
  };
}

function processesOf(device: Device): { pid: number; uid: number; name: string }[] {
  return [
    { pid: 1, uid: 0, name: "init" },
    { ...SYSTEM_SERVER, name: "system_server" },
    ...device.activities.processes.values(),
  ];
}

function userName(uid: number): string {
  return { 0: "root", 1000: "system", 2000: "shell" }[uid] ?? `u0_a${uid - 10_000}`;
}

/** `YYYY-MM-DD HH:MM:SS.mmm`; the device's time zone is GMT. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace("T", " ").slice(0, -1);
}

export const SYSTEM_PROGRAMS: Record<string, Program> = {
  getprop([name, fallback = ""], io, device) {
    const properties = propertiesOf(device);
    printLines(
      io.stdout,
      name ? [properties[name] ?? fallback] : Object.entries(properties).map(([key, value]) => `[${key}]: [${value}]`),
    );
  },
  id: (args, io) =>
    io.stdout(
      args.includes("-u") ? "2000\n" : "uid=2000(shell) gid=2000(shell) groups=2000(shell) context=u:r:shell:s0\n",
    ),
  sleep: ([seconds = "0"], io, device) => device.timing.sleep(Number.parseFloat(seconds) * 1000, io.signal),
  date(args, io, device) {
    const now = device.now();
    const [Y, m, d, H, M, S, ms] = timestamp(now).split(/\D/);
    const [weekday, , month] = new Date(now).toUTCString().split(/,? /);
    const codes: Record<string, unknown> = {
      Y,
      m,
      d,
      H,
      M,
      S,
      a: weekday,
      b: month,
      s: Math.floor(now / 1000),
      N: `${ms}000000`,
      "3N": ms,
      F: `${Y}-${m}-${d}`,
      T: `${H}:${M}:${S}`,
      z: "+0000",
      Z: "GMT",
      "%": "%",
    };
    const format = args.find((arg) => arg.startsWith("+"))?.slice(1) ?? "%a %b %d %T %Z %Y";
    io.stdout(`${format.replace(/%(3N|.)/g, (whole, code: string) => String(codes[code] ?? whole))}\n`);
  },
  async pidof(args, io, device) {
    await device.timing.spend("scanProcesses", io.signal);
    const pids = processesOf(device)
      .filter(({ name }) => args.includes(name))
      .map(({ pid }) => pid);
    if (pids.length > 0) io.stdout(`${pids.join(" ")}\n`);
    return Number(pids.length === 0);
  },
  async ps(args, io, device) {
    await device.timing.spend("scanProcesses", io.signal);
    const flags = readFlags(args, "op");
    const asked = (flags.all("o").join(",") || "USER,PID,PPID,VSZ,RSS,WCHAN,ADDR,S,NAME").toUpperCase().split(",");
    const columns = asked.map((column) => column.replace(/=$/, ""));
    const listed = processesOf(device).filter(
      ({ pid }) => flags.has("A") || flags.has("e") || flags.last("p") === String(pid),
    );
    const rows = listed.map(({ pid, uid, name }) => {
      const values: Record<string, unknown> = {
        USER: userName(uid),
        UID: uid,
        PID: pid,
        PPID: 1,
        S: "S",
        NAME: name,
        ARGS: name,
        CMDLINE: name,
      };
      return columns.map((column) => String(values[column] ?? 0));
    });
    const header = asked.every((column) => column.endsWith("=")) ? [] : [columns];
    printLines(
      io.stdout,
      [...header, ...rows].map((cells) =>
        cells.map((cell, at) => (columns[at] === "PID" ? cell.padStart(5) : cell)).join(" "),
      ),
    );
  },
};
