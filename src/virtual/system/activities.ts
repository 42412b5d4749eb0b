import { LAUNCHER } from "../apps/system-apps.ts";
import type { Device } from "../device.ts";
import { Activity, entryOf, type Intent } from "./activity.ts";
import type { LogWriter } from "./log.ts";
import type { Package } from "./packages.ts";

export interface Process extends LogWriter {
  name: string;
  /** Set while the main thread is stuck; settles when input stops waiting for it. */
  hang?: Promise<void> | undefined;
  /** What the system has been told is wrong with it. */
  error?: "crash" | "anr";
  onInput?: (() => void) | undefined;
  onDeath?: () => void;
}

export interface Launch {
  state: "COLD" | "WARM" | "HOT";
  /** Until the first frame. */
  durationMs: number;
  activity: Activity;
  wasOnTop: boolean;
}

/** How the activity manager names an app's process in its log and its dumps. */
export function processName({ pid, name, uid }: Pick<Process, "pid" | "name" | "uid">): string {
  return `${pid}:${name}/u0a${uid - 10_000}`;
}

/** The activity manager: processes, and one stack that holds every task. */
export class Activities {
  readonly processes = new Map<string, Process>();
  /** Bottom first. */
  stack: Activity[] = [];
  private nextTask = 7;
  /** The Activity whose window is on screen. It lags behind `top` until that has drawn. */
  shown: Activity | undefined;

  constructor(private readonly device: Device) {}

  get top(): Activity {
    return this.stack.at(-1) as Activity;
  }

  boot(): void {
    this.push(LAUNCHER.packageName, entryOf(LAUNCHER), { extras: {} }, this.nextTask++, 0);
  }

  startProcess({ packageName: name, uid }: Package): Process {
    const process = { name, uid, pid: this.device.nextPid() };
    this.processes.set(name, process);
    this.device.log.system("I", "ActivityManager", `Start proc ${processName(process)} for ${name}`);
    return process;
  }

  /** Starts an Activity from outside the app, in the app's own task. */
  launch(installed: Package, className: string, intent: Intent): Launch {
    const { packageName } = installed;
    const running = this.processes.has(packageName);
    const task = this.stack.find((each) => each.app.packageName === packageName)?.task;
    const state = !running ? "COLD" : task === undefined || intent.url || intent.type ? "WARM" : "HOT";
    const { timing, launching } = this.device;
    const durationMs =
      state === "HOT" ? 0 : running ? timing.latency("warmLaunch") : launching.firstFrameMs(packageName);
    const wasOnTop = task === this.top.task;
    if (task !== undefined) this.raise(task);
    const activity =
      state === "HOT" ? this.top : this.push(packageName, className, intent, task ?? this.nextTask++, durationMs);
    if (state === "COLD") launching.started(activity);
    this.device.record({ kind: "launch", activity: className, state, pid: activity.process.pid, ...intent });
    return { state, durationMs, activity, wasOnTop };
  }

  push(packageName: string, className: string, intent: Intent, task: number, drawAfterMs: number): Activity {
    const { device } = this;
    const installed = device.packages.installed.get(packageName) as Package;
    const process = this.processes.get(packageName) ?? this.startProcess(installed);
    const activity = new Activity(
      device,
      installed,
      className,
      intent,
      process,
      task,
      Math.imul(device.nextPid(), 0x9e3779b1) >>> 4,
    );
    const tag = device.api >= 29 ? "ActivityTaskManager" : "ActivityManager";
    device.log.system("I", tag, `START u0 {cmp=${activity.component}} from uid ${installed.uid}`);
    this.stack.push(activity);
    if (activity.app.launchable && !packageName.startsWith("com.android."))
      device.systemWindows.activityStarts(activity.app.label);
    const draw = (): void => {
      if (activity.finished || activity.lost || process.hang) return;
      activity.create();
      activity.drawn = true;
      activity.launchEnd.resolve();
      device.log.system("I", tag, `Displayed ${activity.component}: +${Math.round(drawAfterMs)}ms`);
      this.refresh();
    };
    if (drawAfterMs > 0) device.timing.after(drawAfterMs, draw);
    else draw();
    return activity;
  }

  finish(activity: Activity): void {
    if (activity.app !== LAUNCHER) this.remove((each) => each === activity);
  }

  goHome(): void {
    this.raise(this.stack.find((each) => each.app === LAUNCHER)?.task);
  }

  forceStop(packageName: string): void {
    const process = this.processes.get(packageName);
    const { log } = this.device;
    log.system(
      "I",
      "ActivityManager",
      `Force stopping ${packageName} appid=${this.device.packages.installed.get(packageName)?.uid} user=0: from pid 2000`,
    );
    if (process) log.system("I", "ActivityManager", `Killing ${processName(process)} (adj 0): stop ${packageName}`);
    this.device.record({ kind: "stop", packageName });
    if (process && this.shown?.process === process) this.device.launching.stopped(this.shown);
    this.kill(packageName);
    this.remove((each) => each.lost && each.app.packageName === packageName);
  }

  kill(packageName: string): void {
    const process = this.processes.get(packageName);
    if (!process || packageName === LAUNCHER.packageName) return;
    this.processes.delete(packageName);
    process.onDeath?.();
    const { display } = this.device;
    if (display.systemDialog?.windowTitle.endsWith(` ${packageName}`)) display.systemDialog = undefined;
    if (this.top.process === process) this.device.systemWindows.closeDialog();
    const task = this.stack.find(
      (each, at) => each.process === process && each.task !== this.stack[at - 1]?.task,
    )?.task;
    this.remove((each) => each.process === process || each.task === task);
  }

  /** Injected input is not done until the app in front has taken it, or the system has given up on it. */
  async inputHandled(): Promise<void> {
    this.shown?.process.onInput?.();
    await this.shown?.process.hang;
  }

  private raise(task: number | undefined): void {
    this.stack.sort((a, b) => Number(a.task === task) - Number(b.task === task));
    this.refresh();
  }

  private remove(test: (activity: Activity) => boolean): void {
    const removed = this.stack.filter(test);
    for (const activity of removed) {
      activity.finished = true;
      if (!activity.lost) activity.launchEnd.resolve();
    }
    this.stack = this.stack.filter((activity) => !activity.finished);
    // An Activity that opens another and finishes stays on screen until that one has drawn.
    if (removed.length > 0 && this.top.drawn) this.refresh();
  }

  private refresh(): void {
    const next = this.stack.findLast((activity) => activity.drawn);
    const first = this.shown === undefined;
    if (!next || next === this.shown) return;
    this.shown = next;
    next.returnedFromDialog = false;
    if (first) return;
    this.device.display.showKeyboard(false);
    this.device.display.transition();
    this.device.record({ kind: "screen", activity: next.className });
  }
}
