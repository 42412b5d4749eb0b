import type { CommandContext } from "../../platform/command-context.ts";
import { withApp } from "../engine/attach.ts";
import { observeSettled, type View, type ViewFlags, viewOf } from "../proposal/view.ts";
import { type SessionFlags, withSession } from "../session/with-session.ts";
import { revisionLine, textOf } from "./text.ts";

export interface Observed extends View {
  status: "observed";
  exitCode: 0;
  generationId: string;
}

export function observe(flags: SessionFlags & ViewFlags, context: CommandContext): Promise<Observed> {
  return withSession(flags, context, { command: "observe", accepts: ["idle"] }, async (open) => {
    const variables = open.loadVariables();
    const observation = await withApp(open, { variables }, (attached) => observeSettled(attached, flags));
    const view = viewOf(observation, flags, variables.secrets);
    return { status: "observed", exitCode: 0, generationId: open.session.id, ...view };
  });
}

export function render(answer: Observed): string {
  return textOf([revisionLine(answer)], answer);
}
