import type { CommandContext } from "../../platform/command-context.ts";
import { withApp } from "../engine/attach.ts";
import type { ViewFlags } from "../proposal/view.ts";
import { type Played, play } from "../repair/play.ts";
import { requireOwnNextStep, requireRepair, rewind } from "../repair/rewind.ts";
import { skipped } from "../session/transitions.ts";
import { type SessionFlags, withSession } from "../session/with-session.ts";

/** Plays a repair on, to its next failure or its end. */
export function playOn(flags: SessionFlags & ViewFlags & { skip?: boolean }, context: CommandContext): Promise<Played> {
  return withSession(flags, context, { command: "continue", accepts: ["idle"] }, async (open) => {
    requireRepair(open.session);
    if (flags.skip) requireOwnNextStep(open.session);
    await rewind(open);
    if (flags.skip) open.apply(skipped());
    const variables = open.loadVariables();
    return withApp(open, { variables }, (attached) => play(attached, requireRepair(open.session), flags));
  });
}
