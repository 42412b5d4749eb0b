import type { Device } from "../../device/open.ts";
import type { Step } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { inBackground } from "../../platform/time.ts";
import { AppSession, attachApp, diagnose } from "../../replay/index.ts";
import type { Project } from "../../workspace/config.ts";
import { asRefusal } from "../proposal/freshness.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { keepOrientation } from "./orientation.ts";
import type { HeldSession } from "./store.ts";
import { openBoundDevice, requireBoundBackend } from "./with-session.ts";

/** A held session with its app at hand. */
export interface Live {
  held: HeldSession;
  app: AppSession;
  variables: JourneyVariables;
}

export interface Attachment extends Omit<Live, "app"> {
  project: Project;
  /** The process that the app must still be. */
  pid?: number | null;
}

/** Runs `work` on the session's running app. The helper stays warm afterwards. */
export async function onDevice<T>(
  attachment: Attachment,
  host: CommandContext,
  work: (live: Live) => Promise<T>,
): Promise<T> {
  const { held, project, variables } = attachment;
  const device = await openBoundDevice(held.session, project, host, true);
  const app = attachedApp(device, attachment, host);
  try {
    await requireBoundBackend(held.session, device, host);
    await keepOrientation(app, held.session.candidateSteps).catch(async (error) => {
      const failure = await diagnose(app, error);
      throw attachment.pid ? asRefusal(failure) : failure;
    });
    return await work({ held, app, variables });
  } finally {
    await Promise.all([app[Symbol.asyncDispose](), device.close()]);
  }
}

export function attachedApp(
  device: Device,
  { held: { session }, project, variables, pid }: Attachment,
  host: CommandContext,
): AppSession {
  const app = new AppSession(device, {
    ...host,
    project,
    // The caller can ask its user to work the other app of a manual bridge, terminal or not.
    attended: true,
    secrets: variables.secrets,
    launch: variables.fill(session.settings.launch),
  });
  app.leadsTo = { away: leavesApp(session.candidateSteps.at(-1)) };
  attachApp(app, pid ?? undefined);
  // The first read needs to know the Activity, and asking takes longer than reaching the backend.
  inBackground(app.watch.foreground());
  return app;
}

export function leavesApp(step: Step | undefined): boolean {
  return step?.action === "pressKey" && step.key === "home";
}
