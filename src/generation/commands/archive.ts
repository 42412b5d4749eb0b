import { openDevice } from "../../device/open.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { toFailure } from "../../platform/failure.ts";
import { requireIdle, unobserved } from "../session/schema.ts";
import { holdSession, type SessionFlags, tidyDevice } from "../session/with-session.ts";

/** Archiving needs no device, so it does not wait long for one that is busy or hangs. */
const TIDY_MS = 5_000;

export interface Archived {
  status: "archived";
  exitCode: 0;
  generationId: string;
  revision: number;
}

export async function archive(flags: SessionFlags, host: CommandContext): Promise<Archived> {
  using held = await holdSession(flags, host, "archive");
  requireIdle(held.session);
  held.update({ state: "archived", ...unobserved(held.session) });
  const serial = held.session.target.deviceSerial;
  try {
    const signal = AbortSignal.any([host.signal, AbortSignal.timeout(TIDY_MS)]);
    await using device = await openDevice({
      ...host,
      root: held.root,
      signal,
      serial,
      label: "taphound generation archive",
    });
    await tidyDevice(device);
  } catch (error) {
    host.progress(`${serial} was left as it is: ${toFailure(error).message}`, "warn");
  }
  return { status: "archived", exitCode: 0, generationId: flags.session, revision: held.session.revision };
}
