import { DEFAULT_RETURN_TIMEOUT_MS, SCENARIO_DESCRIPTIONS } from "../../journey/actions/bridge.ts";
import type { BridgeStep } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { validate } from "../../platform/validate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { withApp } from "../engine/attach.ts";
import { parseExpectFlag } from "../proposal/parse.ts";
import { prepareStep } from "../proposal/prepare.ts";
import { proposeOverride, type StepAnswer } from "../proposal/propose.ts";
import type { ViewFlags } from "../proposal/view.ts";
import { type SessionFlags, withSession } from "../session/with-session.ts";

export interface BridgeFlags extends SessionFlags, ViewFlags {
  scenario: BridgeStep["scenario"];
  triggerLocator: unknown;
  description?: string;
  returnTimeoutMs?: number;
  escapeTimeoutMs?: number;
  flow?: string;
  expect?: unknown;
}

export async function bridge(flags: BridgeFlags, context: CommandContext): Promise<StepAnswer> {
  const given = bridgeOf(flags);
  return await withSession(flags, context, { command: "bridge", accepts: ["idle"] }, (open) => {
    const variables = open.loadVariables();
    const step = prepareStep(open, given, variables);
    return withApp(open, { variables }, (attached) => proposeOverride(attached, flags, () => step));
  });
}

function bridgeOf(flags: BridgeFlags): BridgeStep {
  const { scenario, returnTimeoutMs = DEFAULT_RETURN_TIMEOUT_MS, escapeTimeoutMs, flow } = flags;
  const description = flags.description ?? SCENARIO_DESCRIPTIONS[scenario];
  if (!description) throw new Failure("CONTEXT_INVALID", "--scenario custom needs a --description.");
  return {
    action: "bridge",
    scenario,
    description,
    triggerLocator: validate(LocatorSchema, flags.triggerLocator, "--trigger-locator", "CONTEXT_INVALID"),
    returnTimeoutMs,
    escapeTimeoutMs,
    flow,
    expect: parseExpectFlag(flags.expect),
    replayMode: "manual",
  };
}
