import { type Shell, shellLine } from "./adb/shell.ts";
import { foreground } from "./app.ts";

/** Android waits 5 s for the app. This is longer, and still ends before our own limit for a call. */
const DUMP_TIMEOUT_S = 8;

const APP_ANSWERED = "Local Activity ";
const SYSTEM_GAVE_UP = "Failure while dumping the activity: java.io.IOException: Timeout";

/**
 * Whether the app is in front and its main thread has stopped, on a device that still answers. Android reports an ANR
 * only when input is waiting, so an app that hangs after the last touch gets none.
 *
 * `dumpsys activity COMPONENT` posts a message to the app's main thread (ActivityThread.dumpActivity). If that has not
 * answered after 5 s, the system itself prints a time-out (TransferPipe). Only the Activity in front is asked, since
 * Android freezes apps in the background, and those time out too. `dumpsys gfxinfo` would not do: up to API 30 another
 * thread answers it.
 */
export async function mainThreadHangs(shell: Shell, packageName: string): Promise<boolean> {
  const front = (await foreground(shell)).foreground;
  if (front?.packageName !== packageName) return false;
  const dump = shellLine("dumpsys", "-t", DUMP_TIMEOUT_S, "activity", `${packageName}/${front.activity}`);
  const said = await shell.grep(dump, `${APP_ANSWERED}|${SYSTEM_GAVE_UP}`);
  return said.includes(SYSTEM_GAVE_UP) && !said.includes(APP_ANSWERED);
}
