import { locatorOf, type Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { notFound } from "../../replay/index.ts";
import { withEvidence } from "../../screen/evidence.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { type Locator, RELATIONS } from "../../screen/locator-schema.ts";
import { clickableOf, isEnabled } from "../../screen/node.ts";
import { focusedFields, type Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";

/** The locators of what a step will touch on the present screen. */
export function touchedBy(step: Step): Locator[] {
  if (step.action === "drag") return [step.locator, step.to];
  if (step.action === "group") return [];
  const locator = step.action === "scrollTo" ? step.container : locatorOf(step);
  return locator ? [locator] : [];
}

/** The locator's one element. One under the keyboard counts, since a step closes that first. */
export function nodeFor(screen: Screen, locator: Locator): UiNode | undefined {
  const located = locate(screen, locator);
  const reachable = located.status === "found" || (located.status === "hidden" && located.why === "under the keyboard");
  return reachable ? located.node : undefined;
}

export function groupRuns({ when }: Extract<Step, { action: "group" }>, screen: Screen): boolean {
  return !!nodeFor(screen, when.locator) !== !!when.absent;
}

/** The text field that a node is, labels or wraps. */
export function fieldIn(node: UiNode): UiNode | undefined {
  const inside = (at: UiNode): UiNode[] => (at.editable ? [at] : at.children.flatMap(inside));
  const around = (at: UiNode | undefined): UiNode | undefined => (!at || at.editable ? at : around(at.parent));
  const [only, ...others] = inside(node);
  return around(node) ?? (others.length === 0 ? only : undefined);
}

/** The field that a typing step will fill, if that can be told from this screen. */
export function fieldFor(screen: Screen, locator: Locator | undefined): UiNode | undefined {
  if (!locator) return focusedFields(screen)[0];
  const node = nodeFor(screen, locator);
  return node && fieldIn(node);
}

/** Refuses a step whose target is missing, ambiguous, disabled or unable to take its action. */
export function checkTargets(step: Step, screen: Screen): void {
  const refuse = (message: string, extra = {}): never => {
    throw new Failure("ACTION_UNSUPPORTED", message, extra);
  };
  for (const [position, locator] of touchedBy(step).entries()) {
    const name = describeLocator(locator);
    const node = nodeFor(screen, locator);
    const located = locate(screen, locator);
    if (!node && located.status !== "found") {
      const { seen, extra } = notFound(screen, locator, located);
      refuse(`${name}: ${seen}.`, { hint: extra.hint, details: { candidates: extra.candidates?.() ?? [] } });
    }
    if (!node) continue;
    if (!isEnabled(node)) refuse(`${name} is disabled.`);
    // Some views take gestures without saying so. An expectation shows whether this one does.
    const lack = position === 0 && !step.expect && lackOf(step, node);
    if (lack)
      refuse(`${name} is not ${lack}.`, { hint: "Pick another target, or add an `expect` that proves the effect." });
  }
  if ((step.action === "inputText" || step.action === "clearText") && !step.locator) {
    const { length } = focusedFields(screen);
    if (length !== 1) {
      refuse(`${step.action} needs one focused text field, and ${length || "none"} has focus.`, {
        hint: "Give the step a `locator`, or click the field first.",
      });
    }
  }
}

function lackOf({ action }: Step, node: UiNode): string | undefined {
  const orAbove = (at: UiNode | undefined, test: (node: UiNode) => unknown): boolean =>
    !!at && (!!test(at) || orAbove(at.parent, test));
  const orBelow = (at: UiNode, test: (node: UiNode) => unknown): boolean =>
    !!test(at) || at.children.some((child) => orBelow(child, test));
  if (action === "swipe" || action === "scrollTo") {
    const scrolls = (at: UiNode): boolean => at.scrollable;
    return orAbove(node, scrolls) || orBelow(node, scrolls) ? undefined : "scrollable";
  }
  if (action !== "click" && action !== "bridge") return undefined;
  // The rows of an AdapterView and the content of a web page take clicks without saying so.
  const takesClicks =
    clickableOf(node) ||
    orAbove(node, (at) => at.selected || at.checked !== undefined || /(List|Grid|Web)View$/.test(at.className ?? "")) ||
    orBelow(node, (at) => at.clickable || at.editable);
  return takesClicks ? undefined : "clickable";
}

/** Gives each indexed locator that a step acts by the evidence of what it picks on this screen. */
export function withTargetEvidence(step: Step, filled: Step, screen: Screen): Step {
  const bound: Record<string, unknown> = { ...step };
  const keys =
    step.action === "scrollTo"
      ? ["container"]
      : ["locator", "triggerLocator", ...(step.action === "drag" ? ["to"] : [])];
  for (const key of keys) {
    const live = (filled as unknown as Record<string, Locator | undefined>)[key];
    if (live) bound[key] = copyEvidence(withEvidence(screen, live), bound[key] as Locator);
  }
  return bound as unknown as Step;
}

/** `from` is `to` with its variables filled in, so only the evidence may be taken from it. */
function copyEvidence(from: Locator, to: Locator): Locator {
  const copy = { ...to, ...(from.evidence && { evidence: from.evidence }) };
  for (const relation of RELATIONS) {
    const [source, target] = [from[relation], to[relation]];
    if (source && target) copy[relation] = copyEvidence(source, target);
  }
  return copy;
}
