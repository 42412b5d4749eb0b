import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { acquireLock } from "../../platform/lock.ts";
import { loadProject, type Project } from "../../workspace/config.ts";
import { completePublication } from "../finalize/publish.ts";
import { type LiveRun, LiveRunStore } from "../secrets/live-run.ts";
import { JourneyVariables, type TypedPasswords } from "../secrets/variables.ts";
import { requireBoundProject } from "./project.ts";
import { forSession, refusalOf } from "./refusals.ts";
import type { Session } from "./schema.ts";
import { LOCK_TIMEOUT_MS, lockFolder, readSession, rootOf, SessionStore } from "./store.ts";
import { abandoned, isClosed, type Phase, phaseOf } from "./transitions.ts";

export interface SessionFlags {
  project?: string;
  config?: string;
  session: string;
}

export interface Opening {
  /** The command's last word. One that waits for the lock is told it. */
  command: string;
  /** The phases in which the command may run. */
  accepts: readonly Phase[] | "any";
  /** Set when this process is a detached finalize, which may open the session that names it as the owner. */
  jobId?: string;
}

/** Runs `work` with the session locked. First it completes a publication that a killed command had decided on. */
export async function withSession<T>(
  flags: SessionFlags,
  context: CommandContext,
  { command, accepts, jobId }: Opening,
  work: (open: OpenSession) => T | Promise<T>,
): Promise<T> {
  const root = rootOf(flags, context);
  const read = (): Session => {
    const session = readSession(root, flags.session);
    const isOurJob = session.verification.status === "running" && session.verification.attemptId === jobId;
    if (phaseOf(session) === "verifying" && !isOurJob) throw refusalOf(session);
    // An attempt holds the lock while it runs. If we hold it, the attempt was given up by a server that lives on.
    return phaseOf(session) === "acting" ? abandoned(session) : session;
  };
  // A finalize may hold the lock for minutes, so that is refused before the wait too.
  read();
  const release = await acquireLock(lockFolder(root, flags.session), {
    label: `taphound generation ${command}`,
    timeoutMs: LOCK_TIMEOUT_MS,
    signal: context.signal,
    onWait: ({ label, pid }) => context.progress(`Waiting for \`${label}\` (pid ${pid})`),
    busy: ({ label, pid }) => new Failure("LOCK_TIMEOUT", `\`${label}\` (pid ${pid}) still holds the session.`),
  });
  const liveRuns = new LiveRunStore(root, flags.session, context.env);
  let open: OpenSession | undefined;
  try {
    const session = read();
    open = new OpenSession(root, session, flags.config, context, await liveRuns.load(session));
    await completePublication(open, context.signal);
    if (accepts !== "any" && !accepts.includes(phaseOf(open.session))) throw refusalOf(open.session);
    return await work(open);
  } catch (error) {
    throw error instanceof Failure ? forSession(error) : error;
  } finally {
    if (open) forgetPasswordsIfClosed(open.session, context);
    await (open ? keepLiveRun(open, liveRuns) : Promise.resolve()).finally(release);
  }
}

function keepLiveRun({ session, live }: OpenSession, store: LiveRunStore): Promise<void> {
  return isClosed(session) ? store.discard() : store.save(live);
}

export function forgetPasswordsIfClosed(session: Session, { typedPasswords }: CommandContext): void {
  if (isClosed(session)) typedPasswords?.delete(session.id);
}

/** A locked session, with the command's context. Commands that need no project or secret work without them. */
class OpenSession extends SessionStore {
  readonly context: CommandContext;
  readonly #configPath: string | undefined;
  readonly #typed: TypedPasswords;
  #project: Project | undefined;
  #live: { live: LiveRun };

  constructor(root: string, session: Session, configPath: string | undefined, context: CommandContext, live: LiveRun) {
    super(root, session);
    this.#live = { live };
    this.context = context;
    this.#configPath = configPath ?? session.paths.config;
    this.#typed = context.typedPasswords?.get(session.id) ?? new Map();
    context.typedPasswords?.set(session.id, this.#typed);
  }

  /** Fails unless the project and its config are those that the session bound. */
  project(): Project {
    if (!this.#project) {
      const flags = { ...this.session.paths, project: this.root, config: this.#configPath };
      const project = loadProject(flags, this.context, { hasPackageFlag: false });
      requireBoundProject(this.session, project);
      this.#project = project;
    }
    return this.#project;
  }

  /** The variables for one step or replay. Fails for a secret without a value, which could not be masked. */
  loadVariables(): JourneyVariables {
    const variables = new JourneyVariables(this.session.settings.variables, this.context.env, this.#typed, this.live);
    this.#live = variables;
    return variables;
  }

  /** The run on the device, as the variables that were loaded last have it. It is saved when the command ends. */
  get live(): LiveRun {
    return this.#live.live;
  }
}

export type { OpenSession };
