import * as v from "valibot";
import { typeAsKeys } from "../programs/input.ts";
import { KEY } from "../system/keycodes.ts";
import { screenshot } from "../ui/screenshot.ts";
import type { Driver, Request } from "./driver.ts";
import { fetchAgain, treeOf, windowsOver } from "./tree.ts";

export type Fields = Record<string, unknown>;

/** Becomes an answer whose `ok` is false. */
export class Refusal extends Error {
  constructor(
    readonly kind: "bad-request" | "denied" | "hung",
    message: string,
    readonly sent = false,
  ) {
    super(message);
  }
}

const HUNG_MS = 4_000;
const CTRL = 4096;

const Whole = v.pipe(v.number(), v.integer(), v.minValue(0));
const Package = v.optional(v.string());
const WaitMs = v.optional(Whole, 0);
const Target = v.object({ tree: Whole, node: Whole, anyText: v.optional(v.boolean()) });
const Stroke = v.pipe(
  v.array(v.tupleWithRest([Whole, v.number(), v.number()], v.number())),
  v.check((points) => [3, 5].some((length) => points.every((point) => point.length === length))),
  v.check((points) => points[0]?.[0] === 0 && points.every(([ms], at) => ms >= (points[at - 1]?.[0] ?? 0))),
);
const Watch = v.object({ package: Package, everyMs: Whole, restMs: v.optional(Whole, 0), beatMs: Whole, forMs: Whole });
const Picture = v.object({
  waitMs: WaitMs,
  maxSide: v.optional(v.pipe(Whole, v.minValue(1))),
  format: v.optional(v.picklist(["png", "jpeg"]), "png"),
});
const Touch = v.object({
  strokes: v.pipe(v.array(Stroke), v.nonEmpty()),
  id: Whole,
  gapMs: v.optional(Whole, 0),
  lookFromMs: v.optional(Whole),
  waitMs: WaitMs,
  target: v.optional(Target),
});

function read<Schema extends v.GenericSchema>(schema: Schema, request: Request): v.InferOutput<Schema> {
  const { success, output } = v.safeParse(schema, request);
  if (!success) throw new Refusal("bad-request", "a field is missing or wrong");
  return output;
}

/** `after` is the last request that was carried out before this one. */
export async function carryOut(request: Request, driver: Driver, after: number): Promise<Fields> {
  const { looks } = driver;
  read(v.object({ id: v.pipe(Whole, v.minValue(1)) }), request);
  switch (request.op) {
    case "hello":
      looks.stopWatch();
      return driver.greeting;
    case "read":
      return { ...(await looks.look(read(v.object({ package: Package }), request).package)), after };
    case "watch":
      looks.startWatch(read(Watch, request));
      return {};
    case "mark":
      return {};
    case "touch":
      return touch(read(Touch, request), driver);
    case "keys":
      return keys(read(v.object({ codes: v.array(Whole), meta: v.optional(Whole) }), request), driver);
    case "type":
      return type(read(v.object({ text: v.pipe(v.string(), v.regex(/^[ -~\t\n]*$/)) }), request).text, driver);
    case "setText":
      return setText(read(v.object({ text: v.string(), target: v.optional(Target) }), request), driver);
    case "screenshot":
      return picture(read(Picture, request), driver);
    default:
      throw new Refusal("bad-request", "unknown op");
  }
}

/** Sends input, and returns when the app has handled it. */
async function inject({ device }: Driver, send: () => Promise<void>): Promise<Fields> {
  if (device.faults.has("vendor-restricted"))
    throw new Refusal(
      "denied",
      "java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission",
    );
  await send();
  const sentAt = performance.now();
  await device.activities.inputHandled();
  if (performance.now() - sentAt >= device.timing.paced(HUNG_MS) && device.activities.shown?.process.hang)
    throw new Refusal("hung", "the app did not take the event", true);
  return {};
}

/** False if windows still move after `waitMs`. Below API 29 there is no such wait. */
async function awaitTransition({ device, signal }: Driver, waitMs: number): Promise<boolean> {
  if (device.api < 29 || waitMs <= 0) return true;
  for (const giveUpAt = performance.now() + waitMs; device.display.inTransition; ) {
    if (performance.now() >= giveUpAt) return false;
    await device.timing.sleep(4, signal);
  }
  return true;
}

/** The node that a target names, as it was and as it is; or why it cannot be had. */
async function refresh({ device, looks, signal }: Driver, target: v.InferOutput<typeof Target>) {
  const earlier = looks.trees.get(target.tree);
  const was = earlier?.nodes[target.node];
  if (!earlier) return "forgotten";
  if (!was) throw new Refusal("bad-request", "that tree has no such node");
  await device.timing.spend("nodeAction", signal);
  const frame = device.display.restingFrame();
  const now = fetchAgain(was, earlier.nodes, treeOf(frame)?.nodes ?? []);
  if (!now || now.window.activity?.process.hang) return "gone";
  return { was, now, frames: { was: earlier.frame, now: frame } };
}

async function whyWithhold(driver: Driver, { strokes, waitMs, target }: v.InferOutput<typeof Touch>) {
  if (!(await awaitTransition(driver, waitMs))) return "transition";
  if (!target) return undefined;
  const found = await refresh(driver, target);
  if (typeof found === "string") return found;
  const { was, now, frames } = found;
  const differs = (name: string): boolean => was.attributes[name] !== now.attributes[name];
  if (differs("bounds")) return "moved";
  if (["enabled", "visible-to-user", "resource-id", ...(target.anyText ? [] : ["text", "content-desc"])].some(differs))
    return "changed";
  const [, x = 0, y = 0] = strokes[0]?.[0] ?? [];
  const known = windowsOver(was, frames.was, x, y);
  return windowsOver(now, frames.now, x, y).every((window) => known.includes(window)) ? undefined : "covered";
}

async function touch(request: v.InferOutput<typeof Touch>, driver: Driver): Promise<Fields> {
  const { device, signal } = driver;
  const { touchscreen, timing } = device;
  const why = await whyWithhold(driver, request);
  if (why) return { done: false, why };
  const times: number[][] = [];
  await inject(driver, async () => {
    for (const stroke of request.strokes) {
      if (times.length > 0) await timing.sleep(request.gapMs, signal);
      await timing.spend("injectSynchronously", signal);
      const samples = stroke.map(([time, x, y, x2, y2]) => ({
        time,
        x,
        y,
        second: x2 === undefined || y2 === undefined ? undefined : { x: x2, y: y2 },
      }));
      const down = driver.uptime;
      times.push([down, down + (samples.at(-1)?.time ?? 0)]);
      if (device.display.inTransition) device.record({ kind: "driver", op: "touch lost in a transition" });
      else await driver.looks.lookDuring(touchscreen.play(samples, signal), request);
      await timing.spend("injectSynchronously", signal);
    }
  });
  return { done: true, times };
}

function keys({ codes, meta }: { codes: number[]; meta?: number | undefined }, driver: Driver): Promise<Fields> {
  const { device, signal } = driver;
  return inject(driver, async () => {
    for (const code of codes) {
      const field = meta === CTRL && code === KEY.A && device.input.focused;
      if (field) field.allSelected = true;
      else device.input.pressKey(code);
      device.display.changed();
      await device.timing.spend("injectKey", signal);
    }
  });
}

function type(text: string, driver: Driver): Promise<Fields> {
  return inject(driver, () => typeAsKeys(text, driver.device, driver.signal));
}

async function setText(
  { text, target }: { text: string; target?: v.InferOutput<typeof Target> | undefined },
  driver: Driver,
): Promise<Fields> {
  const { device, signal } = driver;
  const found = target && (await refresh(driver, target));
  if (typeof found === "string") return { done: false, why: found };
  await device.timing.spend("nodeAction", signal);
  const field = found ? found.now.placed.view.field : device.input.focused;
  if (!field) return { done: false, why: found ? "not-editable" : "gone" };
  if (!device.input.fill(field, text)) return { done: false, why: "declined" };
  return { done: true };
}

async function picture({ waitMs, maxSide, format }: v.InferOutput<typeof Picture>, driver: Driver): Promise<Fields> {
  const { device, signal } = driver;
  const inTransition = !(await awaitTransition(driver, waitMs));
  const [frame, from] = [device.display.frame(), driver.uptime];
  device.record({ kind: maxSide ? "smallScreenshot" : "screenshot" });
  const scale = Math.min(1, (maxSide ?? Number.POSITIVE_INFINITY) / Math.max(frame.width, frame.height));
  const [width, height] = [Math.round(frame.width * scale), Math.round(frame.height * scale)];
  // A frame shows a field's text as it is when drawn, so it is drawn before any time passes.
  const data = screenshot(frame, { width, height }, format).toString("base64");
  await device.timing.spend(maxSide ? "smallScreenshot" : "screenshot", signal);
  return { format, width, height, from, inTransition, data };
}
