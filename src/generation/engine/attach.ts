import type { Device } from "../../device/open.ts";
import type { Launch } from "../../journey/schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { AppSession } from "../../replay/index.ts";
import type { Project } from "../../workspace/config.ts";
import { asRefusal } from "../proposal/refusal.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import { openBoundDevice, requireBoundBackend } from "../session/device.ts";
import { deviceStateOf } from "../session/device-state.ts";
import type { OpenSession } from "../session/with-session.ts";
import { explain } from "./look.ts";
import { keepOrientation } from "./orientation.ts";

export interface AppSetup {
  project: Project;
  launch: Launch | undefined;
  variables: JourneyVariables;
  context: CommandContext;
}

/** An open session, attached to its running app. */
export interface Attached {
  open: OpenSession;
  app: AppSession;
  variables: JourneyVariables;
}

export function newApp(
  device: Device,
  { project, launch, variables, context }: AppSetup,
  attach?: { pid?: number },
): AppSession {
  return new AppSession(device, {
    ...context,
    project,
    // Even without a terminal, the agent can ask its user to work the other app of a manual bridge.
    attended: true,
    unfinished: true,
    values: variables.values,
    launch,
    attach,
  });
}

/** Takes up the app that runs on an open device. With `pid`, it must still be that process. */
export function attach(open: OpenSession, device: Device, variables: JourneyVariables, pid?: number): AppSession {
  const { session, context } = open;
  return newApp(device, { project: open.project(), launch: session.settings.launch, variables, context }, { pid });
}

/** Opens the session's device, and runs `work` on its app. The backend stays running for the next command. */
export async function withApp<T>(
  open: OpenSession,
  { variables, pid }: { variables: JourneyVariables; pid?: number | null },
  work: (attached: Attached) => Promise<T>,
): Promise<T> {
  variables.requireSecrets();
  const device = await openBoundDevice(open, { keepWarm: true });
  const app = attach(open, device, variables, pid ?? undefined);
  try {
    await requireBoundBackend(open, device);
    await keepOrientation(app, deviceStateOf(open.session)).catch(async (error) => {
      const failure = await explain(app, error);
      throw pid ? asRefusal(failure) : failure;
    });
    return await work({ open, app, variables });
  } finally {
    await Promise.all([app[Symbol.asyncDispose](), device.close()]);
  }
}
