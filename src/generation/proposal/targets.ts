import type { LocatorRole } from "../../journey/keys.ts";
import type { Step } from "../../journey/step-schema.ts";
import { editsField, touchedBy, withLocator } from "../../journey/steps.ts";
import { Failure } from "../../platform/failure.ts";
import { notFound } from "../../replay/index.ts";
import { foreignWindowAt, pointOnDisplay } from "../../screen/aim.ts";
import { withEvidence } from "../../screen/evidence.ts";
import { fieldsNamedBy } from "../../screen/fields.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { type Locator, RELATIONS } from "../../screen/locator-schema.ts";
import { clickableOf, isEnabled } from "../../screen/node.ts";
import { focusedFields, type Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";

/** The locator's one element. One under the keyboard counts, since a step closes that first. */
export function nodeFor(screen: Screen, locator: Locator): UiNode | undefined {
  const located = locate(screen, locator);
  const reachable = located.status === "found" || (located.status === "hidden" && located.why === "under the keyboard");
  return reachable ? located.node : undefined;
}

export function fieldLocatorOf(step: Step): Locator | undefined {
  return touchedBy(step).find(({ role }) => role === "field")?.locator;
}

export function editsFocusedField(step: Step): boolean {
  return editsField(step) && !fieldLocatorOf(step);
}

/** The one text field that a node is, labels or wraps. */
export function fieldIn(node: UiNode): UiNode | undefined {
  const [only, ...others] = fieldsNamedBy(node);
  return node.editable ? node : others.length === 0 ? only : undefined;
}

/** The field that a step with this locator will edit, if that can be told from this screen. */
export function fieldFor(screen: Screen, locator: Locator | undefined): UiNode | undefined {
  if (!locator) return focusedFields(screen)[0];
  const node = nodeFor(screen, locator);
  return node && fieldIn(node);
}

/** Refuses a step whose target is missing, ambiguous, disabled or unable to take its action. */
export function checkTargets(step: Step, screen: Screen): void {
  for (const { locator, role } of touchedBy(step)) {
    const name = describeLocator(locator);
    const node = nodeFor(screen, locator) ?? requireFound(screen, locator);
    if (!isEnabled(node) && !("force" in step && step.force))
      throw new Failure("ACTION_UNSUPPORTED", `${name} is disabled.`);
    // Some views take gestures without saying so. An expectation shows whether this one does.
    const lacking = !step.expect && lackingAbility(role, node);
    if (lacking) {
      throw new Failure("ACTION_UNSUPPORTED", `${name} is not ${lacking}.`, {
        hint: "Pick another target, or add an `expect` that proves the effect.",
      });
    }
  }
  checkPoint(step, screen);
  const focused = focusedFields(screen).length;
  if (editsFocusedField(step) && focused !== 1) {
    const message = `${step.action} needs one focused text field, and ${focused || "none"} has focus.`;
    throw new Failure("ACTION_UNSUPPORTED", message, { hint: "Give the step a `locator`, or click the field first." });
  }
}

/** The keyboard has Enter and the navigation bar has Back, and a point must be no way round a policy on those. */
export function checkPoint(step: Step, screen: Screen): void {
  const at = "at" in step && !step.locator && step.at;
  const window = at && foreignWindowAt(screen, pointOnDisplay(screen, at));
  if (!window) return;
  const what = window.kind === "keyboard" ? "the keyboard" : "a window of Android's";
  throw new Failure("ACTION_UNSUPPORTED", `The point ${at.x},${at.y} is on ${what}, not on the app.`, {
    hint: "Use `hideKeyboard` first, or `pressKey` or `back` for a key.",
  });
}

function requireFound(screen: Screen, locator: Locator): UiNode {
  const located = locate(screen, locator);
  if (located.status === "found") return located.node;
  const { seen, extra } = notFound(screen, locator, located);
  throw new Failure("ACTION_UNSUPPORTED", `${describeLocator(locator)}: ${seen}.`, {
    hint: extra.hint,
    details: { candidates: extra.candidates?.() ?? [] },
  });
}

function lackingAbility(role: LocatorRole, node: UiNode): "scrollable" | "clickable" | undefined {
  type Test = (node: UiNode) => boolean;
  const hereOrAbove = (at: UiNode | undefined, test: Test): boolean =>
    !!at && (test(at) || hereOrAbove(at.parent, test));
  const hereOrBelow = (at: UiNode, test: Test): boolean =>
    test(at) || at.children.some((child) => hereOrBelow(child, test));
  if (role === "swipe" || role === "container") {
    const scrolls: Test = (at) => at.scrollable;
    return hereOrAbove(node, scrolls) || hereOrBelow(node, scrolls) ? undefined : "scrollable";
  }
  if (role !== "click") return undefined;
  // The rows of an AdapterView and the content of a web page take clicks without saying so.
  const takesClicks =
    clickableOf(node) ||
    hereOrAbove(
      node,
      (at) => at.selected || at.checked !== undefined || /(List|Grid|Web)View$/.test(at.className ?? ""),
    ) ||
    hereOrBelow(node, (at) => at.clickable || at.editable);
  return takesClicks ? undefined : "clickable";
}

/** Gives each indexed target the evidence of the element that it picks on this screen. */
export function withTargetEvidence(step: Step, screen: Screen, fill: (locator: Locator) => Locator): Step {
  return touchedBy(step).reduce(
    (bound, { path, locator }) => withLocator(bound, path, copyEvidence(withEvidence(screen, fill(locator)), locator)),
    step,
  );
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
