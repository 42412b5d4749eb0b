import type { InteractionPolicy } from "../../context/store/schema.ts";
import { runsOn } from "../../journey/actions/group.ts";
import { describeStep } from "../../journey/describe.ts";
import { definitionOf, holdsSteps, type Step } from "../../journey/step-schema.ts";
import { type PolicyAction, policyNamesOf, touchedBy } from "../../journey/steps.ts";
import { Failure } from "../../platform/failure.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { focusedFields, type Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import { fieldIn, nodeFor } from "../proposal/targets.ts";
import type { OpenSession } from "../session/with-session.ts";
import { isSearchField, riskOfLocator, riskOfNode } from "./control.ts";

export interface Rules {
  policy: InteractionPolicy;
  riskyWords?: readonly string[];
}

export function rulesOf(open: OpenSession): Rules {
  return { policy: open.session.target.interactionPolicy, riskyWords: open.project().config.riskyWords };
}

/**
 * Why the step needs the user's approval, if it does. It fails for a forbidden one. `screen` is what the step will
 * act on; without it, a target can be rated only by what its locator says.
 */
export function riskOf(step: Step, screen: Screen | undefined, rules: Rules): string | undefined {
  const listed = listedRisk(step, policyOn(screen, rules.policy));
  if (!holdsSteps(step)) return listed ?? targetRisk(step, screen, rules);
  // Only a group's first step acts on the screen that is there now.
  const shows = screen && step.action === "group" && runsOn(screen, step);
  const inner = step.steps.map((member, index) => {
    const risk = riskOf(member, shows && index === 0 ? screen : undefined, rules);
    return risk && `in its ${describeStep(member)}, ${risk}`;
  });
  return listed ?? inner.find(Boolean);
}

/** Enter may send a form, so it needs allowing by name. In a search box it only searches, and is a key like any other. */
function policyOn(screen: Screen | undefined, policy: InteractionPolicy): InteractionPolicy {
  const { allowedActions } = policy;
  const fields = screen && allowedActions.includes("pressKey") ? focusedFields(screen) : [];
  const searches = fields.length > 0 && fields.every(isSearchField);
  return searches ? { ...policy, allowedActions: [...allowedActions, "pressEnter"] } : policy;
}

function listedRisk(step: Step, policy: InteractionPolicy): string | undefined {
  const parts = policyNamesOf(step);
  const names = parts.flatMap(({ restricts }) => restricts);
  for (const name of names) refuseForbidden(name, policy);
  const listed = names.find((name) => policy.confirmationRequiredActions.includes(name));
  if (listed) return `the policy asks for confirmation of ${listed}`;
  const unlisted = parts.find(({ allows }) => allows && !allows.some((name) => policy.allowedActions.includes(name)));
  return unlisted?.allows && `${unlisted.allows[0]} is not one of the actions that are allowed without asking`;
}

export function refuseForbidden(name: PolicyAction, policy: InteractionPolicy): void {
  if (!policy.forbiddenActions.includes(name)) return;
  throw new Failure("ACTION_FORBIDDEN", `The Project Context's interaction policy forbids ${name}.`);
}

/** Why what the step touches is risky, if it is. */
export function targetRisk(step: Step, screen: Screen | undefined, { riskyWords = [] }: Rules): string | undefined {
  for (const { locator, node } of pressedBy(step, screen)) {
    const risk = screen && node ? riskOfNode(screen, node, riskyWords) : riskOfUnseen(locator, riskyWords);
    if (risk) return risk;
  }
  return undefined;
}

function riskOfUnseen(locator: Locator | undefined, riskyWords: readonly string[]): string | undefined {
  if (!locator) return "the layout does not show what is at the point that it touches";
  const risk = riskOfLocator(locator, riskyWords);
  return (
    risk ?? (statesLabel(locator) ? undefined : "its target cannot be seen yet, and its locator gives no exact text")
  );
}

/** What the step may set off as a click would. A target that cannot be seen yet has no `node`. */
function pressedBy(step: Step, screen: Screen | undefined): { locator?: Locator; node?: UiNode }[] {
  const named = touchedBy(step).flatMap(({ locator, role }) => {
    const node = screen && nodeFor(screen, locator);
    const presses =
      role === "click" ||
      role === "press" ||
      // Typing begins with a tap, and a swipe that scrolls nothing may be taken for one.
      (role === "field" && node && !fieldIn(node)) ||
      (role === "swipe" && node && !node.scrollable);
    return presses ? [{ locator, node }] : [];
  });
  return [...named, ...(definitionOf(step).mayPress?.(step, screen) ?? []).map((node) => ({ node }))];
}

function statesLabel(locator: Locator): boolean {
  if ((locator.match ?? "exact") !== "exact") return false;
  return !!(locator.text ?? locator.contentDescription ?? locator.label);
}
