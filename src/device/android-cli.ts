import { readFileSync } from "node:fs";
import { Failure } from "../platform/failure.ts";
import { temporaryFile } from "../platform/files.ts";
import { findProgram, run } from "../platform/process.ts";
import { type Env, withoutJourneyVariables } from "../platform/runtime.ts";
import { shorten } from "../platform/text.ts";
import type { Point } from "../screen/tree.ts";
import type { DeviceConnection } from "./connection.ts";

const TIMEOUT_MS = 30_000;
const MAX_MESSAGE_LENGTH = 200;

export function findAndroidCli(env: Env): string | undefined {
  return findProgram("android", env);
}

/** Has Google's `android` command number what is on screen, and gives the point of one label such as `#7`. */
export async function resolveLabel(
  connection: DeviceConnection,
  label: string,
): Promise<{ point: Point | undefined; image: Uint8Array }> {
  const program = findAndroidCli(connection.env);
  if (!program) {
    throw new Failure(
      "ENVIRONMENT_MISSING_TOOL",
      "The locator found nothing, and its annotatedLabel fallback needs Google's `android` command, which is not on PATH.",
      {
        hint: "Install the Android CLI, or mend the locator and remove the fallback.",
      },
    );
  }
  const options = {
    env: { ...withoutJourneyVariables(connection.env), ANDROID_SERIAL: connection.serial },
    timeoutMs: TIMEOUT_MS,
    signal: connection.signal,
  };
  using picture = temporaryFile("annotated.png");
  const { path } = picture;
  const captured = await run(
    [program, "screen", "capture", "--annotate", `--output=${path}`, `--device=${connection.serial}`],
    options,
  );
  if (captured.exitCode !== 0) {
    const said = captured.timedOut
      ? "it did not answer"
      : shorten(captured.stderr.toString().trim(), MAX_MESSAGE_LENGTH);
    throw new Failure("ENVIRONMENT_MISSING_TOOL", `\`android screen capture\` failed: ${said}`, {
      hint: "Update the Android CLI with `android update`.",
    });
  }
  const resolved = await run([program, "screen", "resolve", `--screenshot=${path}`, `--string=${label}`], options);
  const [, x, y] = /^(\d+) (\d+)\s*$/m.exec(resolved.stdout.toString()) ?? [];
  return { point: x && y ? { x: Number(x), y: Number(y) } : undefined, image: readFileSync(path) };
}
