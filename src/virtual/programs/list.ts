import { appProcess } from "../driver/driver.ts";
import { complain, type Program } from "../shell/program.ts";
import { am, monkey } from "./am.ts";
import { STATE_SERVICES, svc } from "./device-state.ts";
import { dumpsys } from "./dumpsys.ts";
import { FILE_PROGRAMS } from "./files.ts";
import { input } from "./input.ts";
import { log, logcat } from "./logcat.ts";
import { pm } from "./pm.ts";
import { ime, settings, uiautomator, wm } from "./screen.ts";
import { screencap } from "./screencap.ts";
import { screenrecord } from "./screenrecord.ts";
import { content, runAs } from "./storage.ts";
import { SYSTEM_PROGRAMS } from "./system.ts";

const SERVICES = new Map(
  Object.entries({ activity: am, package: pm, window: wm, settings, input, input_method: ime, ...STATE_SERVICES }),
);

const cmd: Program = ([name = "", ...args], io, device) => {
  const service = SERVICES.get(name);
  if (service) return service(args, io, device);
  if (name === "clipboard") return complain(io, "No shell command implementation.", 0);
  device.record({ kind: "unknown", what: ["cmd", name, ...args].join(" ") });
  return complain(io, `cmd: Can't find service: ${name}`, 20);
};

export const PROGRAMS = new Map<string, Program>(
  Object.entries({
    ...FILE_PROGRAMS,
    ...SYSTEM_PROGRAMS,
    am,
    app_process: appProcess,
    cmd,
    content,
    dumpsys,
    ime,
    input,
    log,
    logcat,
    monkey,
    pm,
    "run-as": runAs,
    screencap,
    screenrecord,
    settings,
    svc,
    uiautomator,
    wm,
  }),
);
