import { Failure } from "../../../platform/failure.ts";
import { now } from "../../../platform/time.ts";
import type { Screen } from "../../../screen/screen.ts";
import type { Shell } from "../../adb/shell.ts";
import { locked } from "../../app.ts";
import type { Component } from "../../parse/activities.ts";
import { frontScreen } from "../../screen/front-screen.ts";
import type { ScreenSample } from "../../screen/sample.ts";
import type { FailedRead, ScreenSource, WatchedApp } from "../../screen/source.ts";
import { ActivityNames } from "./activity-names.ts";
import type { Driver, Origin } from "./driver.ts";

const FOREGROUND_TIMEOUT_MS = 15_000;

/** Samples from the driver's own looks, each of which has the tree, the Activity and the app's processes. */
export class DriverSource implements ScreenSource {
  readonly #driver: Driver;
  readonly #app: WatchedApp | undefined;
  readonly #names: ActivityNames;
  #screen: Screen | undefined;

  constructor(driver: Driver, shell: Shell, app: WatchedApp | undefined) {
    this.#driver = driver;
    this.#app = app;
    this.#names = new ActivityNames(shell);
  }

  async foreground(): Promise<Component | undefined> {
    const ask = (): Promise<Origin> => this.#look(now(), FOREGROUND_TIMEOUT_MS);
    // If the driver died, the second look starts another.
    return this.#names.of(await ask().catch((error) => (isFailedRead(error) ? ask() : Promise.reject(error))));
  }

  async next(after: number, timeoutMs: number): Promise<ScreenSample | FailedRead> {
    try {
      return await this.#sampleOf(await this.#look(after, timeoutMs));
    } catch (error) {
      if (isFailedRead(error)) return { problem: error };
      throw error;
    }
  }

  async #look(after: number, timeoutMs: number): Promise<Origin> {
    const origin = await this.#driver.look(this.#app?.packageName, after, timeoutMs);
    const { pids, notBefore, keyguard } = origin.look;
    if (pids) this.#app?.onPids(pids, notBefore);
    if (keyguard) throw locked();
    return origin;
  }

  async #sampleOf(origin: Origin): Promise<ScreenSample | FailedRead> {
    const { readFrom, readUntil } = origin.look;
    const tree = this.#driver.treeOf(origin.look);
    const front = frontScreen(tree, await this.#names.of(origin), this.#screen);
    if ("problem" in front) return front;
    this.#screen = front.screen;
    this.#driver.origins.set(front.screen.tree, origin);
    this.#driver.newest = front.screen.tree;
    const { toasts } = this.#driver;
    const abilities = { touchesWaitForSlide: true, rechecksTargets: true };
    return { ...front, ...abilities, readFrom, readUntil, begunAt: readFrom, quietMs: 0, toasts };
  }
}

function isFailedRead(error: unknown): error is Failure {
  return error instanceof Failure && error.code === "UI_SNAPSHOT_FAILED";
}
