import type { Device } from "../device.ts";
import { complain, type Io, KILLED, type Program, unsimulated } from "../shell/program.ts";
import { interruptible, Killed } from "../timing.ts";
import { Looks } from "./looks.ts";
import { carryOut, type Fields, Refusal } from "./requests.ts";

export const DRIVER = "taphound-driver";
export const MAIN_CLASS = "taphound.driver.Main";
const SHELL_UID = 2000;
const IDLE_MS = 120_000;
const TAKEN_MS = 2_000;
const ABORTED = 134;

const NOISE = {
  atStart:
    "java.io.FileNotFoundException: /data/system/theme_config/theme_compatibility.xml: open failed: ENOENT (No such file or directory)\n\tat libcore.io.IoBridge.open(IoBridge.java:496)\n",
  warning: 'WARNING: linker: Warning: unused DT entry in "/vendor/lib64/libvendor.so"\n',
  withoutLineEnd: '{"id":1,"ok":true} D/vendor: ',
};

export interface Request extends Fields {
  id: number;
  op: string;
}

/** TapHound's driver, as driver/README.md describes it, from its start to its end. */
export class Driver {
  readonly pid: number;
  readonly signal: AbortSignal;
  readonly looks: Looks = new Looks(this);
  exitCode = KILLED;
  private readonly life = new AbortController();
  private readonly queue: { line: string; at: number }[] = [];
  private wake = (): void => {};
  private cancelIdle = (): void => {};
  private lastDone = 0;
  private hangs = false;

  constructor(
    readonly device: Device,
    private readonly io: Io,
  ) {
    this.pid = device.nextPid();
    this.signal = AbortSignal.any([io.signal, this.life.signal]);
  }

  get uptime(): number {
    return Math.floor(performance.now() + performance.timeOrigin - this.device.bootedAt);
  }

  get greeting(): Fields {
    return { protocol: 1, api: this.device.api, pid: this.pid, waitsForTransitions: this.device.api >= 29 };
  }

  async run(): Promise<number> {
    const { device, pid } = this;
    const { processes } = device.activities;
    const process = { name: DRIVER, pid, uid: SHELL_UID, onDeath: () => this.life.abort() };
    device.record({ kind: "driver", op: "started" });
    try {
      await device.timing.spend("startRuntime", this.signal);
      if (device.faults.has("vendor-noise")) this.io.stdout(NOISE.atStart);
      this.inBackground(this.readRequests());
      if (!(await this.connect())) return 1;
      processes.set(DRIVER, process);
      this.say({ event: "ready", ...this.greeting });
      await this.work();
    } catch (error) {
      if (!(error instanceof Killed) || this.io.signal.aborted) throw error;
    } finally {
      this.life.abort();
      this.cancelIdle();
      if (processes.get(DRIVER) === process) processes.delete(DRIVER);
      if (device.driver === this) {
        device.driver = undefined;
        device.releaseAutomation("driver");
      }
      device.record({ kind: "driver", op: "ended" });
    }
    return this.exitCode;
  }

  say(fields: Fields): void {
    if (this.signal.aborted || this.hangs) return;
    const { faults } = this.device;
    const json = JSON.stringify(fields).replace(
      /[^\x20-\x7e]/g,
      (unit) => `\\u${(0x10000 + unit.charCodeAt(0)).toString(16).slice(1)}`,
    );
    if (!faults.has("vendor-noise")) return void this.io.stdout(`@taphound ${json}\n`);
    this.io.stderr(NOISE.warning);
    this.io.stdout(`${NOISE.warning}${NOISE.withoutLineEnd}@taphound ${json}\r\n`);
  }

  /** From now on it neither works nor notices that its stdin has closed. Only a signal ends it. */
  hang(): void {
    this.hangs = true;
  }

  inBackground(work: Promise<unknown>): void {
    work.catch((error) => {
      if (!(error instanceof Killed)) throw error;
    });
  }

  private exit(code: number): void {
    if (this.hangs) return;
    this.exitCode = code;
    this.life.abort();
  }

  private async connect(): Promise<boolean> {
    const { device, signal } = this;
    const { timing } = device;
    const fatal = (error: string, message: string): false => {
      this.say({ event: "fatal", error, message });
      return false;
    };
    if (device.faults.has("driver-broken"))
      return fatal("failed", "java.lang.NoSuchMethodException: android.app.UiAutomation.connect [int]");
    for (const giveUpAt = performance.now() + timing.paced(TAKEN_MS); device.automation !== undefined; ) {
      if (performance.now() >= giveUpAt) return fatal("taken", "UiAutomationService already registered!");
      await timing.sleep(timing.paced(100), signal);
    }
    device.automation = "driver";
    device.driver = this;
    await timing.spend("connectAutomation", signal);
    return true;
  }

  private async readRequests(): Promise<void> {
    const { stdin } = this.io;
    for (;;) {
      this.cancelIdle();
      this.cancelIdle = this.device.timing.after(IDLE_MS, () => {
        this.say({ event: "idle" });
        this.exit(0);
      });
      const line = await stdin.line(this.signal);
      if (line === undefined) return this.exit(0);
      if (line.trim()) this.queue.push({ line, at: this.uptime });
      this.wake();
    }
  }

  /** One thread carries out the requests, and looks in between. */
  private async work(): Promise<never> {
    for (;;) {
      const next = this.hangs ? undefined : this.queue.shift();
      const dueInMs = this.hangs ? undefined : this.looks.dueInMs;
      if (next) await this.serve(next.line, next.at);
      else if (dueInMs === 0) await this.looks.lookForWatch(this.lastDone);
      else {
        await interruptible((done) => {
          const cancel = dueInMs === undefined ? undefined : this.device.timing.after(dueInMs, done);
          this.wake = () => {
            cancel?.();
            done();
          };
          return cancel;
        }, this.signal);
      }
    }
  }

  private async serve(line: string, at: number): Promise<void> {
    const request = parseRequest(line);
    const id = Number.isInteger(request.id) ? request.id : 0;
    const answer = async (): Promise<void> => {
      try {
        this.say({ id, ok: true, at, ...(await carryOut(request, this, this.lastDone)) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.say({ id, ok: false, at, error: error.kind, message: error.message, sent: error.sent });
      }
    };
    this.device.record({ kind: "driver", op: String(request.op) });
    if (request.op === "screenshot") this.inBackground(answer());
    else await answer();
    this.lastDone = id || this.lastDone;
    this.looks.hurry();
  }
}

function parseRequest(line: string): Request {
  try {
    return { ...JSON.parse(line) };
  } catch {
    return { id: 0, op: "" };
  }
}

/** `app_process`, which runs the driver and nothing else. */
export const appProcess: Program = (args, io, device) => {
  if (args.at(-1) !== MAIN_CLASS) return unsimulated(["app_process", ...args], io, device);
  const dex = device.files.read(io.variable?.("CLASSPATH") ?? "");
  // A dex begins with its magic, and has its own length at byte 32.
  const whole =
    dex && dex.length >= 36 && dex.toString("latin1", 0, 4) === "dex\n" && dex.readUInt32LE(32) === dex.length;
  return whole ? new Driver(device, io).run() : complain(io, "Aborted", ABORTED);
};
