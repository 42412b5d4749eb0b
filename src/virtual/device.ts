import { setMaxListeners } from "node:events";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { Forwards } from "./adb/forwards.ts";
import { POSTCARD } from "./apps/postcard.ts";
import { SHOP } from "./apps/shop.ts";
import { systemApps } from "./apps/system-apps.ts";
import type { Driver } from "./driver/driver.ts";
import { HELPER } from "./helper/helper.ts";
import type { Bug, DeviceOptions, Fault } from "./options.ts";
import { Activities } from "./system/activities.ts";
import { Configuration } from "./system/configuration.ts";
import { Faults } from "./system/faults.ts";
import { Files } from "./system/files.ts";
import { Input, STOCK_KEYBOARD } from "./system/input.ts";
import { Launching } from "./system/launching.ts";
import { Locations } from "./system/locations.ts";
import { Log } from "./system/log.ts";
import { MediaStore } from "./system/media-store.ts";
import { Packages } from "./system/packages.ts";
import { Radios } from "./system/radios.ts";
import { SystemWindows } from "./system/system-windows.ts";
import { Touchscreen } from "./system/touch.ts";
import { Timing } from "./timing.ts";
import type { Happening, TraceEvent } from "./trace.ts";
import { Display, type Frame, type Window } from "./ui/display.ts";
import { flatten, textOf } from "./ui/view.ts";

const WRONG_CLOCK_MS = -3 * 86_400_000 - 17 * 60_000;

/** What is really so on a device, whatever a tool made of it. */
export interface Truth {
  activity: string;
  /** The shop's, while it runs. */
  pid: number | undefined;
  cart: string[];
  permissions: string[];
  /** The top Activity's fields, by id. */
  fields: Record<string, string>;
  /** The text of each view with an id in the active window. */
  texts: Record<string, string>;
  dialog: string | undefined;
  keyboardShown: boolean;
  rotation: number;
  /** By `namespace/name`. */
  settings: Record<string, string>;
  helperInstalled: boolean;
  helperRunning: boolean;
  driverRunning: boolean;
  automation: Device["automation"];
  forwards: { local: string; remote: string }[];
  /** Streams that adb clients hold open. */
  openStreams: number;
}

/** One simulated device. */
export class Device {
  readonly api: number;
  readonly phone: boolean;
  readonly filler: DeviceOptions["filler"];
  readonly timing: Timing;
  readonly trace: TraceEvent[] = [];
  /** Every process that adb's clients have made the device start, forks of its shell too. */
  readonly processStarts: { at: number; name: string }[] = [];
  onEvent: ((event: TraceEvent) => void) | undefined;
  /** What ends each background job of any shell, by its process id. */
  readonly jobs = new Map<number, AbortController>();
  readonly bugs: Set<Bug>;
  readonly bootedAt = Date.now() - 7_200_000;
  readonly log: Log = new Log(this);
  readonly files: Files = new Files(() => this.now());
  readonly faults: Faults = new Faults(this);
  readonly display: Display = new Display(this);
  readonly systemWindows: SystemWindows = new SystemWindows(this);
  readonly touchscreen: Touchscreen = new Touchscreen(this);
  readonly input: Input = new Input(this);
  readonly activities: Activities = new Activities(this);
  readonly launching: Launching = new Launching(this);
  readonly forwards: Forwards = new Forwards(this);
  readonly configuration: Configuration = new Configuration(this);
  readonly radios: Radios = new Radios(this);
  readonly locations: Locations = new Locations();
  readonly mediaStore: MediaStore = new MediaStore(this);
  readonly packages: Packages;
  readonly settings = new Map([
    ["system/accelerometer_rotation", "1"],
    ["system/user_rotation", "0"],
    ["global/airplane_mode_on", "0"],
    ["global/wifi_on", "1"],
    ["global/mobile_data", "1"],
    ["secure/default_input_method", STOCK_KEYBOARD],
    ["secure/enabled_input_methods", STOCK_KEYBOARD],
  ]);
  /** Who holds the one UiAutomation connection. */
  automation: "driver" | "helper" | "uiautomator" | "appium" | "other" | undefined;
  /** The driver that holds it. */
  driver: Driver | undefined;
  /** Servers on the device's loopback, by port. */
  readonly listeners = new Map<number, (socket: Duplex) => void>();
  private readonly streams = new Set<Socket>();
  /** False until `adb connect`, for a device that needs it. */
  attached: boolean;
  private readonly power = new AbortController();
  private lastPid = 4000;

  constructor(
    readonly serial: string,
    options: DeviceOptions,
  ) {
    this.api = options.api ?? 34;
    this.phone = options.phone ?? false;
    this.filler = options.filler;
    this.attached = !options.needsConnect;
    this.bugs = new Set(options.bugs);
    this.timing = new Timing(options.profile ?? "instant", options.seed);
    setMaxListeners(0, this.power.signal);
    const apps = [SHOP, ...systemApps(this.api)];
    this.packages = new Packages(this, [...apps, POSTCARD]);
    for (const app of apps) this.packages.preinstall(app.packageName);
    this.activities.boot();
    this.faults.plan(options.faults ?? []);
  }

  /** Aborts when the device shuts down. */
  get running(): AbortSignal {
    return this.power.signal;
  }

  /** As `adb devices` shows it; undefined when it is not listed. */
  get state(): "device" | "offline" | "unauthorized" | undefined {
    if (!this.attached || this.faults.has("unplugged")) return undefined;
    return (["offline", "unauthorized"] as const).find((fault) => this.faults.has(fault)) ?? "device";
  }

  get hanging(): boolean {
    return this.faults.has("device-hang") || this.faults.has("adb-hang");
  }

  now(): number {
    return Date.now() + (this.faults.has("wrong-clock") ? WRONG_CLOCK_MS : 0);
  }

  nextPid(): number {
    return ++this.lastPid;
  }

  countProcesses(name: string, count: number): void {
    for (let left = count; left > 0; left--) this.processStarts.push({ at: Date.now(), name });
  }

  record(happening: Happening): void {
    const event = { at: Date.now(), ...happening };
    this.trace.push(event);
    this.onEvent?.(event);
  }

  events<Kind extends TraceEvent["kind"]>(...kinds: Kind[]): (TraceEvent & { kind: Kind })[] {
    return this.trace.filter((event): event is TraceEvent & { kind: Kind } => kinds.includes(event.kind as Kind));
  }

  inject(fault: Fault): void {
    this.faults.inject(fault);
  }

  heal(fault: Fault): void {
    this.faults.heal(fault);
  }

  /** Whether a planted bug is present. Ask only where it would show, since the trace says that it did. */
  shows(name: Bug): boolean {
    if (this.bugs.has(name)) this.record({ kind: "bug", name });
    return this.bugs.has(name);
  }

  putSetting(name: string, value: string | undefined): void {
    if (value === undefined) this.settings.delete(name);
    else this.settings.set(name, value);
    this.record({ kind: "setting", name, value });
    this.configuration.apply();
    // With auto-rotation on, the device stands upright.
    const rotation =
      this.settings.get("system/accelerometer_rotation") === "1"
        ? 0
        : Number(this.settings.get("system/user_rotation")) & 3;
    if (rotation === this.display.rotation) return;
    this.display.rotation = rotation;
    this.display.transition();
  }

  /** One accessibility read; undefined when the active window gives no root. */
  readScreen(via: "driver" | "helper" | "uiautomator" | "appium"): { frame: Frame; window: Window } | undefined {
    const frame = this.display.frame();
    const window = frame.active;
    if (!window || window.activity?.process.hang || this.faults.take("null-root")) return undefined;
    this.record({
      kind: "read",
      via,
      activity: (window.activity ?? this.activities.top).className,
      labels: frame.labels,
    });
    window.activity?.screen.onRead?.();
    return { frame, window };
  }

  releaseAutomation(holder: Device["automation"]): void {
    if (this.automation === holder) this.automation = this.faults.has("automation-held") ? "other" : undefined;
  }

  /** Whether this read comes back cut in half. */
  cutsRead(): boolean {
    return this.faults.take("half-dump") || this.faults.has("dying-dumps");
  }

  truth(): Truth {
    const { activities, display, packages } = this;
    const shop = packages.installed.get(SHOP.packageName);
    const window = display.frame().active;
    const views = window ? flatten(window.root).map(({ view }) => view) : [];
    return {
      activity: activities.top.className,
      pid: activities.processes.get(SHOP.packageName)?.pid,
      cart: [...(shop?.data.get("cart") ?? [])],
      permissions: [...(shop?.granted ?? [])],
      fields: Object.fromEntries(activities.top.fields.map((field) => [field.id, field.value])),
      texts: Object.fromEntries(
        views.flatMap((view) => (view.id && textOf(view) ? [[view.id, textOf(view) as string]] : [])),
      ),
      dialog: (display.systemDialog ?? activities.top.dialog)?.title,
      keyboardShown: display.keyboard.requested,
      rotation: display.rotation,
      settings: Object.fromEntries(this.settings),
      helperInstalled: packages.installed.has(HELPER),
      helperRunning: activities.processes.has(HELPER),
      driverRunning: this.driver !== undefined,
      automation: this.automation,
      forwards: this.forwards.list(),
      openStreams: this.streams.size,
    };
  }

  adopt(socket: Socket): void {
    this.streams.add(socket);
    socket.on("error", () => socket.destroy()).on("close", () => this.streams.delete(socket));
  }

  /** Cuts every connection, as a lost transport does; adb drops the forwards with it. */
  disconnect(): void {
    for (const socket of this.streams) socket.destroy();
    this.forwards.removeAll();
  }

  shutDown(): void {
    this.disconnect();
    this.power.abort();
    this.timing.stop();
  }
}
