import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { Failure, toFailure } from "../../platform/failure.ts";
import { renameFile } from "../../platform/files.ts";
import type { DeviceConnection } from "../connection.ts";
import type { DeviceFolder } from "../lock.ts";
import type { Change } from "./change.ts";

const FILE = "leftovers.json";

/** What we changed on a device and have not undone. It is on disk, so that the command after a killed one can undo it. */
export class Journal {
  readonly #files: DeviceFolder[];
  readonly #notes: Record<string, unknown>;

  /** The last command may have been able to write other folders than we can, so the newest file counts. */
  constructor(folders: readonly DeviceFolder[]) {
    this.#files = folders.map(({ path, writable }) => ({ path: join(path, FILE), writable }));
    const [newest] = this.#stored().sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    this.#notes = newest ? readNotes(newest) : {};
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
      hint: `The next command tries again. To keep the device as it is now, delete ${this.#stored().join(" and ")}.`,
    });
  }

  #stored(): string[] {
    return this.#files.map(({ path }) => path).filter((path) => existsSync(path));
  }

  #save(): void {
    // An older file that we cannot delete would be undone again and again, unless a newer, empty one stands over it.
    const keepFile = !this.isEmpty || this.#files.some(({ path, writable }) => !writable && existsSync(path));
    for (const [at, { path }] of this.#files.filter(({ writable }) => writable).entries()) {
      if (at === 0 && keepFile) {
        writeFileSync(`${path}.new`, JSON.stringify(this.#notes));
        renameFile(`${path}.new`, path);
      } else rmSync(path, { force: true });
    }
  }
}

function readNotes(path: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(readFileSync(path, "utf8")) };
  } catch {
    // A power cut can leave the file empty, and then there is nothing to go by.
    return {};
  }
}
