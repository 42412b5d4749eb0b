import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as v from "valibot";
import { Failure, toFailure } from "../../platform/failure.ts";
import { slug } from "../../platform/files.ts";
import type { Env } from "../../platform/runtime.ts";
import { adbServer } from "../adb/adb.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Change } from "./change.ts";

/** The folder, shared by all of a user's projects, that holds one device's lock and journal. */
export function deviceFolder(env: Env, serial: string): string {
  const home = env.TAPHOUND_HOME ?? join(env.HOME ?? homedir(), ".cache", "taphound");
  const { host, port } = adbServer(env);
  return join(home, "devices", `${slug(`${host} ${port}`)}_${encodeURIComponent(serial).replaceAll("*", "%2A")}`);
}

/** What we changed on a device and have not undone. It is on disk, so that the command after a killed one can undo it. */
export class Journal {
  readonly #path: string;
  #notes: Record<string, unknown>;

  constructor(folder: string) {
    this.#path = join(folder, "leftovers.json");
    try {
      this.#notes = { ...JSON.parse(readFileSync(this.#path, "utf8")) };
    } catch {
      this.#notes = {};
    }
  }

  get isEmpty(): boolean {
    return Object.keys(this.#notes).length === 0;
  }

  find<Note extends object>({ schema }: Change<Note>): Note | undefined {
    const { success, output } = v.safeParse(schema, this.#notes);
    return success ? output : undefined;
  }

  /** Call it before making the change. */
  note<Note extends object>(_change: Change<Note>, note: Note): void {
    Object.assign(this.#notes, note);
    this.#save();
  }

  forget({ schema }: Change): void {
    for (const key of Object.keys(schema.entries)) delete this.#notes[key];
    this.#save();
  }

  /** Undoes those of `changes` that are noted. One that fails stays noted for the next command, and the rest are still tried. */
  async undo(connection: DeviceConnection, changes: readonly Change[]): Promise<void> {
    const problems: string[] = [];
    for (const change of changes) {
      const note = this.find(change);
      if (!note) continue;
      try {
        await change.undo(connection, note);
        this.forget(change);
      } catch (error) {
        problems.push(`TapHound could not ${change.undoing} on ${connection.serial}. ${toFailure(error).message}`);
      }
    }
    if (problems.length === 0) return;
    throw new Failure("DEVICE_UNAVAILABLE", problems.join(" "), {
      hint: `The next command tries again. To keep the device as it is now, delete ${this.#path}.`,
    });
  }

  #save(): void {
    const text = JSON.stringify(this.#notes);
    if (text === "{}") {
      rmSync(this.#path, { force: true });
      return;
    }
    writeFileSync(`${this.#path}.new`, text);
    renameSync(`${this.#path}.new`, this.#path);
  }
}
