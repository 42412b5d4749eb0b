import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { type Recovery, recoveryOf } from "../session/recovery.ts";
import { recovered } from "../session/transitions.ts";
import { type SessionFlags, withSession } from "../session/with-session.ts";

export interface Recovered {
  status: "recovered";
  exitCode: 0;
  generationId: string;
  revision: number;
  actionMayHaveExecuted: boolean;
  previousAttemptOutcome: Recovery["attemptOutcome"];
}

/** Acknowledges an attempt that failed or was cut short. It repeats nothing, and adds no step. */
export function recover(flags: SessionFlags, context: CommandContext): Promise<Recovered> {
  const accepts = ["failed", "challengedAfterFailure", "interrupted", "idle", "challenged"] as const;
  return withSession(flags, context, { command: "recover", accepts }, (open) => {
    const { id, inFlight, verification } = open.session;
    const { available, actionMayHaveExecuted, attemptOutcome } = recoveryOf(open.session);
    if (!available) throw new Failure("INVALID_TRANSITION", "The session has nothing to recover from.");
    // A killed attempt has saved no evidence, so the state holds the only record of it and of its approval.
    const record = { version: 1, inFlight, verification, at: new Date().toISOString() };
    open.addFile(`evidence/recoveries/${crypto.randomUUID()}/recovery.json`, JSON.stringify(record));
    open.apply(recovered());
    return {
      status: "recovered",
      exitCode: 0,
      generationId: id,
      revision: open.session.revision,
      actionMayHaveExecuted,
      previousAttemptOutcome: attemptOutcome,
    };
  });
}

export function render({ actionMayHaveExecuted }: Recovered): string {
  return actionMayHaveExecuted ? "Recovered. The action may have run: observe before you repeat it." : "Recovered.";
}
