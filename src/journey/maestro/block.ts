import type { Locator } from "../../screen/locator-schema.ts";
import type { Start } from "../launch-schema.ts";
import type { Step } from "../step-schema.ts";
import { type Place, Refusal } from "./problem.ts";

type Draft<Each> = Each extends { action: infer Action }
  ? Partial<Omit<Each, "steps">> & { action: Action; steps?: DraftStep[] }
  : never;

/** A step as a person would write it, without the defaults. A `settled` script has run at import. */
export type DraftStep = Draft<Step> & { settled?: true };

/** `killApp` ends only a process in the background, and leaves its task to be restored. */
type Stop = { place: Place; cleared: boolean; onlyKilled?: boolean; isWritten?: boolean };

/** An id of one of Android's own apps. A permission prompt counts as part of the app under test. */
const SYSTEM_APP_ID =
  /^(com\.(?:android|google\.android|sec\.android)\.(?!permissioncontroller|packageinstaller)[\w.]+):id\//;

/** The steps of a Journey or of one group. A stop and a start with nothing between them become one `relaunch`. */
export class Block {
  readonly #steps: DraftStep[] = [];
  /** Whether a run may pass over its steps. */
  readonly isConditional: boolean;
  readonly #ownApp: string | undefined;
  #stop: Stop | undefined;
  /** The other app that the flow has opened. */
  #app: string | undefined;

  constructor(within: Block | { ownApp: string | undefined }) {
    this.isConditional = within instanceof Block;
    if (!(within instanceof Block)) {
      this.#ownApp = within.ownApp;
      return;
    }
    within.#writeStop();
    [this.#ownApp, this.#stop, this.#app] = [within.#ownApp, within.#stop, within.#app];
  }

  get isStopped(): boolean {
    return this.#stop !== undefined && !this.#app;
  }

  /** For a step that needs an app in front. */
  add(step: DraftStep): void {
    this.#writeStop();
    const { locator, when } = step as { locator?: Locator; when?: { locator?: Locator } };
    const app = this.#appOf(locator ?? when?.locator);
    if (!app) this.#requireRunning();
    this.#steps.push({ ...step, ...(app && { app }) } as DraftStep);
  }

  addAnywhere(step: DraftStep): void {
    this.#writeStop();
    this.#steps.push(step);
  }

  /** It stays only if a script of the run needs what it keeps in `output`. */
  addSettled(step: DraftStep): void {
    this.#steps.push({ ...step, settled: true });
  }

  /** Adds a group or a loop with the steps of `inner`. If those start the app, it counts as running from here on. */
  addAround(inner: Block, holder: DraftStep, needsScreen: boolean): void {
    const steps = inner.finish();
    if (steps.length === 0 && holder.action === "group") return;
    const step = { ...holder, steps } as DraftStep;
    if (needsScreen) this.add(step);
    else this.addAnywhere(step);
    if (!inner.#stop) this.#stop = undefined;
    if (!inner.#app) this.#app = undefined;
  }

  /** Gives the expectation to the action before it where that has none, so that it proves that action. */
  expect(expect: NonNullable<Step["expect"]> & { locator?: Locator }): void {
    const app = this.#appOf(expect.locator);
    const at = this.#steps.findLastIndex(({ settled }) => !settled);
    const last = this.#steps[at] as (DraftStep & { app?: string }) | undefined;
    const isAction =
      last && !["group", "repeat", "wait", "screenshot", "relaunch", "run", "read"].includes(last.action);
    // A settled script changes nothing that the expectation could use.
    if (isAction && !last.expect && last.app === app && !this.#stop) this.#steps[at] = { ...last, expect };
    else if (app) this.addAnywhere({ action: "wait", app, expect });
    else this.add({ action: "wait", expect });
  }

  stop(place: Place, cleared: boolean): void {
    if (this.#stop?.isWritten && !cleared) return;
    this.#stop = { place, cleared: cleared || this.#stop?.cleared === true };
  }

  kill(place: Place): void {
    this.#stop ??= { place, cleared: false, onlyKilled: true };
  }

  start(launch: Start, keepRunning: boolean): void {
    const clearState = (this.#stop?.cleared && !this.#stop.isWritten) || launch.clearState;
    if (this.#stop?.onlyKilled && keepRunning && !clearState) {
      const message =
        "killApp is kept only before a launchApp that restarts the app; a Journey cannot restore a killed process";
      throw new Refusal("unsupported", message, this.#takeStop().place);
    }
    const stays = keepRunning && !this.#stop && !clearState;
    [this.#stop, this.#app] = [undefined, undefined];
    this.#steps.push({
      action: "relaunch",
      ...(clearState && { clearState }),
      ...launch,
      ...(stays && { keepRunning: true }),
    });
  }

  openLink(url: string): void {
    this.#app = undefined;
    if (this.#stop) this.start({ permissions: {}, url }, true);
    else this.#steps.push({ action: "openLink", url });
  }

  /** The steps that follow are in that app, until the app under test is started again. */
  openOther(app: string, url?: string): void {
    this.addAnywhere({ action: "openApp", app, ...(url && { url }) });
    this.#app = app;
  }

  finish(): DraftStep[] {
    this.#writeStop();
    return this.#steps;
  }

  #appOf(locator: Locator | undefined): string | undefined {
    const named = SYSTEM_APP_ID.exec(locator?.resourceId ?? "")?.[1];
    return named && named !== this.#ownApp ? named : this.#app;
  }

  #writeStop(): void {
    const stop = this.#stop;
    if (!stop || stop.isWritten) return;
    this.#steps.push({ action: "stopApp", ...(stop.cleared && { clearState: true }) });
    this.#stop = { ...stop, isWritten: true };
  }

  #takeStop(): Stop {
    const stop = this.#stop as Stop;
    this.#stop = undefined;
    return stop;
  }

  #requireRunning(): void {
    if (!this.#stop) return;
    const message = "the app stays stopped here, and a later command needs it in front";
    throw new Refusal("unsupported", message, this.#takeStop().place);
  }
}
