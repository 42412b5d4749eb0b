import { Buffer } from "node:buffer";
import * as v from "valibot";
import type { Device } from "../device.ts";
import { Pipe } from "../pipe.ts";
import { am, readIntent, resolve } from "../programs/am.ts";
import { PHYSICAL } from "../ui/display.ts";
import { screenshot } from "../ui/screenshot.ts";
import { type Box, contains, flatten } from "../ui/view.ts";
import { helperTree, reportedWindows, WINDOW_TYPES } from "../ui/xml.ts";

export type Fields = Record<string, string | number | boolean | undefined>;
export type Settings = Record<
  "waitForIdleTimeoutMs" | "waitForIdleQuietMs" | "timeoutMs" | "maxDepth" | "maxNodes",
  number
>;

export interface Reply {
  fields: Fields;
  body?: string;
}

export interface Session {
  device: Device;
  settings: Settings;
  signal: AbortSignal;
  /** Takes UiAutomation, if it has not yet. */
  connect(limitMs: number): Promise<void>;
}

export class JavaError extends Error {
  constructor(
    readonly type: string,
    message: string,
    readonly fields: Fields = {},
  ) {
    super(message);
  }
}

export function illegalState(message: string, fields?: Fields): JavaError {
  return new JavaError("java.lang.IllegalStateException", message, fields);
}

function illegalArgument(message: string, fields?: Fields): JavaError {
  return new JavaError("java.lang.IllegalArgumentException", message, fields);
}

const NOT_INJECTED = { injected: false };
const ROOT_RETRIES = { count: 10, everyMs: 50 };
const Point = { x: v.number(), y: v.number() };
const Gesture = v.object({
  kind: v.string(),
  durationMs: v.number(),
  pointers: v.array(
    v.object({ pointerId: v.number(), samples: v.array(v.object({ offsetMs: v.number(), ...Point })) }),
  ),
});

function read<Schema extends v.GenericSchema>(schema: Schema, payload: string, fields?: Fields): v.InferOutput<Schema> {
  try {
    return v.parse(schema, JSON.parse(Buffer.from(payload, "base64").toString()));
  } catch (error) {
    throw new JavaError("org.json.JSONException", (error as Error).message, fields);
  }
}

async function snapshot(idleLimitMs: number, session: Session): Promise<Reply> {
  const { device, settings, signal } = session;
  const { timing } = device;
  const start = performance.now();
  await session.connect(settings.timeoutMs);
  if (idleLimitMs > 0)
    await device.display.waitForIdle(timing.paced(settings.waitForIdleQuietMs), timing.paced(idleLimitMs), signal);
  // The tree is walked over the whole read, so what it shows is already a little old when it arrives.
  const halfRead = timing.latency("readTree") / 2;
  await timing.sleep(halfRead, signal);
  let found = device.readScreen("helper");
  for (let retry = 0; !found && retry < ROOT_RETRIES.count; retry++) {
    await timing.sleep(timing.paced(ROOT_RETRIES.everyMs), signal);
    found = device.readScreen("helper");
  }
  if (!found) {
    throw new JavaError(
      "com.callstack.agentdevice.snapshothelper.AccessibilityCaptureStabilizer$IncompleteCaptureException",
      "Android accessibility capture remained incomplete after 500 ms",
    );
  }
  const { xml, ...counts } = helperTree(found.frame, settings, device.api);
  await timing.sleep(halfRead, signal);
  const fields = {
    ...settings,
    ...counts,
    waitForIdleTimeoutMs: idleLimitMs,
    rootPresent: true,
    cacheInvalidated: device.api >= 34,
    captureMode: "interactive-windows",
    missingRootWindowTypes: "",
    elapsedMs: Math.round(performance.now() - start),
    pixelDensity: PHYSICAL.density / 160,
    displayWidth: found.frame.width,
    displayHeight: found.frame.height,
  };
  return { fields, body: xml };
}

async function fill(payload: string, { device, signal }: Session): Promise<void> {
  const { x, y, text } = read(v.object({ ...Point, text: v.string() }), payload, NOT_INJECTED);
  const fieldAtPoint = () =>
    reportedWindows(device.display.frame())
      .flatMap(({ root }) => flatten(root))
      .find(({ view, shown }) => view.field && contains(shown, x, y))?.view.field;
  if (!fieldAtPoint()) throw illegalState("No editable field at the fill point", NOT_INJECTED);
  device.touchscreen.tap(x, y, "fill");
  await device.timing.sleep(
    2 * device.timing.latency("injectSynchronously") + device.timing.latency("nodeAction"),
    signal,
  );
  const field = fieldAtPoint();
  if (!field) throw illegalState("Fill target disappeared after focus");
  if (device.activities.shown?.process.hang) throw illegalState("Field text replacement was refused");
  device.activities.shown?.focus(field);
  if (!device.input.fill(field, text)) throw illegalState("Field text replacement was refused");
}

async function input(payload: string, session: Session): Promise<Reply> {
  const { device, signal } = session;
  const { kind } = read(v.object({ kind: v.string() }), payload, NOT_INJECTED);
  const downAndUp = async (act: () => void): Promise<void> => {
    await device.timing.spend("injectSynchronously", signal);
    act();
    await device.timing.spend("injectSynchronously", signal);
  };
  if (kind === "tap") {
    const { x, y } = read(v.object(Point), payload, NOT_INJECTED);
    if (x < 0 || y < 0) throw illegalArgument("Invalid tap coordinates", NOT_INJECTED);
    if (device.faults.has("unseen-slide")) await device.display.waitForSlide(signal);
    await downAndUp(() => device.touchscreen.tap(x, y));
  } else if (kind === "key") {
    const { keyCode } = read(v.object({ keyCode: v.number() }), payload, NOT_INJECTED);
    if (keyCode <= 0) throw illegalArgument("Invalid key code", NOT_INJECTED);
    await downAndUp(() => device.input.pressKey(keyCode));
  } else if (kind === "fill") await fill(payload, session);
  else throw illegalArgument("Unknown input kind", NOT_INJECTED);
  await device.activities.inputHandled();
  return { fields: {} };
}

async function gesture(payload: string, { device, signal }: Session): Promise<Reply> {
  const { kind, durationMs, pointers } = read(Gesture, payload);
  if (kind === "tap" && pointers.length > 1) device.record({ kind: "unknown", what: `helper gesture ${kind}` });
  const [first, second] = pointers;
  const fingers = kind === "swipe" ? 1 : kind === "transform" ? 2 : undefined;
  if (!first || pointers.length !== fingers || pointers.some(({ pointerId }, at) => pointerId !== at))
    throw illegalArgument(`Invalid pointers for gesture kind ${kind}`);
  const offsetsOf = ({ samples }: typeof first): string => samples.map(({ offsetMs }) => offsetMs).join();
  if (second && offsetsOf(second) !== offsetsOf(first)) throw illegalArgument("Pointers must have the same offsets");
  const samples = first.samples.map(({ x, y, offsetMs }, at) => ({
    x,
    y,
    time: offsetMs,
    second: second?.samples[at],
  }));
  const rising = samples.every(
    ({ time }, at) =>
      Number.isInteger(time) && (at === 0 ? time === 0 : durationMs === 0 || time > (samples[at - 1]?.time ?? 0)),
  );
  if (durationMs < 0 || durationMs > 120_000 || samples.length < 2 || !rising || samples.at(-1)?.time !== durationMs) {
    throw illegalArgument("Sample offsets must rise strictly from 0 to durationMs");
  }
  const start = performance.now();
  await device.touchscreen.play(samples, signal);
  await device.timing.spend("injectSynchronously", signal);
  await device.activities.inputHandled();
  return { fields: { kind, injectedEvents: samples.length + 1, elapsedMs: Math.round(performance.now() - start) } };
}

async function viewport({ device, signal }: Session): Promise<Reply> {
  await device.display.waitForIdle(device.timing.paced(100), device.timing.paced(500), signal);
  const { active, windows } = device.display.frame();
  const area = active?.activity && active.root.shown;
  if (!area) throw illegalState("Active application interaction viewport is unavailable");
  const measure = ({ left, top, right, bottom }: Box): number[] => [left, top, right - left, bottom - top];
  const keyboard = windows.find((window) => window.kind === "keyboard")?.root.shown;
  const [x, y, width, height] = measure(area);
  const [keyboardX, keyboardY, keyboardWidth, keyboardHeight] = keyboard ? measure(keyboard) : [];
  return { fields: { kind: "viewport", x, y, width, height, keyboardX, keyboardY, keyboardWidth, keyboardHeight } };
}

async function openApp(payload: string, { device, signal }: Session): Promise<Reply> {
  const { packageName } = read(v.object({ kind: v.literal("open"), packageName: v.string() }), payload);
  const target = resolve(readIntent(["-p", packageName]), device);
  if (!target) return { fields: { componentUnavailable: true } };
  const output = new Pipe();
  await am(
    ["start", "-W", "-n", `${packageName}/${target.className}`],
    { stdin: Pipe.of(), stdout: output.write, stderr: output.write, signal },
    device,
  );
  output.end();
  return { fields: { launchOutputBase64: (await output.all()).toString("base64") } };
}

export async function answer(command: string, payload: string, session: Session): Promise<Reply> {
  const { device, settings, signal } = session;
  switch (command) {
    case "snapshot":
      return snapshot(settings.waitForIdleTimeoutMs, session);
    case "snapshot-short-idle":
      return snapshot(Math.min(100, settings.waitForIdleTimeoutMs), session);
    case "snapshot-immediate":
      return snapshot(0, session);
    case "input":
      return input(payload, session);
    case "gesture":
      return gesture(payload, session);
    case "viewport":
      return viewport(session);
    case "screenshot": {
      const frame = device.display.frame();
      device.record({ kind: "screenshot" });
      await device.timing.spend("screenshot", signal);
      return { fields: { payloadBase64: screenshot(frame).toString("base64") } };
    }
    case "focus": {
      await device.timing.spend("nodeAction", signal);
      const window = device.display.frame().active;
      return { fields: { windowType: window && WINDOW_TYPES[window.kind], focusedPackage: window?.packageName } };
    }
    case "quit":
      return { fields: {} };
    default:
      if (command === "app" && device.api >= 31) return openApp(payload, session);
      throw illegalArgument("unknown session command");
  }
}
