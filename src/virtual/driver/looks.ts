import type { Device } from "../device.ts";
import { type Activity, aliasOf } from "../system/activity.ts";
import type { Frame } from "../ui/display.ts";
import type { Driver } from "./driver.ts";
import type { Fields } from "./requests.ts";
import { type Node, treeOf } from "./tree.ts";

const KEPT_TREES = 64;
/** Android gives up on a fetch from an app that hangs after this long. */
const FETCH_TIMEOUT_MS = 5_000;

export interface WatchSettings {
  package?: string | undefined;
  everyMs: number;
  restMs: number;
  beatMs: number;
  forMs: number;
}

interface Watch extends WatchSettings {
  endsAt: number;
  nextAt: number;
  /** What the last `look` event said, and when the last event of either kind was sent. */
  told?: { gist: string; tree: unknown; after: number; at: number };
}

/** What Android's list of tasks tells of the top Activity, which for an alias depends on the API level. */
function namesOf({ app, className, task }: Activity, device: Device): Fields {
  const named = (name: string): string => `${app.packageName}/${name}`;
  if (device.faults.has("driver-misreads")) return { activity: named("com.vendor.Overlay") };
  const alias = aliasOf(app, className, device);
  const alone = device.activities.stack.filter((each) => each.task === task).length === 1;
  if (!alias || (device.api === 29 && !alone)) return { activity: named(className) };
  return { activity: named(alias), target: device.api >= 29 ? named(className) : undefined };
}

/** Reads the screen, once or again and again. No event tells it of a change, as none would on a Compose screen. */
export class Looks {
  readonly trees = new Map<number, { frame: Frame; nodes: Node[] }>();
  private last = { number: 0, xml: "" };
  private watch: Watch | undefined;
  private restedAt = 0;

  constructor(private readonly driver: Driver) {}

  /** Undefined when no watch runs. */
  get dueInMs(): number | undefined {
    const now = performance.now();
    if (this.watch && now >= this.watch.endsAt) this.watch = undefined;
    return this.watch && Math.max(0, Math.round(Math.max(this.watch.nextAt, this.restedAt) - now));
  }

  startWatch(settings: WatchSettings): void {
    const renewed = this.dueInMs !== undefined && this.watch?.package === settings.package ? this.watch : undefined;
    this.watch = { nextAt: 0, ...renewed, ...settings, endsAt: performance.now() + settings.forMs };
  }

  stopWatch(): void {
    this.watch = undefined;
  }

  hurry(): void {
    if (this.watch) this.watch.nextAt = 0;
  }

  /** Waits for a gesture, and from `lookFromMs` into it lets the watch go on. */
  async lookDuring(gesture: Promise<void>, { id, lookFromMs }: { id: number; lookFromMs?: number }): Promise<void> {
    if (lookFromMs === undefined) return gesture;
    const { device, signal } = this.driver;
    let isDown = true;
    const lifted = gesture.finally(() => (isDown = false));
    const pause = (ms: number): Promise<unknown> => Promise.race([lifted, device.timing.sleep(ms, signal)]);
    await pause(device.timing.paced(lookFromMs));
    while (isDown && this.dueInMs !== undefined) await (this.dueInMs > 0 ? pause(this.dueInMs) : this.lookForWatch(id));
    await lifted;
  }

  async lookForWatch(after: number): Promise<void> {
    const { driver } = this;
    const watch = this.watch as Watch;
    const { told } = watch;
    watch.nextAt = performance.now() + Math.max(1, watch.everyMs);
    const { from, until, xml, ...found } = await this.look(watch.package);
    const gist = JSON.stringify(found);
    const at = performance.now();
    this.restedAt = at + watch.restMs;
    if (gist !== told?.gist) {
      driver.say({ event: "look", from, until, after, ...found, xml: found.tree === told?.tree ? undefined : xml });
    } else if (after !== told.after || at - told.at >= watch.beatMs) driver.say({ event: "same", from, until, after });
    else return;
    watch.told = { gist, tree: found.tree, after, at };
  }

  async look(packageName: string | undefined): Promise<Fields> {
    const { driver } = this;
    const { device, signal } = driver;
    const { activities, timing } = device;
    const [from, top] = [driver.uptime, activities.top];
    // The tree is walked over the whole look, so what it shows is already a little old when it arrives.
    const halfRead = timing.latency("readTree") / 2;
    await timing.sleep(halfRead, signal);
    const tree = await this.walk();
    await timing.sleep(halfRead, signal);
    const running = packageName === undefined ? undefined : activities.processes.get(packageName);
    return {
      from,
      until: driver.uptime,
      ...namesOf(activities.top, device),
      keyguard: device.display.locked,
      pids: packageName === undefined ? null : running ? [running.pid] : [],
      ...(top === activities.top ? tree : { problem: "changing" }),
    };
  }

  private async walk(): Promise<Fields> {
    const { device, signal } = this.driver;
    const stuck = device.display.frame().active?.activity?.process;
    if (stuck?.hang) {
      const giveUpAt = performance.now() + device.timing.paced(FETCH_TIMEOUT_MS);
      // A fetch from a process that dies fails at once.
      while (device.activities.processes.get(stuck.name) === stuck) {
        if (performance.now() >= giveUpAt) return { problem: "hung" };
        await device.timing.sleep(20, signal);
      }
      return { problem: "no-window" };
    }
    const frame = device.display.restingFrame();
    if (!device.readScreen("driver")) return { problem: "no-window" };
    if (device.cutsRead()) return { problem: "failed", message: "android.os.DeadObjectException" };
    const tree = treeOf(frame);
    if (!tree) return { problem: "too-large" };
    if (tree.xml !== this.last.xml) this.last = { number: this.last.number + 1, xml: tree.xml };
    this.trees.set(this.last.number, { frame, nodes: tree.nodes });
    this.trees.delete(this.last.number - KEPT_TREES);
    return { width: frame.width, height: frame.height, tree: this.last.number, xml: tree.xml };
  }
}
