import { type LogLine, messageOf } from "../../device/parse/logcat.ts";
import { expectationsOf, type LogcatExpectation } from "../../journey/expectation-schema.ts";
import type { Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { compilePattern } from "../../platform/pattern.ts";
import { now } from "../../platform/time.ts";
import type { AppSession } from "../step/app-session.ts";

export interface LogFindings {
  /** The first message that matched. */
  match?: string;
  /** The latest line with the right tag that did not. */
  miss?: string;
}

/** Matches a step's Logcat expectations against the app's lines as they arrive. */
export class LogWatch {
  readonly #app: AppSession;
  readonly #watched: Map<LogcatExpectation, LogFindings & { test(message: string): boolean }>;
  /** When the latest awaited line arrived. */
  matchedAt = Number.NEGATIVE_INFINITY;
  #listening: { heard(): boolean; stop(): void } | undefined;

  constructor(app: AppSession, step: Step) {
    this.#app = app;
    const expectations = expectationsOf(step).filter((expectation) => expectation.type === "logcat");
    this.#watched = new Map(
      expectations.map((expectation) => {
        const { match, pattern } = expectation;
        return [
          expectation,
          { test: match === "regex" ? compilePattern(pattern) : (message) => message.includes(pattern) },
        ];
      }),
    );
  }

  async start(): Promise<void> {
    if (this.#watched.size > 0) this.#listening = await this.#app.log.listen((line) => this.#take(line));
  }

  findings(expectation: LogcatExpectation): LogFindings {
    return this.#watched.get(expectation) ?? {};
  }

  /** Makes sure that every line since `start` has been seen, so that the lack of one means something. */
  async catchUp(): Promise<void> {
    await this.#app.log.sync();
    if (!this.#listening?.heard())
      throw new Failure("COLLECTION_FAILED", "The device dropped log lines during this step.");
  }

  stop(): void {
    this.#listening?.stop();
  }

  #take(line: LogLine): void {
    for (const [{ tag, level }, watched] of this.#watched) {
      const message = watched.match === undefined ? messageOf(line, tag) : undefined;
      if (message === undefined) continue;
      // Logcat prints an assert as F.
      const rightLevel = !level || line.level === level || (level === "A" && line.level === "F");
      try {
        if (rightLevel && watched.test(message)) {
          watched.match = message;
          this.matchedAt = now();
        } else watched.miss = `${line.level}/${tag}: ${message}`;
      } catch (error) {
        this.stop();
        this.#app.fail(error);
      }
    }
  }
}
