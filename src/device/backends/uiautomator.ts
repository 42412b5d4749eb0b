import { Failure } from "../../platform/failure.ts";
import { shorten } from "../../platform/text.ts";
import { TIMEOUT_MARGIN_MS } from "../adb/adb.ts";
import type { DeviceConnection } from "../connection.ts";
import { unreadPopups, withPopups } from "../popups.ts";
import { withoutLag } from "../screen/lag.ts";
import { singleWindowReader } from "../windows.ts";
import { AUTOMATION_TAKEN, type Backend, describeBackend, type UiBackend } from "./backend.ts";
import { shellInput } from "./shell-input.ts";

/** `uiautomator dump` reads only once the screen has been unchanged for this long. */
const DUMP_QUIET_MS = 1_000;

const DUMPS_WINDOWS_FROM_API = 30;

const MAX_MESSAGE_LENGTH = 200;

/** Reads with `uiautomator dump` and acts with `input`. It installs nothing and writes no file. */
export default { open } satisfies Backend;

async function open({ adb, shell, facts, signal }: DeviceConnection): Promise<UiBackend> {
  const { api } = await facts;
  const toTree = singleWindowReader(shell);
  const dump = async (timeoutMs: number, ...flags: string[]): Promise<string> => {
    // Ending the dump on the device frees UiAutomation at once; ending adb would leave it taken.
    const command = [
      "exec-out",
      "timeout",
      String(Math.ceil(timeoutMs / 1000)),
      "uiautomator",
      "dump",
      ...flags,
      "/dev/tty",
    ];
    const output = (await adb.call(command, { timeoutMs: timeoutMs + TIMEOUT_MARGIN_MS, signal })).stdout.toString();
    if (output.includes("</hierarchy>")) return output;
    throw explain(output);
  };
  return {
    descriptor: describeBackend("system-uiautomator", api),
    quietMs: DUMP_QUIET_MS,
    tellsHints: false,
    input: shellInput(shell, api),
    async read(timeoutMs) {
      const { xml, tree } = await withoutLag(
        () => dump(timeoutMs),
        async (xml) => ({ xml, tree: await toTree(xml) }),
      );
      if (api < DUMPS_WINDOWS_FROM_API || unreadPopups(tree).length === 0) return tree;
      const later = await dump(timeoutMs, "--windows");
      // A build that does not know the flag gives a plain dump.
      if (!later.includes("<displays")) return toTree(later);
      if (!later.includes("</displays>")) throw explain(later);
      // The keyboard and the bars are listed again, since the first dump is seconds old by now.
      return withPopups(await toTree(xml), later);
    },
    close: async () => {},
  };
}

function explain(output: string): Failure {
  const failed = (problem: string, hint?: string): Failure =>
    new Failure("UI_SNAPSHOT_FAILED", `uiautomator dump ${problem}`, { hint });
  if (output.includes("could not get idle state")) {
    return failed(
      "could not read the screen, because it never settles (an endless animation or a ticking text)",
      "Stop the animation, or use a backend that reads a moving screen: `--backend driver` or `--backend resident`.",
    );
  }
  if (output.includes("null root node")) return failed("found no window");
  if (output.includes("<?xml")) return failed("was cut short");
  if (/Killed|already registered/.test(output))
    return failed("was refused: another tool holds UiAutomation", AUTOMATION_TAKEN);
  return failed(output.trim() ? `failed: ${shorten(output.trim(), MAX_MESSAGE_LENGTH)}` : "gave no answer in time");
}
