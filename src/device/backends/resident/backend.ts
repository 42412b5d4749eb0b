import { Failure } from "../../../platform/failure.ts";
import { MAX_DEPTH, MAX_NODES } from "../../../screen/parse-tree.ts";
import type { UiTree } from "../../../screen/tree.ts";
import type { DeviceConnection } from "../../connection.ts";
import {
  AUTOMATION_TAKEN,
  type Backend,
  type BackendOptions,
  describeBackend,
  rememberingParser,
  type UiBackend,
} from "../backend.ts";
import { restartLimit } from "../restarts.ts";
import { INPUT_TIMEOUT_MS } from "../shell-input.ts";
import { clearHelper, type Helper, RUNNING_HELPER, reachWarmHelper, startHelper } from "./helper.ts";
import { residentInput } from "./input.ts";
import { ensureHelper, HELPER, needsInstall } from "./install.ts";
import type { Reply } from "./protocol.ts";

const SELF_CHECK_TIMEOUT_MS = 10_000;

/** Reads and acts through a helper app that stays running on the device. Any program can connect to it, so it must be named. */
export default {
  async open(connection, options) {
    const helper = await connectHelper(connection, options);
    const { api } = await connection.facts.catch(async (error) => {
      await helper.leave();
      throw error;
    });
    return residentBackend(connection, api, helper, options);
  },
  leftover: RUNNING_HELPER,
  check: async (connection) => ((await needsInstall(connection)) ? "the first run installs its helper" : undefined),
} satisfies Backend;

/** Connects to the warm helper, or installs and starts one, and proves with a first read that it works. */
async function connectHelper(connection: DeviceConnection, options: BackendOptions): Promise<Helper> {
  const warm = options.keepWarm ? await reachWarmHelper(connection) : undefined;
  // A warm helper passed its self-check when it started. If it has expired since, the first read starts another.
  if (warm) return warm;
  await clearHelper(connection);
  await ensureHelper(connection, options.mayInstall);
  const helper = await startHelper(connection, options.keepWarm);
  const problem = await selfCheck(helper);
  if (problem === undefined) return helper;
  await helper.stop();
  throw new Failure("UI_BACKEND_UNAVAILABLE", `The resident helper failed its self-check: ${problem}.`, {
    hint: AUTOMATION_TAKEN,
  });
}

/** The helper reports ready before it has asked for UiAutomation, so only a first read shows that it works. */
async function selfCheck({ channel }: Helper): Promise<string | undefined> {
  const reply = await channel.send("snapshot-immediate", undefined, SELF_CHECK_TIMEOUT_MS);
  if (!reply) return "it did not answer";
  const { ok, errorType = "", message = "" } = reply.fields;
  // Between two windows there is nothing to read, but the connection stands.
  if (ok === "true" || errorType.includes("IncompleteCapture")) return undefined;
  return message.includes("already registered") ? "another tool holds UiAutomation" : message;
}

function residentBackend(
  connection: DeviceConnection,
  api: number,
  connected: Helper,
  options: BackendOptions,
): UiBackend {
  const parse = rememberingParser();
  let helper = connected;
  const mayRestart = restartLimit();
  let closed = false;
  let restarting: Promise<void> | undefined;

  const send = (command: string, payload: object | undefined, timeoutMs: number): Promise<Reply | undefined> =>
    helper.channel.send(command, payload, timeoutMs, connection.signal);

  /** When the helper gives no answer, the whole device may be gone. This fails with that reason if it is. */
  const checkDevice = async (): Promise<void> => {
    connection.signal.throwIfAborted();
    await connection.shell.confirmAlive();
  };

  const restart = async (): Promise<void> => {
    await checkDevice();
    if ((await selfCheck(helper)) === undefined) return;
    if (!mayRestart()) throw new Failure("UI_BACKEND_UNAVAILABLE", "The resident helper keeps dying.");
    await helper.stop();
    helper = await connectHelper(connection, options);
  };

  const read = async (timeoutMs: number): Promise<UiTree> => {
    const reply = await send("snapshot-immediate", undefined, timeoutMs);
    if (!reply) {
      if (!closed) restarting = restart();
      await restarting;
      throw new Failure("UI_SNAPSHOT_FAILED", "the resident helper's answer was cut short");
    }
    const { ok, message, truncated, displayWidth, displayHeight } = reply.fields;
    if (ok !== "true")
      throw new Failure("UI_SNAPSHOT_FAILED", `the resident helper could not read the screen: ${message}`);
    if (truncated === "true") {
      throw new Failure("UI_SNAPSHOT_INVALID", `The screen has more than ${MAX_NODES} nodes or ${MAX_DEPTH} levels.`);
    }
    if (!displayWidth || !displayHeight) throw new Failure("UI_SNAPSHOT_FAILED", "the display changed during the read");
    return parse(reply.body.toString(), { width: Number(displayWidth), height: Number(displayHeight) });
  };

  return {
    descriptor: describeBackend("resident", api, { helperSha256: HELPER.sha256 }),
    quietMs: 0,
    tellsHints: true,
    input: residentInput(async (command, payload, durationMs = 0) => {
      const reply = await send(command, payload, INPUT_TIMEOUT_MS + durationMs);
      if (reply) return reply.fields;
      await checkDevice();
      throw new Failure(
        "UI_BACKEND_UNAVAILABLE",
        "The resident helper died during an action, which is not sent twice.",
        {
          hint: "Run again. If it keeps dying, use `--backend system-uiautomator`.",
        },
      );
    }, connection.shell),
    read,
    async close() {
      closed = true;
      // A restart that is under way must not leave a helper behind.
      await restarting?.catch(() => {});
      await helper.leave();
    },
  };
}
