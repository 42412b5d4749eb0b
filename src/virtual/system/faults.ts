import { SHOP } from "../apps/shop.ts";
import { LAUNCHER } from "../apps/system-apps.ts";
import type { Device } from "../device.ts";
import { DRIVER } from "../driver/driver.ts";
import { HELPER } from "../helper/helper.ts";
import { type Fault, type FaultPlan, TOUCH_FAULTS } from "../options.ts";
import type { Process } from "./activities.ts";
import { crash, hang, hangUnnoticed, logJavaCrash, reportAnr, restart } from "./crashes.ts";

const DEATH_DELAY_MS = 100;
const FLOOD = { periodMs: 10, lines: 100 };
const EARLIER_RUN = { name: SHOP.packageName, pid: 1873, uid: 10_120 };

/** The faults that hold now, and those still to come. */
export class Faults {
  private readonly active = new Set<Fault>();
  private planned: { name: Fault; touch: number }[] = [];
  private touches = 0;

  constructor(private readonly device: Device) {}

  plan(plans: readonly FaultPlan[]): void {
    const parsed = plans.map((plan) => {
      const [name, touch] = plan.split(":") as [Fault, string?];
      return { name, touch: Number(touch ?? TOUCH_FAULTS.some((each) => each === name)) };
    });
    this.planned = parsed.filter(({ touch }) => touch > 0);
    for (const { name, touch } of parsed) if (touch === 0) this.inject(name);
  }

  has(name: Fault): boolean {
    return this.active.has(name);
  }

  /** True once, for a fault that strikes a single read. */
  take(name: Fault): boolean {
    return this.active.delete(name);
  }

  beforeAction(): void {
    if (this.has("late-redraw") && !this.device.display.frozen) this.device.display.freeze(700);
  }

  afterTouch(): void {
    this.touches++;
    for (const { name, touch } of this.planned) if (touch === this.touches) this.inject(name);
  }

  inject(name: Fault): void {
    this.active.add(name);
    this.device.record({ kind: "fault", name });
    this.strike(name);
    if (name === "screen-off" || name === "locked") this.device.display.changed();
  }

  heal(name: Fault): void {
    const { device } = this;
    if (!this.active.delete(name)) return;
    if (name === "screen-off") device.display.awake = true;
    if (name === "locked") device.display.locked = false;
    if (name === "foreign-anr") device.display.systemDialog = undefined;
    if (name === "automation-held") device.releaseAutomation("other");
    if (name === "app-missing") device.packages.preinstall(SHOP.packageName);
    device.display.changed();
  }

  private strike(name: Fault): void {
    const { device } = this;
    const { activities, timing } = device;
    const shop = activities.processes.get(SHOP.packageName);
    const soon = (harm: (process: Process) => void): void => {
      if (shop) timing.after(timing.paced(DEATH_DELAY_MS), () => harm(shop));
    };
    const effects: Partial<Record<Fault, () => unknown>> = {
      crash: () => soon((process) => crash(device, process, "java")),
      "native-crash": () => soon((process) => crash(device, process, "native")),
      "process-death": () => soon((process) => crash(device, process, "silent")),
      restart: () => soon((process) => restart(device, process)),
      anr: () => shop && hang(device, shop),
      hang: () => soon((process) => hangUnnoticed(device, process)),
      offline: () => device.disconnect(),
      unplugged: () => device.disconnect(),
      unauthorized: () => device.disconnect(),
      "screen-off": () => Object.assign(device.display, { awake: false }),
      locked: () => Object.assign(device.display, { locked: true }),
      // Its name begins with the shop's, to catch a reader that matches loosely.
      "foreign-crash": () =>
        logJavaCrash(device, { name: `${SHOP.packageName}per`, pid: device.nextPid(), uid: 10_099 }),
      "foreign-anr": () => reportAnr(device, activities.processes.get(LAUNCHER.packageName) as Process),
      "old-crash": () => logJavaCrash(device, EARLIER_RUN, 2000),
      "old-log": () => {
        device.log.write(EARLIER_RUN, "I", "ShopCart", "added item=Blue shoes count=1", "main", 2000);
        device.log.write(EARLIER_RUN, "I", "ShopSearch", "results loaded query=shoes count=8", "main", 2000);
      },
      "save-password": () => device.systemWindows.offerToSavePassword(),
      "heads-up": () => device.systemWindows.notify(),
      "incoming-call": () => device.systemWindows.notify(),
      "log-flood": () => this.flood(0),
      "logcat-ends": () => [...device.log.dropReaders].map((drop) => drop()),
      "no-settings": () => device.packages.installed.delete("com.android.settings"),
      "helper-death": () => activities.kill(HELPER),
      "driver-death": () => activities.kill(DRIVER),
      "driver-hang": () => device.driver?.hang(),
      "helper-newer": () => device.packages.preinstall(HELPER, 22_000),
      "automation-held": () => Object.assign(device, { automation: device.automation ?? "other" }),
      "app-missing": () => device.packages.uninstall(SHOP.packageName),
    };
    effects[name]?.();
  }

  private flood(count: number): void {
    const { device } = this;
    if (!this.has("log-flood")) return;
    const shop = device.activities.processes.get(SHOP.packageName);
    for (let line = 0; shop && line < FLOOD.lines; line++)
      device.log.write(shop, "D", "ShopSync", `synced record ${count + line}`);
    device.timing.after(FLOOD.periodMs, () => this.flood(count + FLOOD.lines));
  }
}
