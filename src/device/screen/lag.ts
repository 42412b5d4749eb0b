import { now } from "../../platform/time.ts";

/** A tree that has waited longer for the questions asked after it no longer shows the screen. */
const LONGEST_LAG_MS = 1_500;

/**
 * Reads, and then completes what was read with a question to the device. If one answer is very late, both are done
 * again. They are not done a third time, since on some devices every answer is.
 */
export async function withoutLag<Read, Whole>(
  read: () => Promise<Read>,
  complete: (read: Read) => Promise<Whole>,
): Promise<Whole> {
  const first = await read();
  const readAt = now();
  const whole = await complete(first);
  return now() - readAt <= LONGEST_LAG_MS ? whole : complete(await read());
}
