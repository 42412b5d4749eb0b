import type { Device } from "../device.ts";
import { complain, type Program, readFlags, unsimulated } from "../shell/program.ts";
import { screenshot } from "../ui/screenshot.ts";

const LIT_DISPLAY = "4619827259835644672";
/** A foldable's other display, which `screencap` finds first. */
const DARK_DISPLAY = "4619827259835644671";

/** Displays have had physical ids since API 29. */
function isFoldable({ faults, api }: Device): boolean {
  return faults.has("two-displays") && api >= 29;
}

/** The line of `dumpsys display` that ties each logical display to a physical one. */
export function viewports(device: Device): string {
  const viewport = (displayId: number, physicalId: string): string =>
    `DisplayViewport{type=INTERNAL, valid=true, isActive=${displayId === 0}, displayId=${displayId}, uniqueId='local:${physicalId}', physicalPort=${displayId}, orientation=0}`;
  return `  mViewports=[${[...(isFoldable(device) ? [viewport(1, DARK_DISPLAY)] : []), viewport(0, LIT_DISPLAY)].join(", ")}]`;
}

export const screencap: Program = async (args, io, device) => {
  const path = args.find((arg) => arg.includes("/"));
  if (!args.includes("-p") && !path?.endsWith(".png")) return unsimulated(["screencap", ...args], io, device);
  const output = path ? device.files.open(path, io) : io.stdout;
  if (!output) return complain(io, `Error opening file: ${path} (Read-only file system)`);
  const named = readFlags(args, "d").last("d");
  if (isFoldable(device) && !named && device.api >= 34)
    io.stderr("[Warning] Multiple displays were found, but no display id was specified!\n");
  const frame = device.display.frame();
  const isDark = isFoldable(device) && named !== LIT_DISPLAY;
  device.record({ kind: "screenshot" });
  await device.timing.spend("screenshot", io.signal);
  return output(screenshot(isDark ? { ...frame, windows: [] } : frame));
};
