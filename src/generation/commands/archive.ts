import { openDevice } from "../../device/open.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { toFailure } from "../../platform/failure.ts";
import { archived } from "../session/transitions.ts";
import { type SessionFlags, withSession } from "../session/with-session.ts";

/** Archiving needs no device, so it does not wait long for one that is busy or hangs. */
const DEVICE_TIMEOUT_MS = 5_000;

export interface Archived {
  status: "archived";
  exitCode: 0;
  generationId: string;
  revision: number;
}

export function archive(flags: SessionFlags, context: CommandContext): Promise<Archived> {
  return withSession(flags, context, { command: "archive", accepts: ["idle"] }, async (open) => {
    if (open.live.teardown) await open.loadVariables().endRun(open.root, context);
    open.apply(archived());
    const { id, revision, target } = open.session;
    const serial = target.deviceSerial;
    try {
      const signal = AbortSignal.any([context.signal, AbortSignal.timeout(DEVICE_TIMEOUT_MS)]);
      await using device = await openDevice({
        ...context,
        root: open.root,
        signal,
        serial,
        label: "taphound generation archive",
      });
      await device.reset();
    } catch (error) {
      context.progress(`${serial} was left as it is: ${toFailure(error).message}`, "warn");
    }
    return { status: "archived", exitCode: 0, generationId: id, revision };
  });
}

export function render({ generationId }: Archived): string {
  return `Archived ${generationId}`;
}
