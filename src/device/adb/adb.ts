import { errnoOf, Failure } from "../../platform/failure.ts";
import { type Child, type Finished, run, spawn } from "../../platform/process.ts";
import { type Env, withoutJourneyVariables } from "../../platform/runtime.ts";
import { seconds } from "../../platform/time.ts";
import { type AdbPlace, findAdb } from "./find.ts";

export const CALL_TIMEOUT_MS = 10_000;

/** A command that ends itself on the device gets this much longer, so that its own time-out is not taken for a hung device. */
export const TIMEOUT_MARGIN_MS = 2_000;

const MAX_TRANSCRIPT_BYTES_A_CALL = 100_000;

const DEVICE_GONE =
  /^(?:adb|error): (?:error: )?(?:device .*(?:not found|offline|unauthorized|authorizing)|no devices|closed)/m;

export interface CallOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** The one place that starts adb. With a serial, every call goes to that device. */
export class Adb {
  readonly #words: string[];
  readonly #env: Env;
  readonly serial: string | undefined;
  /** When set, every call and its answer are added to it. */
  transcript: string[] | undefined;

  constructor(place: AdbPlace, serial?: string) {
    this.#words = [...findAdb(place), ...(serial === undefined ? [] : ["-s", serial])];
    // This call may start the adb server, which would keep the secrets in its environment long after we have ended.
    this.#env = withoutJourneyVariables(place.env);
    this.serial = serial;
  }

  /** Runs one call to its end. A hang and a lost device are failures; any other exit code is the caller's to judge. */
  async call(args: readonly string[], { timeoutMs = CALL_TIMEOUT_MS, signal }: CallOptions = {}): Promise<Finished> {
    const done = await run([...this.#words, ...args], { env: this.#env, timeoutMs, signal }).catch((error) => {
      throw this.#unstartable(error);
    });
    this.record(
      `adb ${args.join(" ")}`,
      `${done.stdout.subarray(0, MAX_TRANSCRIPT_BYTES_A_CALL)}${done.stderr}`,
      done.exitCode,
    );
    if (done.timedOut) throw hung(`adb ${args.slice(0, 4).join(" ")}`, timeoutMs);
    if (done.exitCode !== 0 && DEVICE_GONE.test(done.stderr.toString())) throw this.lost(done.stderr.toString());
    return done;
  }

  async version(signal?: AbortSignal): Promise<string> {
    const said = (await this.call(["version"], { signal })).stdout.toString();
    return /^Version (\S+)/m.exec(said)?.[1] ?? /version (\S+)/.exec(said)?.[1] ?? "unknown";
  }

  /**
   * Starts a call that lives on, with its stdin open. Ctrl-C does not reach it, so that it can still clean up.
   * `under` is a program that takes adb's command line as its last arguments, and runs it.
   */
  start(args: readonly string[], under: readonly string[] = []): Child {
    this.record(`adb ${args.join(" ")} &`, "");
    try {
      return spawn([...under, ...this.#words, ...args], { env: this.#env, stdin: true, detached: true });
    } catch (error) {
      throw this.#unstartable(error);
    }
  }

  record(call: string, output: string, exitCode?: number): void {
    this.transcript?.push(`$ ${call}\n${output}${exitCode ? `\n[exit ${exitCode}]` : ""}`);
  }

  lost(said: string): Failure {
    const reason = said.trim().split("\n").at(-1);
    return new Failure(
      "DEVICE_UNAVAILABLE",
      `The connection to ${this.serial} was lost${reason ? ` (${reason})` : ""}.`,
      {
        hint: "Reconnect the device, check it with `adb devices`, and run again.",
      },
    );
  }

  #unstartable(error: unknown): unknown {
    if (!["ENOENT", "EACCES", "ENOEXEC"].includes(errnoOf(error) ?? "")) return error;
    return new Failure("ENVIRONMENT_MISSING_TOOL", `adb cannot be started from ${this.#words[0]}.`);
  }
}

export function hung(call: string, timeoutMs: number): Failure {
  return new Failure("DEVICE_UNAVAILABLE", `\`${call}\` did not answer in ${seconds(timeoutMs)}.`, {
    hint: "Restart adb with `adb kill-server`, or reboot the device.",
  });
}

export interface AdbServer {
  host: string;
  port: string;
  remote: boolean;
}

/** Where adb's own variables say that its server is. */
export function adbServer(env: Env): AdbServer {
  const [, socketHost, socketPort] = /^tcp:(?:\[?(.*?)\]?:)?(\d+)$/.exec(env.ADB_SERVER_SOCKET ?? "") ?? [];
  const host = (env.ADB_SERVER_SOCKET ? socketHost : env.ANDROID_ADB_SERVER_ADDRESS) || "localhost";
  const port = socketPort ?? (env.ADB_SERVER_SOCKET || env.ANDROID_ADB_SERVER_PORT || "5037");
  const remote = !/^(localhost|127\.[\d.]+|::1)$/.test(host);
  return { host: remote ? host : "127.0.0.1", port, remote };
}
