import type { Device } from "../device.ts";
import { type Io, type Program, thrown, unsimulated } from "../shell/program.ts";
import { KEY, keyCodeOf } from "../system/keycodes.ts";
import type { Sample } from "../system/touch.ts";
import { FRAME_MS } from "../ui/motion.ts";

const SOURCES = ["touchscreen", "keyboard", "mouse", "dpad", "touchpad"];

/** From API 31 the duration runs from the touch, so a hold uses up the first part of the way. */
function line([x1 = 0, y1 = 0, x2 = 0, y2 = 0, durationMs = 300]: number[], holdMs: number, api: number): Sample[] {
  const startMs = api >= 31 ? 0 : holdMs;
  const steps = Math.max(1, Math.ceil(durationMs / FRAME_MS));
  const moves = Array.from({ length: steps }, (_, at) => (at + 1) / steps).map((share) => ({
    x: x1 + (x2 - x1) * share,
    y: y1 + (y2 - y1) * share,
    time: startMs + durationMs * share,
  }));
  const afterHold = moves.filter(({ time }) => time > holdMs);
  return [{ x: x1, y: y1, time: 0 }, ...(afterHold.length > 0 ? afterHold : [{ x: x2, y: y2, time: holdMs }])];
}

async function type(text: string, io: Io, device: Device): Promise<number> {
  if (/[^ -~\t\n]/.test(text)) return thrown(io, "text", "NullPointerException: Attempt to get length of null array");
  await typeAsKeys(text.replaceAll("%s", " "), device, io.signal);
  return 0;
}

/** Sends the key events that spell printable ASCII, tabs and line feeds. */
export async function typeAsKeys(text: string, device: Device, signal: AbortSignal): Promise<void> {
  await device.timing.sleep(device.timing.latency("injectKey") * text.length, signal);
  for (const piece of text.split(/([\t\n])/)) {
    if (piece === "\n" || piece === "\t") device.input.pressKey(piece === "\n" ? KEY.ENTER : KEY.TAB);
    else if (piece) device.input.insert(piece, "keys");
  }
}

async function inject(command: string, args: string[], io: Io, device: Device): Promise<number> {
  const { touchscreen, timing } = device;
  const numbers = args.slice(command === "motionevent" ? 1 : 0).map(Number);
  const needed = { tap: 2, motionevent: 2, swipe: 4, draganddrop: 4 }[command] ?? 0;
  if (args.length < Math.max(1, needed))
    return thrown(io, command, `IllegalArgumentException: Argument expected after "${args.at(-1) ?? command}"`);
  if (needed > 0 && numbers.some(Number.isNaN))
    return thrown(io, command, `NumberFormatException: For input string: "${args.join(" ")}"`);
  const [x = 0, y = 0] = numbers;
  if (command === "text") return type(args[0] ?? "", io, device);
  if (command === "tap") {
    touchscreen.tap(x, y);
    await timing.spend("injectKey", io.signal);
  } else if (command === "swipe" || command === "draganddrop") {
    // Once started, a gesture runs to its end inside the system, whatever becomes of the caller.
    await touchscreen.play(
      line(numbers, command === "swipe" ? 0 : touchscreen.longPressMs, device.api),
      device.running,
    );
  } else if (command === "motionevent" && device.api >= 29) {
    touchscreen[args[0]?.toUpperCase() === "DOWN" ? "down" : args[0]?.toUpperCase() === "UP" ? "up" : "move"]({
      x,
      y,
      time: performance.now(),
    });
  } else if (command === "keyevent") {
    for (const key of args.filter((arg) => !arg.startsWith("--"))) {
      device.input.pressKey(keyCodeOf(key));
      await timing.spend("injectKey", io.signal);
    }
  } else if (
    command === "keycombination" &&
    device.api >= 33 &&
    args.map(keyCodeOf).join() === `${KEY.CTRL_LEFT},${KEY.A}`
  ) {
    if (device.input.focused) device.input.focused.allSelected = true;
    device.display.changed();
  } else return unsimulated(["input", command, ...args], io, device);
  return 0;
}

export const input: Program = async (words, io, device) => {
  await device.timing.spend(device.api <= 30 ? "startRuntime" : "startInput", io.signal);
  const [command = "", ...args] = SOURCES.includes(words[0] ?? "") ? words.slice(1) : words;
  if (device.faults.has("vendor-restricted"))
    return thrown(io, command, "SecurityException: Injecting input events requires the INJECT_EVENTS permission.");
  const status = await inject(command, args, io, device);
  await device.activities.inputHandled();
  return status;
};
