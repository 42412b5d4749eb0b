import process from "node:process";
import { identityOf, isAlive } from "../../platform/process-identity.ts";
import type { Attempt, Owner, Session } from "./schema.ts";

export function ownerOf(pid: number = process.pid): Owner {
  return { ownerPid: pid, ownerStarted: identityOf(pid).started };
}

export function isOwnerAlive({ ownerPid, ownerStarted }: Owner): boolean {
  return isAlive({ pid: ownerPid, started: ownerStarted });
}

/** An attempt that this process is about to make. */
export function newAttempt(subject: Omit<Attempt, "attemptId" | "ended" | keyof Owner>): Attempt {
  return { ...subject, attemptId: crypto.randomUUID(), ...ownerOf() };
}

/** The owner of the attempt or the replay that has begun and not ended. */
export function ownerOfWork({ inFlight, verification }: Session): Owner | undefined {
  if (inFlight) return inFlight.ended ? undefined : inFlight;
  return verification.status === "running" ? verification : undefined;
}
