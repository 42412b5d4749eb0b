import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { DatabaseSync } from "node:sqlite";
import { Failure } from "./failure.ts";
import { now, sleep } from "./time.ts";

const RETRY_MS = { least: 10, spread: 40 };

/** Two commands that start together may both fail their first tries, so these are not yet worth a message. */
const SILENT_TRIES = 2;

export interface LockHolder {
  pid: string;
  label: string;
}

export interface LockOptions {
  /** Tells others who holds the lock. */
  label: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** The folder cannot be written. Such a holder keeps out those who can write it, but not others like itself. */
  readOnly?: boolean;
  onWait?(holder: LockHolder): void;
  busy(holder: LockHolder): Error;
}

/**
 * Takes a lock between processes and returns its release.
 *
 * It is the operating system's lock on a file, so it ends with its holder, even a killed one. A pid in a file would
 * not do: pids are used again, and a sandbox has its own. Neither Bun nor Node has a call for such a lock, but SQLite
 * takes one on every system, so the file is an empty database with an open transaction. It is never deleted, because
 * a waiter could then lock the old file while a newcomer locks a new one.
 */
export async function acquireLock(folder: string, options: LockOptions): Promise<() => void> {
  const { readOnly = false } = options;
  const path = join(folder, "lock");
  if (readOnly && !existsSync(path)) return () => {};
  if (!readOnly) mkdirSync(folder, { recursive: true });
  const deadline = now() + options.timeoutMs;
  for (let attempt = 0; ; attempt++) {
    const held = tryLock(path, readOnly);
    if (held) {
      if (!readOnly) signAs(folder, `${process.pid} ${options.label}`);
      return () => {
        if (!held.isOpen) return;
        if (!readOnly) signAs(folder, "");
        held.close();
      };
    }
    if (now() >= deadline) throw options.busy(holderOf(folder));
    if (attempt === SILENT_TRIES) options.onWait?.(holderOf(folder));
    await sleep(RETRY_MS.least + Math.random() * RETRY_MS.spread, options.signal);
  }
}

function tryLock(path: string, readOnly: boolean): DatabaseSync | undefined {
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(path, { readOnly });
    database.exec(readOnly ? "BEGIN; SELECT 1 FROM sqlite_master" : "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return database;
  } catch (error) {
    database?.close();
    const { message } = error as Error;
    if (message.includes("database is locked")) return undefined;
    throw new Failure("IO_ERROR", `${path} cannot be locked: ${message}`);
  }
}

function signAs(folder: string, text: string): void {
  try {
    writeFileSync(join(folder, "holder"), text);
  } catch {
    // The name only improves a waiter's message.
  }
}

function holderOf(folder: string): LockHolder {
  const path = join(folder, "holder");
  const text = existsSync(path) ? readFileSync(path, "utf8") : "";
  const [, pid = "unknown", label = "taphound"] = /^(\d+) (.*)/.exec(text) ?? [];
  return { pid, label };
}
