import { now, within } from "../../../platform/time.ts";
import type { Adb } from "../../adb/adb.ts";
import type { Link } from "./link.ts";
import { type Answer, type DriverEvent, type Op, parseLine, type Requests, requestLine } from "./protocol.ts";

const MAX_TRANSCRIPT_LINE = 100_000;

/** One running driver: requests go out, and answers and events come back. */
export class Conversation {
  readonly link: Link;
  /** Resolves when the driver has gone. */
  readonly ended: Promise<void>;
  alive = true;
  heardAt = now();
  /** Why the driver said that it ends. */
  fatal: Extract<DriverEvent, { event: "fatal" }> | undefined;
  /** The last line that was not the driver's, which may say why it did not start. */
  lastNoise: string | undefined;
  onLook: (event: Extract<DriverEvent, { event: "look" | "same" }>) => void = () => {};
  onToast: (event: Extract<DriverEvent, { event: "toast" }>) => void = () => {};
  readonly #adb: Adb;
  readonly #waiting = new Map<number, (answer: Answer | undefined) => void>();
  /** A warm driver may still owe the last command an answer, which must not be taken for one of ours. */
  #lastId = Math.floor(Math.random() * 1e9);

  constructor(link: Link, adb: Adb) {
    this.link = link;
    this.#adb = adb;
    this.ended = link
      .read((line) => this.#take(line))
      .then(() => {
        this.alive = false;
        for (const give of this.#waiting.values()) give(undefined);
      });
  }

  /** Sends a request whose answer nobody needs, and gives its id. */
  tell<O extends Op>(op: O, fields: Requests[O][0]): number {
    const line = requestLine({ id: ++this.#lastId, op, ...fields });
    this.#adb.record(`driver ${line.trim()}`, "");
    this.link.write(line);
    return this.#lastId;
  }

  /** Undefined if the driver ends first, or does not answer in time. */
  async ask<O extends Op>(op: O, fields: Requests[O][0], timeoutMs: number): Promise<Answer<O> | undefined> {
    if (!this.alive) return undefined;
    const id = this.tell(op, fields);
    const answer = new Promise<Answer | undefined>((resolve) => this.#waiting.set(id, resolve));
    try {
      return (await within(answer, timeoutMs, () => undefined)) as Answer<O> | undefined;
    } finally {
      this.#waiting.delete(id);
    }
  }

  #take(line: string): void {
    const said = parseLine(line);
    if (!said || !("event" in said) || said.event !== "same")
      this.#adb.transcript?.push(line.slice(0, MAX_TRANSCRIPT_LINE));
    if (!said) {
      this.lastNoise = line.trim() || this.lastNoise;
      return;
    }
    this.heardAt = now();
    if (!("event" in said)) this.#waiting.get(said.id)?.(said);
    else if (said.event === "fatal") this.fatal = said;
    else if (said.event === "toast") this.onToast(said);
    else if (said.event === "look" || said.event === "same") this.onLook(said);
  }
}
