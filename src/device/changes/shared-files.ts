import * as v from "valibot";
import { type Shell, shellLine, shellWord } from "../adb/shell.ts";
import { currentUser } from "../app.ts";
import type { DeviceConnection } from "../connection.ts";
import { addToMediaStore, removeFromMediaStore } from "../media-store.ts";
import { type FileToPush, push } from "../push.ts";
import type { Change } from "./change.ts";
import { unsupported } from "./unsupported.ts";

/** Android's scanner passes over hidden files, and the apps' own folders in shared storage. */
const NOT_FOR_GALLERY = /\/\.|^\/sdcard\/Android\/(data|obb)\//;

const NoteSchema = v.object({
  /** By path, the hash of each file that we put there. */
  sharedFiles: v.record(v.string(), v.string()),
  /** Those that we made, each after its parent. */
  sharedFolders: v.array(v.string()),
});

/** The paths that each open device has been given since its last undo. */
const pushedNow = new WeakMap<Shell, Set<string>>();

export const SHARED_FILES: Change<v.InferOutput<typeof NoteSchema>> = {
  undoing: "remove the Journey's files from shared storage",
  schema: NoteSchema,
  async undo(connection, { sharedFiles, sharedFolders }) {
    const { shell } = connection;
    for (const [path, sha256] of Object.entries(sharedFiles)) {
      // The app may edit our file during a run. But since an earlier command, the user may have saved their own there.
      if (!pushedNow.get(shell)?.delete(path) && ((await contentAt(shell, path)) ?? sha256) !== sha256) continue;
      await shell.run(shellLine("rm", "-f", path));
      if (!NOT_FOR_GALLERY.test(path)) await removeFromMediaStore(connection, path);
    }
    // A folder that has gained other files stays.
    for (const folder of sharedFolders.toReversed()) await shell.attempt(shellLine("rmdir", folder));
  },
};

/** The hash of the file, other words if something else is there, and undefined if nothing is. */
async function contentAt(shell: Shell, path: string): Promise<string | undefined> {
  const word = shellWord(path);
  const { output } = await shell.attempt(`if [ -e ${word} ]; then sha256sum < ${word}; else echo nothing; fi`);
  return output === "nothing" ? undefined : output.slice(0, 64);
}

async function missingFolders(shell: Shell, path: string): Promise<string[]> {
  const names = path.split("/");
  const parents = names.slice(2, -1).map((_, at) => names.slice(0, at + 3).join("/"));
  if (parents.length === 0) return [];
  const said = await shell.run(parents.map((folder) => `[ -e ${shellWord(folder)} ]; echo $?`).join("; "));
  return parents.filter((_, at) => said.split("\n")[at] === "1");
}

/** Puts files where the gallery sees them. One that is there already, with the same bytes, is used and left. */
export async function putSharedFiles(connection: DeviceConnection, files: readonly FileToPush[]): Promise<void> {
  const { shell, journal } = connection;
  if (files.length > 0 && (await currentUser(shell)) !== "0") {
    throw unsupported(
      connection,
      "write to shared storage",
      "adb reaches only the storage of user 0, who is not in front",
    );
  }
  for (const { path, sha256, to } of files) {
    const { sharedFiles = {}, sharedFolders = [] } = journal.find(SHARED_FILES) ?? {};
    const pushed = pushedNow.get(shell) ?? new Set();
    const content = await contentAt(shell, to);
    if (content !== sha256) {
      if (content !== undefined && content !== sharedFiles[to] && !pushed.has(to)) {
        const hint = "Give the file another `to`, or move away what is there.";
        throw unsupported(connection, `write ${to}`, "something else is there, and is not overwritten", hint);
      }
      const folders = await missingFolders(shell, to);
      journal.note(SHARED_FILES, {
        sharedFiles: { ...sharedFiles, [to]: sha256 },
        sharedFolders: [...sharedFolders, ...folders],
      });
      pushedNow.set(shell, pushed.add(to));
      await push(connection, path, to);
    }
    if (!NOT_FOR_GALLERY.test(to) && !(await addToMediaStore(connection, to))) {
      throw unsupported(
        connection,
        `show ${to} in the gallery`,
        "Android's media store did not take it",
        "Choose a folder such as /sdcard/Pictures/ or /sdcard/Download/.",
      );
    }
  }
}
