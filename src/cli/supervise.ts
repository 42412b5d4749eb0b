import process from "node:process";
import type { Answer } from "../platform/command-context.ts";
import { Failure } from "../platform/failure.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const CRASHES = ["uncaughtException", "unhandledRejection"] as const;

/** How long a stopped command may take to put the device back and save its report. */
const CLEAN_UP_MS = 10_000;

/** Launchers such as npx pass on a Ctrl-C that the terminal has sent already; only a later one means "now". */
const SAME_SIGNAL_MS = 500;

/**
 * Runs `work` so that it always ends in an answer or a throw. A signal or a stray exception aborts it and gives it
 * time to clean up. The listeners stay: nothing may end the process between here and the answer's last byte.
 */
export function supervise(work: (signal: AbortSignal) => Promise<Answer>): Promise<Answer> {
  const controller = new AbortController();
  const { promise, resolve, reject } = Promise.withResolvers<Answer>();
  let stopped: { cause: Failure; at: number } | undefined;
  const stop = (cause: Failure): void => {
    if (stopped) return;
    stopped = { cause, at: performance.now() };
    setTimeout(() => reject(cause), CLEAN_UP_MS);
    controller.abort();
  };
  for (const name of SIGNALS) {
    process.on(name, () => {
      if (stopped && performance.now() - stopped.at > SAME_SIGNAL_MS) reject(stopped.cause);
      stop(new Failure("INTERRUPTED", `Interrupted by ${name}.`));
    });
  }
  for (const name of CRASHES) {
    process.on(name, (error?: Partial<Error>) => {
      stop(new Failure("INTERNAL_ERROR", error?.message ?? String(error), { details: { stack: error?.stack } }));
    });
  }
  process.once("beforeExit", () => reject(new Failure("INTERNAL_ERROR", "The command ended without an answer.")));
  work(controller.signal).then(
    (answer) => (stopped && !survives(answer, stopped.cause) ? reject(stopped.cause) : resolve(answer)),
    (error) => reject(stopped?.cause ?? error),
  );
  return promise;
}

/** After a signal, only a pass or an interruption stands. Any other failure may have been caused by the signal. */
function survives({ exitCode }: Answer, cause: Failure): boolean {
  return cause.code === "INTERRUPTED" && (exitCode === 0 || exitCode === 4);
}
