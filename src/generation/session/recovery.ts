import { isOwnerAlive, ownerOfWork } from "./owner.ts";
import type { Session } from "./schema.ts";

/** What is known about work that failed or was cut short. */
export interface Recovery {
  available: boolean;
  kind: "step" | "verification" | null;
  actionMayHaveExecuted: boolean;
  attemptOutcome: "failed" | "cancelled" | "unknown" | null;
  requiredDecision: "retry" | null;
  ownerAlive: boolean | null;
}

export function recoveryOf(session: Session): Recovery {
  const owner = ownerOfWork(session);
  const available = session.state === "recoveryRequired";
  const ended = session.inFlight?.ended;
  return {
    available,
    kind: available ? (session.inFlight ? "step" : "verification") : null,
    actionMayHaveExecuted: available && (ended?.acted ?? true),
    attemptOutcome: available ? (ended?.outcome ?? "unknown") : null,
    requiredDecision: available ? "retry" : null,
    ownerAlive: owner ? isOwnerAlive(owner) : null,
  };
}
