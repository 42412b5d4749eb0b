import { once } from "node:events";
import { closeSync, openSync, statSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import type { Progress } from "../platform/ask.ts";
import { errnoOf, Failure } from "../platform/failure.ts";
import { readStart } from "../platform/files.ts";
import { checkUserFile, type ReplaceRule } from "../platform/user-file.ts";
import { startVirtualDevice, type VirtualOptions } from "./index.ts";
import { BUGS, type Bug, FAULTS, type FaultPlan } from "./options.ts";

export interface ServeInput extends Pick<VirtualOptions, "port" | "api" | "phone" | "profile" | "seed" | "appium"> {
  count?: number;
  fault?: string[];
  bug?: string[];
  trace?: string;
}

export interface Ready {
  serials: string[];
  /** The adb server's. */
  port: number;
  /** The variables that lead TapHound and adb to these devices. */
  env: Record<string, string>;
  appiumUrl?: string;
}

const TRACE_RULE: ReplaceRule = {
  isOurs: (path) => /^\{"serial":"[^"]*","at":\d/.test(readStart(path, 200).toString()),
  problem: "is not a trace, so --trace leaves it alone",
  hint: "Name a new file, or an earlier trace.",
};

function requireKnown(flag: string, name: string, known: readonly string[]): void {
  if (known.includes(name)) return;
  throw new Failure("CONFIG_INVALID", `--${flag} does not know ${JSON.stringify(name)}.`, {
    hint: `Choose from ${known.join(", ")}.`,
  });
}

function assignments(env: Record<string, string>): string {
  const pairs = Object.entries(env);
  if (process.platform === "win32")
    return pairs.map(([name, value]) => `$env:${name}='${value.replaceAll("'", "''")}'`).join("; ");
  return `export ${pairs.map(([name, value]) => `${name}='${value.replaceAll("'", "'\\''")}'`).join(" ")}`;
}

/** Runs virtual devices until `signal` aborts. */
export async function serve(
  { count, fault = [], bug = [], trace, profile = "emulator", ...options }: ServeInput,
  { cwd, progress, signal }: { cwd: string; progress: Progress; signal: AbortSignal },
  onReady: (ready: Ready) => void,
): Promise<{ serials: string[] }> {
  for (const plan of fault) requireKnown("fault", plan.replace(/:\d+$/, ""), FAULTS);
  for (const name of bug) requireKnown("bug", name, BUGS);
  const tracePath = trace === undefined ? undefined : resolve(cwd, trace);
  // A pipe or a terminal holds nothing that could be lost.
  if (tracePath && statSync(tracePath, { throwIfNoEntry: false })?.isFile()) checkUserFile(tracePath, TRACE_RULE);
  const wanted = { ...options, profile, devices: count, faults: fault as FaultPlan[], bugs: bug as Bug[] };
  await using virtual = await startVirtualDevice(wanted).catch((error) => {
    if (errnoOf(error) !== "EADDRINUSE") throw error;
    throw new Failure("CONFIG_INVALID", `Port ${options.port} is in use.`, { hint: "Pass another --port, or none." });
  });
  const file = tracePath === undefined ? undefined : openSync(tracePath, "w");
  for (const device of virtual.devices) {
    // Events leave memory as they come, since this may run for days.
    device.onEvent = () => {
      const lines = device.trace.splice(0).map((event) => `${JSON.stringify({ serial: device.serial, ...event })}\n`);
      if (file !== undefined) writeSync(file, lines.join(""));
    };
  }
  const serials = virtual.devices.map((device) => device.serial);
  const running = `Running ${serials.join(", ")} with com.example.shop, until Ctrl-C. In another terminal:`;
  // On a line without a message's mark, so that it can be copied whole.
  progress(`${running}\n${assignments(virtual.env)}`, "pass");
  if (virtual.appium) progress(`Appium is at ${virtual.appium.url}`);
  onReady({ serials, port: virtual.port, env: virtual.env, appiumUrl: virtual.appium?.url });
  if (!signal.aborted) await once(signal, "abort");
  for (const device of virtual.devices) device.onEvent = undefined;
  if (file !== undefined) closeSync(file);
  return { serials };
}
