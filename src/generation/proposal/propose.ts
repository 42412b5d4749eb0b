import { describeStep } from "../../journey/describe.ts";
import { flattenSteps, type Step } from "../../journey/step-schema.ts";
import { touchedBy } from "../../journey/steps.ts";
import { quote, shorten } from "../../platform/text.ts";
import { now } from "../../platform/time.ts";
import { textOf } from "../../screen/node.ts";
import type { Screen } from "../../screen/screen.ts";
import type { Attached } from "../engine/attach.ts";
import { currentSample, explain } from "../engine/look.ts";
import { type Challenged, raiseChallenge } from "../risk/challenge.ts";
import { riskOf, rulesOf } from "../risk/risk.ts";
import { deviceStateOf } from "../session/device-state.ts";
import { attemptStep, type NeedsRecovery, type Succeeded } from "./attempt.ts";
import { boundStepOf, type Proposal } from "./evidence.ts";
import { Freshness } from "./freshness.ts";
import { checkAgainstSnapshot, runnable, storable, withActivityBefore } from "./prepare.ts";
import { asRefusal } from "./refusal.ts";
import { checkTargets, nodeFor } from "./targets.ts";
import { observeSettled, type ViewFlags } from "./view.ts";

export type StepAnswer = Succeeded | NeedsRecovery | Challenged;

/** Checks a step against the live screen and the policy. Then it runs the step, or raises a challenge for it. */
export async function propose(attached: Attached, given: Proposal, flags: ViewFlags): Promise<StepAnswer> {
  const { open, app, variables } = attached;
  const checkedFrom = now();
  const freshness = new Freshness(attached, given.snapshot);
  const filled = runnable(given.step, variables);
  let proposal: Proposal;
  try {
    const sample = await freshness.checkAllowingClocks(await currentSample(app), filled, "targets");
    const step = withActivityBefore(given.step, sample, app.packageName, deviceStateOf(open.session));
    const risk = !given.standsFor && riskOf(filled, sample.screen, rulesOf(open));
    checkTargets(filled, sample.screen);
    proposal = { ...given, step: storable(step, sample.screen, variables) };
    if (risk) {
      await freshness.checkAllowingClocks(sample, filled, "everyText");
      const { source } = proposal;
      const snapshot = variables.secrets.maskData(proposal.snapshot);
      const ticking = [...freshness.clocks];
      const what = riskSummary(filled, sample.screen, snapshot.activity, risk);
      const summary = variables.secrets.mask(`${what} It runs for real now, and finalize will do it again.`);
      const subject = { version: 1, proposal: boundStepOf(proposal), snapshot, source, ticking } as const;
      return raiseChallenge(open, subject, summary, variables);
    }
  } catch (error) {
    throw asRefusal(await explain(app, error));
  }
  return await attemptStep(attached, { ...proposal, freshness, checkedFrom }, flags);
}

/** For a step that a person or a flag gives: takes a snapshot, and proposes the step that `stepFor` makes for it. */
export async function proposeOverride(
  attached: Attached,
  flags: ViewFlags,
  stepFor: (screen: Screen) => Step | Promise<Step>,
): Promise<StepAnswer> {
  const { sample, snapshot, binding } = await observeSettled(attached, {});
  const step = await stepFor(sample.screen);
  checkAgainstSnapshot(step, snapshot);
  return await propose(attached, { step, snapshot, binding, source: "manualOverride" }, flags);
}

/** What the user is asked about. */
export function riskSummary(step: Step, screen: Screen, activity: string, risk: string): string {
  const [target] = touchedBy(step);
  const node = target && nodeFor(screen, target.locator);
  const label = node && !node.editable && (textOf(node) ?? node.contentDescription);
  const what = flattenSteps([step]).map(describeStep).join("; ");
  const named = label && !what.includes(quote(label)) ? ` (${quote(shorten(label, 120))})` : "";
  return `${what}${named} on ${activity}: ${risk}.`;
}
