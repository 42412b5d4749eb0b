import { Failure } from "../../../platform/failure.ts";
import { shorten } from "../../../platform/text.ts";
import { abortable } from "../../../platform/time.ts";
import type { DeviceConnection } from "../../connection.ts";
import { AUTOMATION_TAKEN, TRY_RESIDENT } from "../backend.ts";
import { Conversation } from "./conversation.ts";
import { DEX_SHA256, directLink, type Link, pushDex } from "./link.ts";
import type { Greeting } from "./protocol.ts";
import { reachWarmDriver, startHolder, WARM_DRIVER } from "./warm.ts";
import { Watch } from "./watch.ts";

const START_TIMEOUT_MS = 10_000;
const WARM_TIMEOUT_MS = 2_000;
const MAX_REASON_LENGTH = 200;

/** A driver that has answered. */
export interface Running extends Greeting {
  conversation: Conversation;
  watch: Watch;
  /** It was started by an earlier command. */
  wasWarm: boolean;
}

/** Takes over the warm driver, or starts one. With `keepWarm`, it outlives this process by two idle minutes at most. */
export async function startDriver(connection: DeviceConnection, keepWarm: boolean): Promise<Running> {
  const { journal } = connection;
  const warm = keepWarm && (await reachWarmDriver(connection));
  const taken = warm && (await greet(connection, warm, WARM_TIMEOUT_MS));
  if (taken && "watch" in taken) return { ...taken, wasWarm: true };
  await journal.undo(connection, [WARM_DRIVER]);

  for (let pushed = false; ; pushed = true) {
    connection.signal.throwIfAborted();
    const held = keepWarm ? await startHolder(connection) : undefined;
    const started = await greet(connection, held ?? directLink(connection), START_TIMEOUT_MS);
    if ("watch" in started) {
      // Until this command leaves it in good order, a held driver ends with the command. So this note is early enough.
      if (held)
        journal.note(WARM_DRIVER, { warmDriver: { socket: held.socket, pid: started.pid, dexSha256: DEX_SHA256 } });
      return started;
    }
    // A dex that is missing or damaged ends with no word of the driver's own.
    if (pushed || !started.silent) throw started.failure;
    const refusal = await pushDex(connection);
    if (refusal) throw unavailable(`could not be put on the device: ${refusal}`);
  }
}

async function greet(
  { adb, signal }: DeviceConnection,
  link: Link,
  timeoutMs: number,
): Promise<Running | { failure: Failure; silent: boolean }> {
  const conversation = new Conversation(link, adb);
  const answer = await abortable(conversation.ask("hello", {}, timeoutMs), signal).catch(() => undefined);
  if (answer?.ok) {
    const { api, pid, waitsForTransitions } = answer;
    return { api, pid, waitsForTransitions, conversation, watch: new Watch(conversation), wasWarm: false };
  }
  const { alive, fatal, lastNoise } = conversation;
  await link.stop();
  signal.throwIfAborted();
  const reason = fatal?.message ?? (alive ? "it did not answer" : (lastNoise ?? "it ended at once"));
  const failure =
    fatal?.error === "taken"
      ? unavailable("did not start: another tool holds UiAutomation", AUTOMATION_TAKEN)
      : unavailable(`did not start: ${reason}`);
  return { failure, silent: !alive && !fatal };
}

export function unavailable(problem: string, hint = TRY_RESIDENT): Failure {
  return new Failure("UI_BACKEND_UNAVAILABLE", `The driver ${shorten(problem, MAX_REASON_LENGTH)}.`, { hint });
}
