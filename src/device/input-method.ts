import type { DeviceConnection } from "./connection.ts";

/** From this level the dump can leave out what the keyboard and the app write, which takes a call into each. */
const CRITICAL_DUMP_API = 31;

/** A hung app never writes its part. Without a limit of its own, the call would time out as if the device hung. */
const DUMP = "dumpsys -t 2 input_method";

/**
 * Whether an app has asked for the keyboard. That changes with the request, well before the window comes or goes.
 * Undefined if the device does not say.
 */
export async function isKeyboardRequested({ shell, facts }: DeviceConnection): Promise<boolean | undefined> {
  const part = (await facts).api >= CRITICAL_DUMP_API ? " --dump-priority CRITICAL" : "";
  const said = await shell.grep(DUMP + part, "mInputShown=");
  // The newest levels print a line for each user.
  return said.includes("mInputShown=") ? said.includes("mInputShown=true") : undefined;
}

/** Whether the field that takes the keys belongs to the keyboard itself. */
export async function keyboardEditsItself({ shell }: DeviceConnection): Promise<boolean> {
  const said = await shell.grep(DUMP, "mCurMethodId=|mCurId=| fieldId=");
  const keyboard = /\bmCur(?:Method)?Id=([\w.]+)\//.exec(said)?.[1];
  return keyboard !== undefined && said.includes(`packageName=${keyboard} `);
}
