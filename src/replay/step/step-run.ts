import { type Input, TouchWithheld } from "../../device/backends/backend.ts";
import type { ScreenSample } from "../../device/screen/sample.ts";
import { appOf } from "../../journey/apps.ts";
import { titleOf } from "../../journey/describe.ts";
import { expectationsOf } from "../../journey/expectation-schema.ts";
import type { Step } from "../../journey/step-schema.ts";
import type { Failure } from "../../platform/failure.ts";
import { inBackground, now } from "../../platform/time.ts";
import type { StepReport } from "../../report/report.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import type { UiNode } from "../../screen/tree.ts";
import { type ExpectationWatch, watchExpectation } from "../expectations/index.ts";
import type { Target } from "../rules/ready.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { ToastWindow } from "../rules/toasts.ts";
import { touchDoubt } from "../rules/touch-doubt.ts";
import { takenByDialog } from "../rules/unseen.ts";
import type { AppSession } from "./app-session.ts";
import type { Handover, LastAction } from "./handover.ts";

/** Where a step stands in its Journey. */
export interface StepPlace {
  /** From 0, among its siblings. */
  index: number;
  /** Names the step's evidence files; by default its number, such as `001`. */
  id?: string;
  /** What the next step looks for. When it appears, the screen has arrived. */
  nextTarget?: Locator;
  /** The step runs inside this other app, during a bridge. */
  externalPackage?: string;
  /** The `app` of the group that holds the step. */
  groupApp?: string;
  /** The other apps in which the next step may begin. This one may lead there. */
  nextApps?: readonly string[];
}

/** For a caller that makes steps up one at a time, and has just seen the screen. */
export interface Authoring {
  /** Replaces the config's time for Ready. */
  readyTimeoutMs?: number;
  /** Replaces the config's time for another app to give way again before that is PACKAGE_ESCAPE. */
  escapeTimeoutMs?: number;
  /** Any app may be in front after the step, since the author will decide what to do there. */
  mayLeaveApp?: boolean;
  /** Called once, after Ready and before the device is touched. Throwing refuses the step. */
  beforeAct?(sample: ScreenSample): void | Promise<void>;
  /** As `beforeAct`, for each step inside a group, at any depth. */
  beforeInner?(step: Step, sample: ScreenSample): void | Promise<void>;
  /** Settle even if the tree shows that the screen has arrived. */
  alwaysSettle?: boolean;
  /** Called with the package that a bridge's trigger opened. Throwing fails the step. */
  onEscape?(packageName: string): void;
}

export type StepOptions = StepPlace & Authoring;

/** One step while it runs. It acts only through here, and builds its report and its handover as it goes. */
export class StepRun<S extends Step = Step> implements Disposable {
  readonly app: AppSession;
  /** With its variables filled in, but for the steps inside it. */
  readonly step: S;
  readonly written: S;
  readonly options: StepOptions;
  readonly id: string;
  readonly report: StepReport;
  readonly expectations: readonly ExpectationWatch[];
  /** Why the step cannot run, if its variables could not be filled in. */
  readonly unfilled: unknown;
  #handover: Handover;
  #listening: Promise<unknown>;
  #approved: Promise<void> | undefined;
  #stopDoubting: (() => void) | undefined;
  /** When the step first sent something, and when the last thing that it sent returned. */
  #sending: { from: number; until: number } | undefined;
  #actedItself = false;

  constructor(app: AppSession, written: S, previous: Handover, options: StepOptions) {
    let step = written;
    try {
      step = app.values.fillStep(written) as S;
    } catch (error) {
      this.unfilled = error;
    }
    this.written = written;
    this.app = app;
    this.step = step;
    this.options = options;
    this.id = options.id ?? stepNumber(options.index);
    this.report = blankReport(app, step, options.index, "notRun");
    const toastWindow = (): ToastWindow => ({
      since: this.#handover.lastAction?.sentAt ?? app.startedAt,
      packageName: app.packageName,
    });
    this.expectations = (this.unfilled ? [] : expectationsOf(step)).map((expectation) =>
      watchExpectation(expectation, { app, toastWindow }),
    );
    this.#handover = previous;
    this.#listening = inBackground(app.prepared.then(() => this.#listen()));
  }

  get handover(): Handover {
    return this.#handover;
  }

  /** The other app that the step is in, by its own key or its group's. */
  get otherApp(): string | undefined {
    return appOf(this.step) ?? this.options.groupApp;
  }

  get sending(): { from: number; until: number } | undefined {
    return this.#sending;
  }

  /** Whether it sent its own action, and not only inner steps or something to prepare for it. */
  get actedItself(): boolean {
    return this.#actedItself;
  }

  handOn(changes: Partial<Handover>): void {
    this.#handover = { ...this.#handover, ...changes };
  }

  note(text: string): void {
    if (!this.report.notes?.includes(text)) this.report.notes = [...(this.report.notes ?? []), text];
  }

  /**
   * Sends the step's action, straight after `seen`. Whatever goes wrong, nobody sends it again.
   * A touch that is meant for `node` may be withheld by the backend, and then the step is as if it had not tried.
   */
  async act<T>(seen: Timeline, send: (input: Input) => Promise<T>, node?: UiNode): Promise<T> {
    await this.approval(seen.latest);
    const untried = {
      actedItself: this.#actedItself,
      handover: this.#handover,
      sending: this.#sending,
      acted: this.report.acted,
    };
    // Typing and scrolling send several times, and are judged against the screen before the first.
    if (!this.#actedItself) {
      await this.begin(seen);
      const doubt = takenByDialog(this.step, seen.latest.screen);
      if (doubt) this.doubt(doubt);
    }
    try {
      return await this.#send((input) => send((node && input.aimedAt?.(node, seen.latest.screen.tree)) ?? input));
    } catch (error) {
      if (error instanceof TouchWithheld) {
        this.app.watch.withheld(seen);
        this.#actedItself = untried.actedItself;
        this.#handover = untried.handover;
        this.#sending = untried.sending;
        Object.assign(this.report, { acted: untried.acted }, !untried.actedItself && { touch: undefined });
      }
      throw error;
    } finally {
      if (this.#actedItself)
        this.report.layoutPath ??= this.app.evidence.addLayout(seen.latest, `steps/${this.id}-layout.json`);
    }
  }

  /** Makes this step the last action, with `seen` as the screen before it. `act` does so for one that sends input. */
  async begin(seen: Timeline): Promise<void> {
    this.#actedItself = true;
    await this.#listen();
    this.app.pictures?.before(this.report, this.id, this.step);
    this.handOn({ lastAction: { before: seen, sentAt: now(), proven: false } });
  }

  /** As `act`, for a touch on an element that stays where it is. The next sample shows whether it had moved. */
  async touch<T>(target: Target, send: (input: Input) => Promise<T>): Promise<T> {
    const result = await this.act(target.seen, send, target.node);
    this.#stopDoubting?.();
    this.#stopDoubting = this.app.watch.subscribe(({ latest }) => {
      this.#stopDoubting?.();
      const doubt = touchDoubt(target, latest);
      if (doubt) this.doubt(doubt);
    });
    return result;
  }

  /** Sends something that only prepares the action, such as the Back that closes the keyboard. */
  async prepare(seen: Timeline, send: (input: Input) => Promise<void>): Promise<void> {
    await this.approval(seen.latest);
    if (!this.#actedItself) this.handOn({ lastAction: { before: seen, sentAt: now(), proven: false } });
    await this.#send(send);
  }

  /** If this step or the next now seems to fail, `failure` is given instead. A pass stays a pass. */
  doubt(failure: Failure): void {
    this.note(failure.message);
    this.changeLastAction({ doubt: failure });
  }

  changeLastAction(changes: Partial<LastAction>): void {
    const { lastAction } = this.#handover;
    if (lastAction) this.handOn({ lastAction: { ...lastAction, ...changes } });
  }

  /** Resolves once the log is being followed and the caller has let the step go on. The caller is asked only once. */
  approval(sample?: ScreenSample): Promise<void> {
    this.#approved ??= this.#listening.then(async () => {
      const { beforeAct } = this.options;
      this.app.signal.throwIfAborted();
      if (beforeAct) await beforeAct(sample ?? (await this.app.watch.current()));
    });
    return this.#approved;
  }

  [Symbol.dispose](): void {
    this.#stopDoubting?.();
    for (const { stop } of this.expectations) stop?.();
  }

  /** Events count from the step's beginning, and then afresh from its action if it sends one. */
  #listen(): Promise<unknown> {
    return Promise.all(this.expectations.map(({ listen }) => listen?.()));
  }

  async #send<T>(send: (input: Input) => Promise<T>): Promise<T> {
    return this.app.send(async (input) => {
      const from = this.#sending?.from ?? now();
      this.#sending = { from, until: from };
      this.report.acted = true;
      try {
        return await send(input);
      } finally {
        this.#sending = { from, until: now() };
      }
    });
  }
}

export function stepNumber(index: number): string {
  return String(index + 1).padStart(3, "0");
}

export function blankReport(app: AppSession, step: Step, index: number, status: StepReport["status"]): StepReport {
  const startedAtMs = now() - app.startedAt;
  return {
    index,
    action: step.action,
    // A description cuts long texts short, and half a secret would no longer be recognised.
    description: titleOf(app.secrets.maskData(step)),
    status,
    ...(step.action === "bridge" && { replayMode: step.replayMode }),
    startedAtMs,
    finishedAtMs: startedAtMs,
    durationMs: 0,
  };
}
