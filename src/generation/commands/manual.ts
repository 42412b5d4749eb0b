import * as v from "valibot";
import { ACTIONS } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { validate } from "../../platform/validate.ts";
import { withApp } from "../engine/attach.ts";
import { parseExpectFlag, parseStep } from "../proposal/parse.ts";
import { prepareStep } from "../proposal/prepare.ts";
import { proposeOverride, type StepAnswer } from "../proposal/propose.ts";
import type { ViewFlags } from "../proposal/view.ts";
import { actionChoices, askStep } from "../recorder/prompts.ts";
import { type SessionFlags, withSession } from "../session/with-session.ts";

/** A bridge has a command of its own. */
const MANUAL_ACTIONS = ACTIONS.filter((action) => action !== "bridge");

export interface ManualFlags extends SessionFlags, ViewFlags {
  action?: string;
  expect?: unknown;
}

export async function manual(flags: ManualFlags, context: CommandContext): Promise<StepAnswer> {
  const given = validate(v.optional(v.picklist(MANUAL_ACTIONS)), flags.action, "--action", "CONTEXT_INVALID");
  const expect = parseExpectFlag(flags.expect);
  return await withSession(flags, context, { command: "manual", accepts: ["idle"] }, (open) => {
    const { ask } = context;
    if (!ask) {
      throw new Failure("MANUAL_STEP_REQUIRED", "`generation manual` asks a person, and there is no terminal.", {
        hint: "Run it in a terminal, or propose the step with `taphound generation step`.",
      });
    }
    const variables = open.loadVariables();
    return withApp(open, { variables }, (attached) =>
      proposeOverride(attached, flags, async (screen) => {
        const action = given ?? (await ask.select("Which action?", actionChoices(MANUAL_ACTIONS)));
        const step = await askStep(action, { ask, screen, secrets: variables.secrets, externalFlows: [] });
        if (!step) throw new Failure("INTERRUPTED", "No step was chosen.");
        return prepareStep(open, parseStep({ ...step, expect }, "The step"), variables);
      }),
    );
  });
}
