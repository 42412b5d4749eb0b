import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { slug } from "../../platform/files.ts";
import type { Env } from "../../platform/runtime.ts";
import { adbServer } from "../adb/adb.ts";

interface Changes {
  /** The port of our helper on the device; a forward to it may exist. */
  helperPort?: number;
  /** A generation session left that helper running on purpose. */
  warm?: boolean;
  /** The rotation settings as they were found. */
  rotation?: Record<string, string>;
  /** The address of our Appium session. */
  appiumSession?: string;
}

/** The folder, shared by all of a user's projects, that holds one device's lock and leftovers. */
export function deviceFolder(env: Env, serial: string): string {
  const home = env.TAPHOUND_HOME ?? join(env.HOME ?? homedir(), ".cache", "taphound");
  const { host, port } = adbServer(env);
  return join(home, "devices", `${slug(`${host} ${port}`)}_${encodeURIComponent(serial).replaceAll("*", "%2A")}`);
}

/** What we changed on a device and have not undone, kept on disk so that the command after a killed one can undo it. */
export class Leftovers {
  readonly #path: string;
  #changes: Changes;

  constructor(folder: string) {
    this.#path = join(folder, "leftovers.json");
    try {
      this.#changes = JSON.parse(readFileSync(this.#path, "utf8"));
    } catch {
      this.#changes = {};
    }
  }

  get changes(): Readonly<Changes> {
    return this.#changes;
  }

  /** Call it before making a change, and with `undefined` after undoing it. */
  note(changes: Changes): void {
    this.#changes = { ...this.#changes, ...changes };
    const text = JSON.stringify(this.#changes);
    if (text === "{}") {
      rmSync(this.#path, { force: true });
      return;
    }
    // No fsync: a power cut takes the adb server's forwards with it.
    writeFileSync(`${this.#path}.new`, text);
    renameSync(`${this.#path}.new`, this.#path);
  }
}
