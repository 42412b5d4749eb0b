import { now, within } from "../../../platform/time.ts";
import { DISPLAY_FRAME_MS, isSlowRead, SAME_PLACE_MS } from "../../screen/sample.ts";
import type { Conversation } from "./conversation.ts";
import type { Look } from "./protocol.ts";

/** The driver stops looking this long after it was last told to go on, so that an idle command costs the device nothing. */
const WATCH_FOR_MS = 3_000;
const RENEW_AFTER_MS = 1_000;

/** We act on a look within this time. A look that began meanwhile would be wasted, and would hold up the next. */
const REACTION_MS = 4;

/** The share by which the device's clock may run slower than ours, as a busy emulator's does. */
const DRIFT = 0.01;

/** A look, with times on our clock. */
export interface TimedLook extends Look {
  readFrom: number;
  readUntil: number;
  /** When it really ended. `readUntil` is later for a look that began under the finger, and counts from the lift. */
  endedAt: number;
  /** We know for certain that it began after this. */
  notBefore: number;
}

/** A look whose `after` is `id` or more shows all that had been done to the device by `time`. */
interface Fence {
  id: number;
  time: number;
}

/** Has the driver look again and again, and hands out the newest look. While we wait, nothing needs a round trip. */
export class Watch {
  readonly #conversation: Conversation;
  #watched: { packageName: string | undefined; since: Fence; renewedAt: number } | undefined;
  #fence: Fence = { id: 0, time: 0 };
  /** Our time less the device's, for the line that came fastest. So a line that was held up keeps its age. */
  #offset = Number.POSITIVE_INFINITY;
  #latest: TimedLook | undefined;
  #given: TimedLook | undefined;
  #windows = { ids: "", changedAt: 0 };
  #restMs = 0;
  #xml: string | undefined;
  #news = Promise.withResolvers<void>();

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
    conversation.onLook = (event) => {
      const look = event.event === "look" ? event : this.#latest && { ...this.#latest, ...event };
      if (look && this.#watched && look.after >= this.#watched.since.id) this.#take(look, event.event === "look");
    };
    void conversation.ended.then(() => this.#news.resolve());
  }

  /** When a window was last seen to come or go, or the display to turn. */
  get windowsChangedAt(): number {
    return this.#windows.changedAt;
  }

  /**
   * The driver has just answered an input. Its caller notes the time before this turn of the event loop ends, and nothing
   * else can be done to the device by then. So the looks that follow count, with no round trip to prove it.
   */
  inputDone(id: number): void {
    const fence = { id, time: Number.POSITIVE_INFINITY };
    this.#fence = fence;
    setImmediate(() => {
      fence.time = now();
    });
  }

  /** A look that was not given before, and began after `after`. Undefined if the driver ends or `timeoutMs` pass. */
  async next(packageName: string | undefined, after: number, timeoutMs: number): Promise<TimedLook | undefined> {
    const deadline = now() + timeoutMs;
    this.#keepWatching(packageName);
    if (after > this.#fence.time) this.#fence = { time: now(), id: this.#conversation.tell("mark", {}) };
    const { id } = this.#fence;
    while (this.#conversation.alive) {
      const look = this.#latest;
      if (look && look !== this.#given && look.after >= id) {
        this.#given = look;
        if (this.#watched?.packageName === packageName) this.#keepWatching(packageName);
        const early = Math.max(0, after - look.readFrom);
        const notBefore = Math.max(look.notBefore, after);
        return { ...look, readFrom: look.readFrom + early, readUntil: look.readUntil + early, notBefore };
      }
      if (now() >= deadline) break;
      await within(this.#news.promise, Math.min(RENEW_AFTER_MS, deadline - now()), () => {});
      // A caller that has given up on this wait must not take the watch from the next one.
      if (this.#watched?.packageName === packageName) this.#keepWatching(packageName);
    }
    return undefined;
  }

  #keepWatching(packageName: string | undefined): void {
    const [watched, time] = [this.#watched, now()];
    const age = watched && watched.packageName === packageName ? time - watched.renewedAt : Number.POSITIVE_INFINITY;
    const restMs = this.#latest && isSlowRead(this.#latest) ? SAME_PLACE_MS + 3 * REACTION_MS : REACTION_MS;
    if (age < RENEW_AFTER_MS && restMs <= this.#restMs) return;
    this.#restMs = restMs;
    const fields = { package: packageName, everyMs: DISPLAY_FRAME_MS, restMs, beatMs: 0, forMs: WATCH_FOR_MS };
    if (watched && age < WATCH_FOR_MS) {
      this.#conversation.tell("watch", fields);
      watched.renewedAt = time;
      return;
    }
    // The last watch may still run on the device, and then this one would only renew it, with no whole look to begin with.
    if (watched) this.#conversation.tell("watch", { ...fields, forMs: 0 });
    this.#fence = { id: this.#conversation.tell("watch", fields), time };
    this.#watched = { packageName, since: this.#fence, renewedAt: time };
  }

  #take(look: Look, isNew: boolean): void {
    const elapsed = Math.max(0, look.until - (this.#latest?.until ?? look.until));
    this.#offset = Math.min(this.#offset + DRIFT * elapsed, now() - look.until);
    const readUntil = look.until + this.#offset;
    if (isNew && look.xml !== undefined) {
      this.#xml = look.xml;
      const ids = `${look.width} ${look.xml.match(/ window-id="-?\d+"/g)}`;
      if (ids !== this.#windows.ids) this.#windows = { ids, changedAt: readUntil };
    }
    this.#latest = {
      ...look,
      xml: look.problem ? undefined : this.#xml,
      readFrom: look.from + this.#offset,
      readUntil,
      endedAt: readUntil,
      notBefore: this.#watched?.since.time ?? 0,
    };
    this.#news.resolve();
    this.#news = Promise.withResolvers();
  }
}
