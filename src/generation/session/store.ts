import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { InteractionPolicySchema } from "../../context/store/schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { errnoOf, Failure } from "../../platform/failure.ts";
import { IdSchema, Sha256Schema, TextSchema, WholeNumberSchema } from "../../platform/fields.ts";
import { type FileContent, jsonText, portablePath, writeFileAtomic, writeFolderAtomic } from "../../platform/files.ts";
import { acquireLock } from "../../platform/lock.ts";
import { quote, shorten } from "../../platform/text.ts";
import { validate } from "../../platform/validate.ts";
import { WORKSPACE } from "../../workspace/layout.ts";
import { isOwnerAlive, type Session, unfinishedWork } from "./schema.ts";

export const STATE_FILE = "state.json";

const LOCK_TIMEOUT_MS = 60_000;
const MAX_ID_LENGTH = 100;

const withStatus = <const Status extends string>(...statuses: Status[]) => v.object({ status: v.picklist(statuses) });

/** Catches a damaged file. The steps are checked in full whenever they are replayed. */
const StateSchema = v.object({
  version: v.literal(1),
  id: IdSchema,
  revision: WholeNumberSchema,
  state: v.picklist(["active", "recoveryRequired", "archived"]),

  bindings: v.object({ configHash: Sha256Schema, uiBackend: v.optional(v.object({ id: TextSchema })) }),
  target: v.object({ packageName: TextSchema, deviceSerial: TextSchema, interactionPolicy: InteractionPolicySchema }),
  contextSelection: v.object({ modules: v.array(v.object({ id: TextSchema })) }),
  variables: v.object({ timestamp: TextSchema }),
  paths: v.optional(v.object({})),
  settings: v.optional(v.object({})),
  stepSecrets: v.optional(v.array(TextSchema)),
  externalFlows: v.optional(v.array(v.object({ name: TextSchema }))),
  candidateSteps: v.array(v.object({ action: v.string() })),
  candidateSources: v.array(v.string()),
  confirmedSteps: v.optional(v.array(v.number())),
  inFlight: v.nullable(v.object({ attemptId: IdSchema })),
  pendingConfirmation: v.nullable(v.object({ challengeId: IdSchema })),
  verification: withStatus("notRun", "running", "passed", "failed"),
  publication: withStatus("notRun", "published", "failed"),
});

export function checkId(id: string, flag: string): void {
  if (id.length <= MAX_ID_LENGTH && v.is(IdSchema, id)) return;
  throw new Failure("INVALID_ID", `${flag} ${quote(shorten(id, MAX_ID_LENGTH))} is no id.`);
}

export function openFolder(root: string, id: string): string {
  return join(root, WORKSPACE.generations, `.${id}.work`);
}

export function publishedFolder(root: string, id: string): string {
  return join(root, WORKSPACE.generations, id);
}

export function lockFolder(root: string, name: string): string {
  return join(root, WORKSPACE.generations, ".locks", name);
}

/** Reads a file that only TapHound writes, so a mistake in it needs no line and column. */
export function readStored(path: string, code: "INVALID_SESSION" | "INVALID_EVIDENCE"): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    throw error instanceof SyntaxError ? new Failure(code, `${path} is not valid JSON.`) : error;
  }
}

function readState(root: string, id: string): Session {
  checkId(id, "--session");
  // In this order, since a publication may move the folder in between.
  for (const folder of [openFolder(root, id), publishedFolder(root, id)]) {
    const path = join(folder, STATE_FILE);
    const state = readStored(path, "INVALID_SESSION");
    if (state === undefined) continue;
    if (validate(StateSchema, state, path, "INVALID_SESSION").id !== id) {
      throw new Failure("INVALID_SESSION", `${path} belongs to another session.`);
    }
    // The original TapHound's sessions lack these.
    const {
      paths = {},
      settings = {},
      stepSecrets = [],
      externalFlows = [],
      confirmedSteps = [],
    } = state as Partial<Session>;
    return { ...(state as Session), paths, settings, stepSecrets, externalFlows, confirmedSteps };
  }
  throw new Failure("SESSION_NOT_FOUND", `There is no generation session ${id} in ${root}.`);
}

/** Reads without waiting for anybody. Work whose process is gone reads as `recoveryRequired`. */
export function readSession(root: string, id: string): Session {
  const session = readState(root, id);
  const work = unfinishedWork(session);
  if (session.state !== "active" || !work || isOwnerAlive(work)) return session;
  // The owner may have finished and left just now.
  const unchanged = readState(root, id).revision === session.revision;
  return unchanged ? { ...session, state: "recoveryRequired" } : readSession(root, id);
}

export function sessionIds(root: string): string[] {
  const folder = join(root, WORKSPACE.generations);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return [...new Set(names.map((name) => /^\.(.+)\.work$/.exec(name)?.[1] ?? name))].filter((id) => v.is(IdSchema, id));
}

export function createSession(root: string, session: Session): void {
  writeFolderAtomic(openFolder(root, session.id), [[STATE_FILE, jsonText(session)]]);
}

/** A session that this command alone may change, until it is disposed of. */
export class HeldSession implements Disposable {
  readonly root: string;
  #session: Session;
  readonly #release: () => void;

  private constructor(root: string, session: Session, release: () => void) {
    this.root = root;
    this.#session = session;
    this.#release = release;
  }

  /** `jobId` names the detached finalize that this process is, if it is one. */
  static async take(
    root: string,
    id: string,
    host: CommandContext,
    label: string,
    jobId?: string,
  ): Promise<HeldSession> {
    refuseWhileFinalizing(readSession(root, id), jobId);
    const release = await acquireLock(lockFolder(root, id), {
      label: `taphound generation ${label}`,
      timeoutMs: LOCK_TIMEOUT_MS,
      signal: host.signal,
      onWait: (holder) => host.progress(`Waiting for \`${holder.label}\` (pid ${holder.pid})`),
      busy: (holder) => new Failure("LOCK_TIMEOUT", `\`${holder.label}\` (pid ${holder.pid}) still holds the session.`),
    });
    try {
      const session = readSession(root, id);
      refuseWhileFinalizing(session, jobId);
      // A step runs under the lock, so one that is found in flight has been left.
      return new HeldSession(root, session.inFlight ? { ...session, state: "recoveryRequired" } : session, release);
    } catch (error) {
      release();
      throw error;
    }
  }

  get session(): Readonly<Session> {
    return this.#session;
  }

  get folder(): string {
    const open = openFolder(this.root, this.#session.id);
    return existsSync(open) ? open : publishedFolder(this.root, this.#session.id);
  }

  /** The one way in which a session changes: whole, and on disk before this returns. */
  update(changes: Partial<Session>, revisions = 1): void {
    const next = { ...this.#session, ...changes, revision: this.#session.revision + revisions };
    writeFileAtomic(join(this.folder, STATE_FILE), jsonText(next));
    this.#session = next;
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

  [Symbol.dispose](): void {
    this.#release();
  }
}

function refuseWhileFinalizing({ id, state, verification }: Session, jobId: string | undefined): void {
  if (state !== "active" || verification.status !== "running" || verification.attemptId === jobId) return;
  throw new Failure("FINALIZATION_IN_PROGRESS", `Process ${verification.ownerPid} is finalizing the session.`, {
    hint: `Run \`taphound generation status --session ${id} --wait\`.`,
  });
}
