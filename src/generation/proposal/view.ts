import type { Device } from "../../device/open.ts";
import { toFailure } from "../../platform/failure.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { type Attached, attach } from "../engine/attach.ts";
import { explain, settledSample, watchSurroundings } from "../engine/look.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import type { OpenSession } from "../session/with-session.ts";
import type { Binding } from "./parse.ts";
import { maskedOutline, type Observation, type Snapshot, writeSnapshot } from "./snapshot.ts";
import { unlessEmpty } from "./warnings.ts";

/** How much of a snapshot an answer shows. */
export interface ViewFlags {
  compact?: boolean;
  outline?: boolean;
  screenshot?: boolean;
}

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

export function viewOf(observation: Observation, { compact, outline }: ViewFlags, secrets: Secrets): View {
  const { sample, binding, snapshot, snapshotRef, screenshotPath, warnings } = observation;
  return {
    baseRevision: binding.baseRevision,
    snapshotHash: binding.snapshotHash,
    binding,
    snapshotRef,
    activity: snapshot.activity,
    snapshot: compact || outline ? undefined : snapshot,
    outline: outline ? maskedOutline(sample.screen, secrets) : undefined,
    screenshotPath,
    warnings: unlessEmpty(warnings),
  };
}

/** Takes a snapshot of the settled screen, and makes it the session's. */
export async function observeSettled(attached: Attached, { screenshot = false }: ViewFlags): Promise<Observation> {
  const { open, app } = attached;
  try {
    const surroundings = watchSurroundings(app);
    const sample = await settledSample(app);
    const observation = writeSnapshot(attached, sample, await surroundings(screenshot));
    open.apply(observation.transition);
    return observation;
  } catch (error) {
    throw await explain(app, error);
  }
}

/** For a command whose replay is done and stored, so that a failure to observe is only a warning. */
export async function viewAfterReplay(
  open: OpenSession,
  { device, variables }: { device: Device; variables: JourneyVariables },
  flags: ViewFlags,
): Promise<Partial<View>> {
  await using app = attach(open, device, variables);
  return await observeOrWarn({ open, app, variables }, flags);
}

export async function observeOrWarn(attached: Attached, flags: ViewFlags): Promise<Partial<View>> {
  try {
    return viewOf(await observeSettled(attached, flags), flags, attached.variables.secrets);
  } catch (error) {
    return { warnings: [`The screen could not be observed: ${toFailure(error).message}`] };
  }
}
