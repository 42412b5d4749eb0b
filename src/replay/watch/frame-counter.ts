import type { Shell } from "../../device/adb/shell.ts";
import { frameCount } from "../../device/app.ts";
import { inBackground, now } from "../../platform/time.ts";
import type { Drawing } from "../rules/timeline.ts";

/** Follows the app's count of rendered frames. Asking is slow, so it runs beside the reads. */
export class FrameCounter {
  readonly #shell: Shell;
  #count: number | undefined;
  #countedAt = 0;
  #answeredAt: number | undefined;
  #asking = false;
  #roseLastTime = false;
  /** Undefined once the device has answered with no count. */
  drawing: Drawing | undefined = { changedAt: undefined, unchangedFor: 0, endless: false };

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  /** Asks again in the background, unless the last question is still open or was answered less than `pauseMs` ago. */
  ask(packageName: string, pauseMs: number): void {
    const askedAt = now();
    if (this.#asking || (this.#answeredAt !== undefined && askedAt - this.#answeredAt < pauseMs)) return;
    this.#asking = true;
    inBackground(frameCount(this.#shell, packageName).then((count) => this.#take(count, askedAt)));
  }

  #take(count: number | undefined, askedAt: number): void {
    const rose = this.#count !== undefined && count !== this.#count;
    if (count !== this.#count) this.#countedAt = now();
    const drawing = {
      changedAt: rose ? now() : this.drawing?.changedAt,
      unchangedFor: Math.max(0, askedAt - this.#countedAt),
      endless: !!this.drawing?.endless || (rose && this.#roseLastTime),
    };
    this.drawing = count === undefined ? undefined : drawing;
    this.#roseLastTime = rose;
    this.#count = count;
    this.#answeredAt = now();
    this.#asking = false;
  }
}
