import { posix } from "node:path";
import * as v from "valibot";
import { shellLine, shellWord } from "../adb/shell.ts";
import { currentUser } from "../app.ts";
import type { DeviceConnection } from "../connection.ts";
import { type FileToPush, push } from "../push.ts";
import type { Change } from "./change.ts";
import { RESTORE_TIMEOUT_MS } from "./settings.ts";
import { unsupported } from "./unsupported.ts";

/** adb cannot write an app's folders, so each file goes by way of this one. */
const STAGE = "/data/local/tmp/taphound-file";

export const STAGED_FILE: Change<{ stagedFile: true }> = {
  undoing: `remove ${STAGE}`,
  schema: v.object({ stagedFile: v.literal(true) }),
  async undo({ shell }) {
    await shell.run(`rm -f ${STAGE}`, { timeoutMs: RESTORE_TIMEOUT_MS });
  },
};

/** What the old file may have left beside it. SQLite would apply its log to the new one, and preferences take their backup. */
function leftoversOf(to: string): string[] {
  if (to.startsWith("databases/")) return [`${to}-wal`, `${to}-shm`, `${to}-journal`];
  return to.startsWith("shared_prefs/") ? [`${to}.bak`] : [];
}

/**
 * Fails unless the app's own folders can be written. Gives a function that writes `files` there, which is for a
 * stopped app. They become its data, and so they stay.
 */
export async function prepareAppFiles(
  connection: DeviceConnection,
  packageName: string,
  files: readonly FileToPush[],
): Promise<() => Promise<void>> {
  if (files.length === 0) return async () => {};
  const { shell, journal } = connection;
  const user = await currentUser(shell);
  const asApp = (script: string): string => shellLine("run-as", packageName, "--user", user, "sh", "-c", script);
  const inApp = (to: string): string => `/data/user/${user}/${packageName}/${to}`;
  const { output, exitCode } = await shell.attempt(asApp("true"));
  if (exitCode !== 0)
    throw unsupported(connection, "write the app's own files", output.trim(), "Install a debuggable build.");
  return async () => {
    const leftovers = files.flatMap(({ to }) => leftoversOf(to)).map(inApp);
    if (leftovers.length > 0) await shell.run(asApp(shellLine("rm", "-f", ...leftovers)));
    journal.note(STAGED_FILE, { stagedFile: true });
    for (const { path, to } of files) {
      await push(connection, path, STAGE);
      const write = `${shellLine("mkdir", "-p", posix.dirname(inApp(to)))} && cat > ${shellWord(inApp(to))}`;
      await shell.run(`cat ${STAGE} | ${asApp(write)}`);
    }
    await journal.undo(connection, [STAGED_FILE]);
  };
}
