import { type LogLine, messageOf } from "../../device/parse/logcat.ts";
import { Failure } from "../../platform/failure.ts";
import { compilePattern } from "../../platform/pattern.ts";
import { quote, shorten } from "../../platform/text.ts";
import { now } from "../../platform/time.ts";
import type { ExpectationRunner } from "./runner.ts";

/** Lines are matched as they arrive, since the saved log keeps only the latest ones. */
export const logcat: ExpectationRunner<"logcat"> = ({ tag, level, pattern, match, absent }, { app }) => {
  const matches = match === "regex" ? compilePattern(pattern) : (message: string) => message.includes(pattern);
  let found: { message: string; at: number } | undefined;
  let latestMiss: string | undefined;
  let listening: { heard(): boolean; stop(): void } | undefined;

  const take = (line: LogLine): void => {
    const message = found ? undefined : messageOf(line, tag);
    if (message === undefined) return;
    // Logcat prints an assert as F.
    const rightLevel = !level || line.level === level || (level === "A" && line.level === "F");
    try {
      if (rightLevel && matches(message)) found = { message, at: now() };
      else latestMiss = `${line.level}/${tag}: ${message}`;
    } catch (error) {
      listening?.stop();
      app.fail(error);
    }
  };

  return {
    problem() {
      if (absent) return found && { seen: `the app logged ${quote(shorten(found.message, 200))}` };
      if (found) return undefined;
      if (!latestMiss) return { seen: "the app logged nothing with that tag" };
      return { seen: `the latest line with that tag is ${quote(shorten(latestMiss, 200))}` };
    },
    cameAt: () => found?.at,
    listener: {
      async listen() {
        listening?.stop();
        found = undefined;
        latestMiss = undefined;
        listening = await app.log.listen({ tag, level }, take);
      },
      async catchUp() {
        if (found) return;
        await app.log.sync();
        if (!listening?.heard())
          throw new Failure("COLLECTION_FAILED", "The device dropped log lines during this step.");
      },
      stop: () => listening?.stop(),
    },
  };
};
