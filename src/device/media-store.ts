import { now, sleep } from "../platform/time.ts";
import { shellLine } from "./adb/shell.ts";
import type { DeviceConnection } from "./connection.ts";

/** From here the shell can call the scanner, and wait for it. Before, there is only a broadcast. */
const SCAN_CALL_API = 30;
const SCAN_TIMEOUT_MS = 10_000;
const ASK_EVERY_MS = 250;
const FILES = "content://media/external/file";

/** The media store knows a file by its real path, which for user 0 is this one. */
function storedPath(path: string): string {
  return path.replace(/^\/sdcard\//, "/storage/emulated/0/");
}

function onRowOf(path: string, command: string, ...words: string[]): string {
  const where = `_data='${storedPath(path).replaceAll("'", "''")}'`;
  return shellLine("content", command, "--uri", FILES, ...words, "--where", where);
}

/** Has the gallery and the pickers list a file of shared storage. False if they do not. */
export async function addToMediaStore({ shell, facts, signal }: DeviceConnection, path: string): Promise<boolean> {
  const stored = storedPath(path);
  if ((await facts).api >= SCAN_CALL_API) {
    const call = shellLine("content", "call", "--uri", "content://media", "--method", "scan_file", "--arg", stored);
    // `content` exits 0 whatever happens.
    const said = await shell.run(call);
    return /^Result: /m.test(said) && !said.includes("STREAM=null");
  }
  const uri = `file://${stored.split("/").map(encodeURIComponent).join("/")}`;
  await shell.run(shellLine("am", "broadcast", "-a", "android.intent.action.MEDIA_SCANNER_SCAN_FILE", "-d", uri));
  for (const deadline = now() + SCAN_TIMEOUT_MS; ; await sleep(ASK_EVERY_MS, signal)) {
    const isLastTry = now() >= deadline;
    if (/^Row: /m.test(await shell.run(onRowOf(path, "query", "--projection", "_id")))) return true;
    if (isLastTry) return false;
  }
}

/** Call it only for a file that is gone, since Android deletes a row's file with it. */
export async function removeFromMediaStore({ shell }: DeviceConnection, path: string): Promise<void> {
  await shell.run(onRowOf(path, "delete"));
}
