import { Failure } from "../../platform/failure.ts";
import { shorten } from "../../platform/text.ts";
import type { DeviceConnection } from "../connection.ts";
import { singleWindowReader } from "../windows.ts";
import { describeBackend, type UiBackend } from "./backend.ts";
import { shellInput } from "./shell-input.ts";

/** `uiautomator dump` waits for this much quiet before it reads. */
const DUMP_QUIET_MS = 1_000;

export const AUTOMATION_TAKEN =
  "Stop other UI automation on the device (Appium, Maestro, an instrumented test): Android allows one at a time.";

/** Reads with `uiautomator dump` and acts with `input`. It installs nothing and writes no file. */
export function openDumpBackend({ adb, shell, signal }: DeviceConnection, api: number): UiBackend {
  const toTree = singleWindowReader(shell);
  return {
    descriptor: describeBackend("system-uiautomator", api),
    quietMs: DUMP_QUIET_MS,
    tellsHints: false,
    input: shellInput(shell),
    async read(timeoutMs) {
      // Ending the dump on the device frees UiAutomation at once; ending adb would leave it taken.
      const command = ["exec-out", "timeout", String(Math.ceil(timeoutMs / 1000)), "uiautomator", "dump", "/dev/tty"];
      const output = (await adb.call(command, { timeoutMs: timeoutMs + 2_000, signal })).stdout.toString();
      if (output.includes("</hierarchy>")) return toTree(output);
      throw explain(output);
    },
    close: async () => {},
  };
}

function explain(output: string): Failure {
  const failed = (problem: string, hint?: string): Failure =>
    new Failure("UI_SNAPSHOT_FAILED", `uiautomator dump ${problem}`, { hint });
  if (output.includes("could not get idle state")) {
    return failed(
      "could not read the screen, because it never rests (an endless animation or a ticking text)",
      "Use `--backend resident`, which reads a moving screen, or stop the animation.",
    );
  }
  if (output.includes("null root node")) return failed("found no window");
  if (output.includes("<?xml")) return failed("was cut short");
  if (/Killed|already registered/.test(output))
    return failed("was refused: another tool holds UiAutomation", AUTOMATION_TAKEN);
  return failed(output.trim() ? `failed: ${shorten(output.trim(), 200)}` : "gave no answer in time");
}
