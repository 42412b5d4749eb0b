import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { requireOpen, UNVERIFIED, unobserved } from "../session/schema.ts";
import { holdSession, type SessionFlags } from "../session/with-session.ts";
import { type Recovery, recoveryOf } from "./status.ts";

export interface Recovered {
  status: "recovered";
  exitCode: 0;
  generationId: string;
  revision: number;
  actionMayHaveExecuted: boolean;
  previousAttemptOutcome: Recovery["attemptOutcome"];
}

/** Acknowledges an attempt that failed or was cut short. It repeats nothing, and adds no step. */
export async function recover(flags: SessionFlags, host: CommandContext): Promise<Recovered> {
  using held = await holdSession(flags, host, "recover");
  const { session } = held;
  requireOpen(session);
  const { available, actionMayHaveExecuted, attemptOutcome } = recoveryOf(session);
  if (!available) throw new Failure("INVALID_TRANSITION", "The session has nothing to recover from.");
  // The attempt leaves the state, and with it the only record of a killed one's approval.
  const audit = {
    version: 1,
    inFlight: session.inFlight,
    verification: session.verification,
    at: new Date().toISOString(),
  };
  held.addFolder(`evidence/recoveries/${crypto.randomUUID()}`, [["recovery.json", JSON.stringify(audit)]]);
  held.update({ state: "active", inFlight: null, pendingConfirmation: null, ...UNVERIFIED, ...unobserved(session) });
  return {
    status: "recovered",
    exitCode: 0,
    generationId: session.id,
    revision: held.session.revision,
    actionMayHaveExecuted,
    previousAttemptOutcome: attemptOutcome,
  };
}
