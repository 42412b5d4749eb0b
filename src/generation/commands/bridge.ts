import * as v from "valibot";
import { ExpectSchema } from "../../journey/expectation-schema.ts";
import { ACTIONS, type BridgeStep, type Step } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { validate } from "../../platform/validate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import { DEFAULT_RETURN_TIMEOUT_MS, SCENARIO_DESCRIPTIONS } from "../proposal/bridges.ts";
import { parseStep } from "../proposal/parse.ts";
import { checkAgainstSnapshot, prepareStep, propose, type StepAnswer } from "../proposal/propose.ts";
import type { ViewFlags } from "../proposal/snapshot.ts";
import { StepPrompts } from "../recorder/prompts.ts";
import { JourneyVariables } from "../secrets/variables.ts";
import { type Live, onDevice } from "../session/attach.ts";
import { requireIdle } from "../session/schema.ts";
import { boundProject, holdSession, type SessionFlags } from "../session/with-session.ts";
import { observeNow } from "./observe.ts";

interface OverrideFlags extends SessionFlags, ViewFlags {
  expect?: unknown;
}

export interface BridgeFlags extends OverrideFlags {
  scenario: BridgeStep["scenario"];
  triggerLocator: unknown;
  description?: string;
  returnTimeoutMs?: number;
  escapeTimeoutMs?: number;
  flow?: string;
}

export async function bridge(flags: BridgeFlags, host: CommandContext): Promise<StepAnswer> {
  const { scenario, returnTimeoutMs = DEFAULT_RETURN_TIMEOUT_MS, escapeTimeoutMs, flow } = flags;
  const triggerLocator = validate(LocatorSchema, flags.triggerLocator, "--trigger-locator", "CONTEXT_INVALID");
  const expect = expectationOf(flags);
  const description = flags.description ?? SCENARIO_DESCRIPTIONS[scenario];
  if (!description) throw new Failure("CONTEXT_INVALID", "--scenario custom needs a --description.");
  const given = {
    action: "bridge",
    scenario,
    description,
    triggerLocator,
    returnTimeoutMs,
    escapeTimeoutMs,
    flow,
    expect,
  } as const;
  using held = await holdSession(flags, host, "bridge");
  requireIdle(held.session);
  const project = boundProject(held, flags, host);
  const variables = JourneyVariables.of(held.session, host.env);
  const step = prepareStep(held, { ...given, replayMode: "manual" }, variables);
  return await onDevice({ held, project, variables }, host, (live) => observeAndPropose(live, flags, async () => step));
}

export async function manual(flags: OverrideFlags & { action?: string }, host: CommandContext): Promise<StepAnswer> {
  const actions = v.picklist(ACTIONS.filter((name) => name !== "bridge"));
  const action = validate(v.optional(actions), flags.action, "--action", "CONTEXT_INVALID");
  const expect = expectationOf(flags);
  const { ask } = host;
  using held = await holdSession(flags, host, "manual");
  requireIdle(held.session);
  if (!ask) {
    throw new Failure("MANUAL_STEP_REQUIRED", "`generation manual` asks a person, and there is no terminal.", {
      hint: "Run it in a terminal, or propose the step with `taphound generation step`.",
    });
  }
  const project = boundProject(held, flags, host);
  const variables = JourneyVariables.of(held.session, host.env);
  return await onDevice({ held, project, variables }, host, (live) =>
    observeAndPropose(live, flags, async (screen) => {
      const prompts = new StepPrompts(ask, screen, variables.secrets);
      const step = await prompts.step(action ?? (await prompts.action()));
      if (!step) throw new Failure("INTERRUPTED", "No step was chosen.");
      return prepareStep(held, parseStep({ ...step, expect }, "The step"), variables);
    }),
  );
}

function expectationOf({ expect }: OverrideFlags): Step["expect"] {
  return validate(v.optional(ExpectSchema), expect, "--expect", "CONTEXT_INVALID");
}

/** Observes, and proposes a step that is bound to that very snapshot. */
async function observeAndPropose(
  live: Live,
  flags: ViewFlags,
  stepFor: (screen: Screen) => Promise<Step>,
): Promise<StepAnswer> {
  const { sample, snapshot, binding } = await observeNow(live, {});
  const step = await stepFor(sample.screen);
  checkAgainstSnapshot(step, snapshot);
  return propose(live, { step, snapshot, binding, source: "manualOverride" }, flags);
}
