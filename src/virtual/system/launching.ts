import { SHOP } from "../apps/shop.ts";
import type { Device } from "../device.ts";
import { processName } from "./activities.ts";
import type { Activity } from "./activity.ts";

/** An estimate. A stopped Activity keeps its record until its window has slid away. */
const CLOSE_MS = 400;
/** API 34 kills a removed task's processes this long after `pm clear` (ActivityTaskSupervisor.cleanUpRemovedTask). */
const REMOVE_TASK_MS = 1_000;
/** A process that has not reported to the system by then is given up, and its Activity with it. */
const ATTACH_TIMEOUT_MS = 10_000;
const SLOW_ATTACH_MS = 1_500;
const SLOW_FIRST_FRAME_MS = 32_000;
const BUSY_START_MS = 14_000;
const NEVER_MS = 86_400_000;

/** How long a cold start takes, and what Android may do to it meanwhile. */
export class Launching {
  /** Stopped Activities that `dumpsys` still lists. */
  readonly closing = new Set<Activity>();
  /** Activities whose new process has not yet reported to the system. */
  private readonly unattached = new Set<Activity>();

  constructor(private readonly device: Device) {}

  firstFrameMs(packageName: string): number {
    const { timing, faults } = this.device;
    const usual = timing.latency("coldLaunch");
    if (packageName !== SHOP.packageName) return usual;
    if (faults.has("no-first-frame")) return NEVER_MS;
    if (faults.has("slow-first-frame")) return timing.paced(SLOW_FIRST_FRAME_MS);
    if (faults.has("busy-start")) return timing.paced(BUSY_START_MS);
    return usual + this.attachMs();
  }

  started(activity: Activity): void {
    const { timing, faults } = this.device;
    this.unattached.add(activity);
    timing.after(this.attachMs(), () => this.unattached.delete(activity));
    if (this.device.api === 34 && faults.take("lost-start")) timing.after(0, () => this.lose(activity));
  }

  stopped(activity: Activity): void {
    const { timing } = this.device;
    this.closing.add(activity);
    timing.after(timing.paced(CLOSE_MS), () => this.closing.delete(activity));
  }

  /** `pm clear` removes the app's tasks. If one still holds an Activity, API 34 kills its processes later. */
  cleared(packageName: string): void {
    const { timing, api } = this.device;
    const isOwn = ({ app }: Activity): boolean => app.packageName === packageName;
    if (api !== 34 || ![...this.closing].some(isOwn)) return;
    timing.after(timing.paced(REMOVE_TASK_MS), () => {
      for (const activity of [...this.unattached].filter(isOwn)) this.lose(activity);
    });
  }

  private attachMs(): number {
    const { timing, faults, api } = this.device;
    const isSlow = faults.has("slow-process-start") || (api === 34 && faults.has("lost-start"));
    return isSlow ? timing.paced(SLOW_ATTACH_MS) : 0;
  }

  /** The Activity stays in front with no process, and nothing ends the wait of `am start -W`. */
  private lose(activity: Activity): void {
    const { activities, log, timing } = this.device;
    const { name, uid } = activity.process;
    if (activity.finished) return;
    activity.lost = true;
    activities.processes.delete(name);
    this.device.record({ kind: "lostStart", packageName: name });
    log.system("I", "ActivityTaskManager", `Destroy timeout of remove-task, attempt to kill Task{A=${uid}:${name}}`);
    log.system("I", "ActivityManager", `Killing ${processName(activity.process)} (adj -10000): remove task`);
    timing.after(timing.paced(ATTACH_TIMEOUT_MS), () => activities.finish(activity));
  }
}
