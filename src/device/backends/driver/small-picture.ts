import { Buffer } from "node:buffer";
import { now } from "../../../platform/time.ts";
import type { SmallPicture } from "../backend.ts";
import type { Driver } from "./driver.ts";
import { awaitTransitions } from "./transitions.ts";

/** A quarter of a usual phone's height. Its body text can still be read, and a busy screen takes about 25 kB. */
const LONGER_SIDE = 600;
const TIMEOUT_MS = 3_000;

export async function smallPicture(driver: Driver): Promise<SmallPicture | undefined> {
  try {
    const running = await driver.running();
    const waitMs = await awaitTransitions(running);
    const sentAt = now();
    const fields = { waitMs, maxSide: LONGER_SIDE, format: "jpeg" } as const;
    const answer = await running.conversation.ask("screenshot", fields, waitMs + TIMEOUT_MS);
    if (!answer?.ok) return undefined;
    const { data, from, at, inTransition } = answer;
    return { jpeg: Buffer.from(data, "base64"), from: sentAt + from - at, until: now(), inTransition };
  } catch {
    // Whatever is wrong with the driver, the next read reports it.
    return undefined;
  }
}
