import type { CommandContext } from "../../platform/command-context.ts";
import { type FailureData, toFailure } from "../../platform/failure.ts";
import { byText, count } from "../../platform/text.ts";
import type { Session } from "../session/schema.ts";
import { readSession, rootOf, sessionIds } from "../session/store.ts";
import { stateText, textOf } from "./text.ts";

export interface Listed {
  status: "listed";
  exitCode: 0;
  /** Oldest first. */
  sessions: Session[];
  /** The sessions that cannot be read. */
  invalid?: { id: string; failure: FailureData }[];
}

export function list(flags: { project?: string }, context: CommandContext): Listed {
  const root = rootOf(flags, context);
  const sessions: Session[] = [];
  const invalid: NonNullable<Listed["invalid"]> = [];
  for (const id of sessionIds(root)) {
    try {
      sessions.push(readSession(root, id));
    } catch (error) {
      invalid.push({ id, failure: toFailure(error).toJSON() });
    }
  }
  sessions.sort(byText((each) => each.variables.timestamp));
  return { status: "listed", exitCode: 0, sessions, invalid: invalid.length > 0 ? invalid : undefined };
}

export function render({ sessions, invalid = [] }: Listed): string {
  const line = (session: Session): string =>
    `${session.id}  ${session.variables.timestamp}  ${count(session.candidateSteps.length, "step")}, ${stateText(session)}`;
  const lines = [...sessions.map(line), ...invalid.map(({ id, failure }) => `${id}  ${failure.message}`)];
  return textOf(lines) || "There is no generation session.";
}
