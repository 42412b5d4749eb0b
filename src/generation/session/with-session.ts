import { projectHash } from "../../context/index.ts";
import { type Device, openDevice } from "../../device/open.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { abortable } from "../../platform/time.ts";
import { loadProject, type Project } from "../../workspace/config.ts";
import { refuseOldLayout, resolveProject } from "../../workspace/layout.ts";
import { completePublication } from "../finalize/publish.ts";
import type { Session } from "./schema.ts";
import { HeldSession } from "./store.ts";

export interface SessionFlags {
  project?: string;
  config?: string;
  session: string;
}

export function rootOf({ project }: { project?: string }, { cwd }: CommandContext): string {
  const root = resolveProject(cwd, project);
  refuseOldLayout(root);
  return root;
}

/** Takes a session for one command, first completing a publication that a killed one had decided on. */
export async function holdSession(
  flags: SessionFlags,
  host: CommandContext,
  label: string,
  jobId?: string,
): Promise<HeldSession> {
  const held = await HeldSession.take(rootOf(flags, host), flags.session, host, label, jobId);
  try {
    await completePublication(held, host);
    return held;
  } catch (error) {
    held[Symbol.dispose]();
    throw error;
  }
}

/** The project, which must be as the session bound it. */
export function boundProject({ root, session }: HeldSession, flags: SessionFlags, host: CommandContext): Project {
  const project = loadProject({ project: root, config: flags.config ?? session.paths.config }, host);
  if (canonicalHash(project.config) !== session.bindings.configHash) {
    throw new Failure("CONFIG_INVALID", `${project.configPath} has changed since the session began.`, {
      hint: "Restore the config, or start a new session.",
    });
  }
  if (projectHash(project) !== session.bindings.projectHash) {
    throw new Failure("CONFIG_INVALID", `The session began in another project than ${root}.`, {
      hint: "Give --project the path that `generation start` had, or start a new session.",
    });
  }
  return project;
}

export function openBoundDevice(
  session: Session,
  project: Project,
  host: CommandContext,
  keepWarm: boolean,
): Promise<Device> {
  return openDevice({
    ...host,
    root: project.root,
    serial: session.target.deviceSerial,
    backend: session.bindings.uiBackend?.id ?? project.backend,
    config: project.config,
    label: `taphound generation --session ${session.id}`,
    keepWarm,
  });
}

/** Ends what a session keeps on a device between its commands. */
export async function tidyDevice(device: Device): Promise<void> {
  await device.reset();
}

/** Waits for the backend, which must be exactly the one that the session bound. */
export async function requireBoundBackend(
  { bindings, candidateSteps }: Session,
  device: Device,
  { signal }: CommandContext,
): Promise<void> {
  const { descriptor } = await abortable(device.ui, signal);
  // A session that has bound none, and has no evidence, binds this one with its first snapshot.
  const unused = !bindings.snapshotHash && candidateSteps.length === 0;
  if (bindings.uiBackend ? canonicalHash(descriptor) === canonicalHash(bindings.uiBackend) : unused) return;
  throw new Failure(
    "UI_BACKEND_UNAVAILABLE",
    `${device.serial} does not have the backend that made the session's evidence.`,
    {
      hint: "The device's Android version or TapHound has changed. Start a new session.",
      details: { bound: bindings.uiBackend, found: descriptor },
    },
  );
}
