import type { Profile } from "./options.ts";

/** Modelled milliseconds. A row without a source is an estimate. */
const EMULATOR = {
  openStream: 8,
  startProgram: 6,
  systemService: 20,
  /** `input` starts a runtime up to API 30: 300-400 ms a tap (quamotion/madb issue 56). */
  startRuntime: 300,
  startInput: 30,
  /** 5.6 ms through InputManager (mobile-next/mobilecli PR 412). */
  injectKey: 6,
  injectSynchronously: 10,
  /** A refused dump takes 130-160 ms and a whole one about 2 s (fluxxion82/android-emulator-skill). */
  startDump: 120,
  connectDump: 850,
  /** 16.5 ms a read, and 227-266 ms for a one-shot instrumentation (agent-device, docs/adr/0002). */
  readTree: 16,
  startInstrumentation: 170,
  connectAutomation: 40,
  nodeAction: 8,
  dumpsys: 30,
  dumpsysInApp: 50,
  scanProcesses: 15,
  attachLogcat: 10,
  /** 0.5-0.8 s (MangetsuC/arkHelper issue 16). */
  screenshot: 500,
  /** A full-size JPEG from a mirrored display takes 53 ms (Handsets). `takeScreenshot` has no figure, so it gets over twice that. */
  smallScreenshot: 120,
  startEncoder: 300,
  forceStop: 50,
  clearData: 200,
  install: 600,
  /** Settings on an API 35 emulator (fluxxion82/android-emulator-skill). */
  coldLaunch: 575,
  warmLaunch: 150,
};
export type Latency = keyof typeof EMULATOR;

const SLOW = { ...EMULATOR, readTree: 400, startProgram: 100 };
const REMOTE_ROUND_TRIP_MS = 100;
const INSTANT_PACE = 0.25;

/** Thrown through a simulated program when it is killed or the device shuts down. */
export class Killed extends Error {}

/** One device's time: latencies, the app's pace, and timers that all end with the device. */
export class Timing {
  private readonly timers = new Set<ReturnType<typeof setTimeout>>();
  private stopped = false;

  constructor(
    private readonly profile: Profile,
    private seed: number | undefined,
  ) {}

  /** How long a byte takes between the adb server and the device. It never varies, so that bytes keep their order. */
  get oneWayMs(): number {
    return this.profile === "remote" ? REMOTE_ROUND_TRIP_MS / 2 : 0;
  }

  latency(name: Latency): number {
    if (this.profile === "instant") return 0;
    return (this.profile === "slow" ? SLOW : EMULATOR)[name] * this.jitter();
  }

  /** A duration that Android or the caller fixes: shortened under `instant`, never varied. */
  paced(ms: number): number {
    return this.profile === "instant" ? ms * INSTANT_PACE : ms;
  }

  /** A duration of the app's own. */
  varied(ms: number): number {
    return this.paced(ms) * this.jitter();
  }

  /** Returns a function that cancels the timer. */
  after(ms: number, action: () => void): () => void {
    if (this.stopped) return () => {};
    const cancel = (): void => {
      clearTimeout(timer);
      this.timers.delete(timer);
    };
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      action();
    }, ms);
    this.timers.add(timer);
    return cancel;
  }

  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    if (ms > 0) await interruptible((done) => this.after(ms, done), signal);
    else if (signal?.aborted) throw new Killed();
  }

  spend(name: Latency, signal?: AbortSignal): Promise<void> {
    return this.sleep(this.latency(name), signal);
  }

  stop(): void {
    this.stopped = true;
    for (const timer of this.timers) clearTimeout(timer);
  }

  private jitter(): number {
    if (this.seed === undefined) return 1;
    this.seed = (this.seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.seed ^ (this.seed >>> 16), 0x21f0aaad);
    return 0.5 + (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  }
}

/** Waits until `start` calls `done`, or throws `Killed`. `start` may return its own clean-up. */
export function interruptible(start: (done: () => void) => unknown, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(new Killed());
    const abort = (): void => {
      if (typeof cancel === "function") cancel();
      reject(new Killed());
    };
    signal?.addEventListener("abort", abort, { once: true });
    const cancel = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
  });
}
