import type { Device } from "../../device/open.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { toFailure } from "../../platform/failure.ts";
import { now } from "../../platform/time.ts";
import type { AppSession, ScreenSample } from "../../replay/index.ts";
import { diagnose, settle } from "../../replay/index.ts";
import type { Binding } from "../proposal/parse.ts";
import { type Observation, Observer, type Snapshot, type ViewFlags } from "../proposal/snapshot.ts";
import { JourneyVariables } from "../secrets/variables.ts";
import { type Attachment, attachedApp, type Live, onDevice } from "../session/attach.ts";
import { requireIdle } from "../session/schema.ts";
import { boundProject, holdSession, type SessionFlags } from "../session/with-session.ts";

/** How long a launch's first screen may offer nothing to do before it is taken for the real one. */
const SPLASH_MS = 3_000;

/** What an answer says about the screen that a proposal can be bound to. */
export interface View {
  baseRevision: number;
  snapshotHash: string;
  binding: Binding;
  snapshotRef: string;
  activity: string;
  snapshot?: Snapshot;
  outline?: string[];
  screenshotPath?: string;
  warnings?: string[];
}

export interface Observed extends View {
  status: "observed";
  exitCode: 0;
  generationId: string;
}

export async function observe(flags: SessionFlags & ViewFlags, host: CommandContext): Promise<Observed> {
  using held = await holdSession(flags, host, "observe");
  requireIdle(held.session);
  const project = boundProject(held, flags, host);
  const variables = JourneyVariables.of(held.session, host.env);
  const observation = await onDevice({ held, project, variables }, host, (live) => observeNow(live, flags));
  return { status: "observed", exitCode: 0, generationId: flags.session, ...viewOf(observation, flags) };
}

/** Observes for a command whose real work is done and stored, so a failure here is only a warning. */
export async function viewAfterReplay(
  attachment: Attachment & { device: Device },
  flags: ViewFlags,
  host: CommandContext,
): Promise<Partial<View>> {
  await using app = attachedApp(attachment.device, attachment, host);
  try {
    return viewOf(await observeNow({ ...attachment, app }, flags), flags);
  } catch (error) {
    return { warnings: [`The screen could not be observed: ${toFailure(error).message}`] };
  }
}

/** Takes a snapshot of the settled screen, and makes it the session's. */
export async function observeNow({ held, app }: Live, flags: ViewFlags): Promise<Observation> {
  const observer = new Observer(held, app);
  try {
    observer.watch();
    const [{ sample }] = await Promise.all([settle(app.watch), app.prepared]);
    const observation = await observer.take(sample, held.session.revision + 1, flags);
    held.update(observation.changes);
    return observation;
  } catch (error) {
    throw await diagnose(app, error);
  }
}

function viewOf(observation: Observation, { compact, outline }: ViewFlags): View {
  const { binding, snapshot, snapshotRef, screenshotPath, warnings } = observation;
  return {
    baseRevision: binding.baseRevision,
    snapshotHash: binding.snapshotHash,
    binding,
    snapshotRef,
    activity: snapshot.activity,
    snapshot: compact || outline ? undefined : snapshot,
    outline: observation.outline,
    screenshotPath,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

/** The settled screen after a launch. A splash rests too, but offers nothing to do, so that is waited out. */
export async function arrive({ watch }: AppSession): Promise<ScreenSample> {
  const deadline = now() + SPLASH_MS;
  for (;;) {
    const { sample } = await settle(watch);
    const usable = sample.screen.nodes.some(
      ({ clickable, editable, scrollable }) => clickable || editable || scrollable,
    );
    if (usable || now() >= deadline) return sample;
    await watch.read();
  }
}
