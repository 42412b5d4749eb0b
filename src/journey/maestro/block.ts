import type { Start } from "../launch-schema.ts";
import type { Step } from "../step-schema.ts";
import { type Place, Refusal } from "./problem.ts";

type Draft<Each> = Each extends { action: infer Action }
  ? Partial<Omit<Each, "steps">> & { action: Action; steps?: DraftStep[] }
  : never;

/** A step as a person would write it, without the defaults. */
export type DraftStep = Draft<Step>;

/** `killApp` ends only a process in the background, and leaves its task to be restored. */
type Stop = { place: Place; cleared: boolean; onlyKilled?: boolean };

/** The steps of a Journey or of one group. No step leaves the app stopped, so a stop and the next start become one `relaunch`. */
export class Block {
  readonly #steps: DraftStep[] = [];
  #stop: Stop | undefined;

  get isStopped(): boolean {
    return this.#stop !== undefined;
  }

  add(step: DraftStep): void {
    this.#requireRunning();
    this.#steps.push(step);
  }

  /** Gives the expectation to the action before it where that has none, so that it proves that action. */
  expect(expect: NonNullable<Step["expect"]>): void {
    this.#requireRunning();
    const last = this.#steps.at(-1);
    const isAction = last && !["group", "wait", "screenshot", "relaunch"].includes(last.action);
    if (isAction && !last.expect) this.#steps[this.#steps.length - 1] = { ...last, expect };
    else this.#steps.push({ action: "wait", expect });
  }

  stop(place: Place, cleared: boolean): void {
    this.#stop = { place, cleared: cleared || this.#stop?.cleared === true };
  }

  kill(place: Place): void {
    this.#stop ??= { place, cleared: false, onlyKilled: true };
  }

  start(launch: Start, keepRunning: boolean): void {
    const clearState = this.#stop?.cleared || launch.clearState;
    if (this.#stop?.onlyKilled && keepRunning && !clearState) this.#requireRunning();
    const stays = keepRunning && !this.#stop && !clearState;
    this.#stop = undefined;
    this.#steps.push({
      action: "relaunch",
      ...(clearState && { clearState }),
      ...launch,
      ...(stays && { keepRunning: true }),
    });
  }

  /** Removes and gives a stop that no start has followed. */
  takeStop(): Stop | undefined {
    const stop = this.#stop;
    this.#stop = undefined;
    return stop;
  }

  finish(): DraftStep[] {
    this.#requireRunning();
    return this.#steps;
  }

  #requireRunning(): void {
    const stop = this.takeStop();
    if (!stop) return;
    const message = stop.onlyKilled
      ? "killApp is kept only before a launchApp that restarts the app; a Journey cannot restore a killed process"
      : "the app stays stopped here; a Journey can stop it only on the way to launchApp or openLink";
    throw new Refusal("unsupported", message, stop.place);
  }
}
