import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { errnoOf, Failure } from "../../platform/failure.ts";
import { IdSchema } from "../../platform/fields.ts";
import { type FileContent, jsonText, portablePath, writeFileAtomic, writeFolderAtomic } from "../../platform/files.ts";
import { quote, shorten } from "../../platform/text.ts";
import { validate } from "../../platform/validate.ts";
import { refuseOldLayout, resolveProject, WORKSPACE } from "../../workspace/layout.ts";
import { isOwnerAlive, ownerOfWork } from "./owner.ts";
import { type Session, SessionSchema } from "./schema.ts";
import { abandoned, advance, type Transition } from "./transitions.ts";

export const STATE_FILE = "state.json";
export const LOCK_TIMEOUT_MS = 60_000;

const MAX_ID_LENGTH = 100;

export function checkId(id: string, flag: string): void {
  if (id.length <= MAX_ID_LENGTH && v.is(IdSchema, id)) return;
  throw new Failure("INVALID_ID", `${flag} ${quote(shorten(id, MAX_ID_LENGTH))} is no id.`);
}

export function rootOf({ project }: { project?: string }, { cwd }: { cwd: string }): string {
  const root = resolveProject(cwd, project);
  refuseOldLayout(root);
  return root;
}

function workFolder(root: string, id: string): string {
  return join(root, WORKSPACE.generations, `.${id}.work`);
}

export function publishedFolder(root: string, id: string): string {
  return join(root, WORKSPACE.generations, id);
}

export function lockFolder(root: string, name: string): string {
  return join(root, WORKSPACE.generations, ".locks", name);
}

/** Reads a file that only TapHound writes, so a mistake in it needs no line and column. */
function readStored(path: string, code: "INVALID_SESSION" | "INVALID_EVIDENCE"): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    throw error instanceof SyntaxError ? new Failure(code, `${path} is not valid JSON.`) : error;
  }
}

function readState(root: string, id: string): Session {
  checkId(id, "--session");
  // A publication may rename the folder between the two reads, so the old name is tried first.
  for (const folder of [workFolder(root, id), publishedFolder(root, id)]) {
    const path = join(folder, STATE_FILE);
    const state = readStored(path, "INVALID_SESSION");
    if (state === undefined) continue;
    const session = validate(SessionSchema, state, path, "INVALID_SESSION");
    if (session.id === id) return session;
    throw new Failure("INVALID_SESSION", `${path} belongs to another session.`);
  }
  throw new Failure("SESSION_NOT_FOUND", `There is no generation session ${id} in ${root}.`);
}

/** Reads without the lock. Work whose process is gone reads as `recoveryRequired`. */
export function readSession(root: string, id: string): Session {
  const session = readState(root, id);
  const owner = ownerOfWork(session);
  if (session.state !== "active" || !owner || isOwnerAlive(owner)) return session;
  // The owner may have stored its result and exited since the read above.
  return readState(root, id).revision === session.revision ? abandoned(session) : readSession(root, id);
}

export function sessionIds(root: string): string[] {
  const folder = join(root, WORKSPACE.generations);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return [...new Set(names.map((name) => /^\.(.+)\.work$/.exec(name)?.[1] ?? name))].filter((id) => v.is(IdSchema, id));
}

/** A state that could not be read back would end the session, so it is never written. */
function stateText(session: Session): string {
  return jsonText(validate(SessionSchema, session, "The session's next state", "INTERNAL_ERROR"));
}

export function createSession(root: string, session: Session): void {
  writeFolderAtomic(workFolder(root, session.id), [[STATE_FILE, stateText(session)]]);
}

/** A session's state and evidence on disk, for the command that holds its lock. */
export class SessionStore {
  readonly root: string;
  #session: Session;

  constructor(root: string, session: Session) {
    this.root = root;
    this.#session = session;
  }

  get session(): Session {
    return this.#session;
  }

  get folder(): string {
    const open = workFolder(this.root, this.#session.id);
    return existsSync(open) ? open : publishedFolder(this.root, this.#session.id);
  }

  /** Stores all of the transitions or none, before it returns. */
  apply(...transitions: Transition[]): void {
    const next = advance(this.#session, transitions);
    writeFileAtomic(join(this.folder, STATE_FILE), stateText(next));
    this.#session = next;
  }

  addFile(path: string, content: FileContent): void {
    writeFileAtomic(join(this.folder, path), content);
  }

  addFolder(path: string, files: Iterable<readonly [string, FileContent]>): void {
    writeFolderAtomic(join(this.folder, path), files);
  }

  readEvidence(path: string): unknown {
    const evidence = readStored(join(this.folder, path), "INVALID_EVIDENCE");
    if (evidence === undefined) throw new Failure("INVALID_EVIDENCE", `${this.ref(path)} is missing.`);
    return evidence;
  }

  /** A file of the bundle, as a path from the project. */
  ref(path: string): string {
    return portablePath(this.root, join(this.folder, path));
  }
}
