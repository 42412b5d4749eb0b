/** The parts that the answers of several commands share, as text for a person. */
import type { View } from "../proposal/view.ts";
import type { Session } from "../session/schema.ts";

export type Line = string | false | null | undefined;

type Shown = Pick<Partial<View>, "outline" | "warnings" | "screenshotPath">;

/** A command's own lines, then the screen and the warnings. */
export function textOf(lines: readonly Line[], { outline = [], warnings = [], screenshotPath }: Shown = {}): string {
  return [...lines, ...outline, ...warnings.map(warningLine), screenshotPath && `Screenshot: ${screenshotPath}`]
    .filter(Boolean)
    .join("\n");
}

export function warningLine(warning: string): string {
  return `Warning: ${warning}`;
}

export function revisionLine({ activity, binding }: Partial<View>): Line {
  return binding && `Revision ${binding.baseRevision}${activity ? `, on ${activity}` : ""}`;
}

export function stateText(
  session: Pick<Session, "state" | "publication" | "verification" | "pendingConfirmation">,
): string {
  const { state, publication, verification, pendingConfirmation } = session;
  if (publication.status === "published") return `published as ${publication.journeyPath}`;
  if (state !== "active") return state;
  if (pendingConfirmation) return "waiting for confirmation";
  return verification.status === "running" ? "finalizing" : state;
}
