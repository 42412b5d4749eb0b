import { isKeyboardRequested } from "../../device/input-method.ts";
import { abortable, now } from "../../platform/time.ts";
import { KEYBOARD_LIMIT_MS, keyboardWaitedMs } from "../rules/keyboard.ts";
import { NotYet } from "../rules/not-yet.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { AppSession } from "./app-session.ts";
import { waitFor } from "./wait.ts";

/** Each question costs the device a process, so an answer is used for this long. */
const ANSWER_MS = 500;

/** The sessions whose keyboard was requested and never showed, as one with no window does. It is not waited for again. */
const windowless = new WeakSet<AppSession>();

/** As `waitFor`, and the timeline has `keyboardRequested` once `rule` has asked for it. */
export function waitAskingKeyboard<T>(
  app: AppSession,
  timeoutMs: number,
  rule: (seen: Timeline) => T | NotYet,
): Promise<T> {
  let asks = false;
  let answer: { requested: boolean | undefined; expiresAt?: number } | undefined;

  function requestedAt(seen: Timeline): boolean | undefined {
    const { state } = seen.keyboard;
    if (state === "listed") windowless.delete(app);
    // Before a command's first action, nothing can have called for a keyboard that has yet to show.
    else if (windowless.has(app) || seen.actedAt === 0) return false;
    if (!answer) return undefined;
    // The first sample after an answer always gets it, however slow the read.
    answer.expiresAt ??= now() + ANSWER_MS;
    const requested = answer.requested ?? state === "listed";
    if (now() > answer.expiresAt) answer = undefined;
    if (requested && state === "awaited" && keyboardWaitedMs(seen) >= KEYBOARD_LIMIT_MS) windowless.add(app);
    return answer && requested;
  }

  async function* follow(awaitsSettle?: () => boolean): AsyncGenerator<Timeline, never> {
    for (;;) {
      for await (const seen of app.watch.follow(awaitsSettle)) {
        yield { ...seen, keyboardRequested: requestedAt(seen) };
        if (asks) break;
      }
      answer = { requested: await abortable(isKeyboardRequested(app.device), app.signal) };
    }
  }

  return waitFor({ follow }, timeoutMs, (seen) => {
    const result = rule(seen);
    asks = result instanceof NotYet && !!result.extra.asksKeyboard && seen.keyboardRequested === undefined;
    return result;
  });
}
