import type { Input } from "../../device/backends/backend.ts";
import type { ScreenSample } from "../../device/screen/sample.ts";
import { describeStep } from "../../journey/describe.ts";
import type { Step } from "../../journey/step-schema.ts";
import { abortable, now } from "../../platform/time.ts";
import type { StepReport } from "../../report/report.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { LogWatch } from "../expectations/logcat.ts";
import { saveLayout } from "../run/evidence.ts";
import type { AppSession } from "./app-session.ts";

export interface StepOptions {
  /** From 0, among its siblings. */
  index: number;
  /** Names the step's evidence files; by default its number, such as `001`. */
  id?: string;
  /** What the next step looks for. When it appears, the screen has arrived. */
  nextTarget?: Locator;
  /** Replaces the config's time for Ready, for a caller that has just seen the screen. */
  readyTimeoutMs?: number;
  /** Replaces the config's time for another app to give way again before that is PACKAGE_ESCAPE. */
  escapeTimeoutMs?: number;
  /** Called once, after Ready and before the device is touched. Throwing refuses the step. */
  beforeAct?(sample: ScreenSample): void | Promise<void>;
  /** As `beforeAct`, for each step inside a group, at any depth. */
  beforeInner?(step: Step, sample: ScreenSample): void;
  /** Settle even if the tree shows that the screen has arrived. */
  alwaysSettle?: boolean;
  /** Called with the package that a bridge's trigger opened. Throwing fails the step. */
  onEscape?(packageName: string): void;
  /** The step runs inside this other app, during a bridge. */
  externalPackage?: string;
}

/** One step while it runs: its report so far, and the one gate through which it acts. */
export class StepRun<S extends Step = Step> {
  readonly app: AppSession;
  readonly step: S;
  readonly options: StepOptions;
  readonly id: string;
  readonly report: StepReport;
  readonly logs: LogWatch;
  /** Something was sent to the device, so the step may have had an effect. */
  acted = false;
  /** When the step's first action began and its last one returned. */
  actedFrom: number | undefined;
  actedUntil: number | undefined;
  /** The field showed the typed text. */
  readBack = false;
  #announced = false;
  #begun = false;

  constructor(app: AppSession, step: S, options: StepOptions) {
    this.app = app;
    this.step = step;
    this.options = options;
    this.id = options.id ?? String(options.index + 1).padStart(3, "0");
    this.logs = new LogWatch(app, step);
    this.report = blankReport(app, step, options.index, "notRun");
  }

  note(text: string): void {
    this.report.notes = [...(this.report.notes ?? []), text];
  }

  /** Marks the point from which the step's own effects count. Later calls change nothing. */
  async begin(sample: ScreenSample | undefined): Promise<void> {
    if (this.#begun) return;
    this.#begun = true;
    await this.#announce(sample);
    await this.logs.start();
  }

  /** The step's action, straight after `sample`. It is sent once: whatever goes wrong, nobody sends it again. */
  async act<T>(sample: ScreenSample, action: (input: Input) => Promise<T>): Promise<T> {
    if (!this.#begun) this.app.beforeLastAction = sample;
    await this.begin(sample);
    const sent = this.clearTheWay(sample, action);
    try {
      return await sent;
    } finally {
      this.report.layoutPath ??= saveLayout(this.app, sample, `steps/${this.id}-layout.json`);
    }
  }

  /** An action that only prepares the step's own, such as closing the keyboard. */
  async clearTheWay<T>(sample: ScreenSample, action: (input: Input) => Promise<T>): Promise<T> {
    const { device, signal, watch } = this.app;
    await this.#announce(sample);
    const { input } = await device.ui;
    signal.throwIfAborted();
    this.acted = true;
    this.app.actions++;
    this.actedFrom ??= now();
    try {
      return await abortable(action(input), signal);
    } finally {
      this.actedUntil = now();
      watch.forget();
    }
  }

  async #announce(sample: ScreenSample | undefined): Promise<void> {
    if (this.#announced) return;
    this.#announced = true;
    await this.app.prepared;
    if (this.options.beforeAct) await this.options.beforeAct(sample ?? (await this.app.watch.current()));
  }
}

export function blankReport(app: AppSession, step: Step, index: number, status: StepReport["status"]): StepReport {
  const startedAtMs = now() - app.startedAt;
  return {
    index,
    action: step.action,
    description: describeStep(app.secrets.maskData(step)),
    status,
    ...(step.action === "bridge" && { replayMode: step.replayMode }),
    startedAtMs,
    finishedAtMs: startedAtMs,
    durationMs: 0,
  };
}
