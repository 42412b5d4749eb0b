import { Failure } from "../../../platform/failure.ts";
import { abortable, inBackground, now } from "../../../platform/time.ts";
import { MAX_DEPTH, MAX_NODES } from "../../../screen/parse-tree.ts";
import type { UiTree } from "../../../screen/tree.ts";
import type { DeviceConnection } from "../../connection.ts";
import type { Toasts } from "../../screen/sample.ts";
import { rememberingParser } from "../backend.ts";
import { restartLimit } from "../restarts.ts";
import type { Look } from "./protocol.ts";
import { type Running, startDriver, unavailable } from "./start.ts";
import type { TimedLook } from "./watch.ts";

/** A look at a hung app takes seconds, but the driver gives it up after 10. */
const HUNG_AFTER_MS = 12_000;

const KEPT_TOASTS = 200;

const PROBLEMS = {
  "no-window": "the driver found no window",
  changing: "the screen changed during the read",
  hung: "an app did not answer the driver",
  failed: "the driver could not read the screen",
};

/** Where a tree came from, so that a touch can name one of its nodes. */
export interface Origin {
  running: Running;
  look: TimedLook;
}

/** The driver of one command, across its restarts. */
export class Driver {
  readonly origins = new WeakMap<UiTree, Origin>();
  /** The tree of the latest sample. */
  newest: UiTree | undefined;
  /** Each toast makes a new value, so a sample keeps what had been heard by its time. */
  toasts: Toasts = { heard: [] };
  readonly #connection: DeviceConnection;
  readonly #keepWarm: boolean;
  readonly #parse = rememberingParser();
  #running: Promise<Running>;
  readonly #mayRestart = restartLimit();
  #closed = false;

  constructor(connection: DeviceConnection, running: Running, keepWarm: boolean) {
    this.#connection = connection;
    this.#running = Promise.resolve(this.#hear(running));
    this.#keepWarm = keepWarm;
  }

  /** The driver that runs now. One that has died is started again. */
  async running(): Promise<Running> {
    const current = this.#running;
    const running = await current;
    if (running.conversation.alive) return running;
    if (this.#running === current) this.#running = inBackground(this.#restart());
    return this.#running;
  }

  /** The next look, begun after `after`. UI_SNAPSHOT_FAILED means that looking again may work. */
  async look(packageName: string | undefined, after: number, timeoutMs: number): Promise<Origin> {
    const running = await this.running();
    const look = await abortable(running.watch.next(packageName, after, timeoutMs), this.#connection.signal);
    if (look) return { running, look };
    throw await this.unanswered(running);
  }

  /** Ends a driver that hangs, so that the next request starts another. */
  async unanswered({ conversation }: Running): Promise<Failure> {
    const problem = conversation.alive ? "did not answer" : "died";
    if (conversation.alive && now() - conversation.heardAt >= HUNG_AFTER_MS) {
      await conversation.link.stop();
      await conversation.ended;
    }
    return new Failure("UI_SNAPSHOT_FAILED", `the driver ${problem}`);
  }

  treeOf({ xml = "", width = 0, height = 0, problem, message }: Look): UiTree {
    if (problem === "too-large")
      throw new Failure("UI_SNAPSHOT_INVALID", `The screen has more than ${MAX_NODES} nodes or ${MAX_DEPTH} levels.`);
    if (problem) throw new Failure("UI_SNAPSHOT_FAILED", `${PROBLEMS[problem]}${message ? `: ${message}` : ""}`);
    return this.#parse(xml, { width, height });
  }

  /** When the driver gives no answer, the whole device may be gone. This fails with that reason if it is. */
  async checkDevice(): Promise<void> {
    this.#connection.signal.throwIfAborted();
    await this.#connection.shell.confirmAlive();
  }

  async close(): Promise<void> {
    this.#closed = true;
    // A restart that is under way must not leave a driver behind.
    const running = await this.#running.catch(() => undefined);
    if (!running) return;
    if (this.#keepWarm) running.conversation.tell("hello", {});
    await running.conversation.link.leave();
  }

  async #restart(): Promise<Running> {
    if (this.#closed) throw unavailable("has been closed");
    await this.checkDevice();
    if (!this.#mayRestart()) throw unavailable("keeps dying");
    const running = await startDriver(this.#connection, this.#keepWarm);
    this.toasts = { ...this.toasts, missedUntil: now() };
    return this.#hear(running);
  }

  #hear(running: Running): Running {
    running.conversation.onToast = ({ package: packageName, text }) => {
      const { heard, missedUntil = 0 } = this.toasts;
      const dropped = heard.at(-KEPT_TOASTS);
      this.toasts = {
        heard: [...heard.slice(1 - KEPT_TOASTS), { packageName, text, at: now() }],
        missedUntil: Math.max(missedUntil, dropped?.at ?? 0),
      };
    };
    return running;
  }
}
