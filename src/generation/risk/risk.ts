import type { InteractionPolicy, PolicyAction } from "../../context/store/schema.ts";
import { describeStep } from "../../journey/describe.ts";
import type { Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { quote } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { clickableOf, labelChildren, shortId } from "../../screen/node.ts";
import { holds } from "../../screen/rect.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import { fieldIn, groupRuns, nodeFor } from "../proposal/targets.ts";
import { riskyWordIn } from "./risky-words.ts";

/** A swipe over less than this share of the screen may be taken for a tap. */
const TAP_SHARE = 0.05;

export interface Rules {
  policy: InteractionPolicy;
  riskyWords?: readonly string[];
}

/**
 * Why the step needs the user's approval, if it does. It fails for a forbidden one. `screen` is what the step will
 * act on; without it, a target can be rated only by what its locator says.
 */
export function riskOf(step: Step, screen: Screen | undefined, rules: Rules): string | undefined {
  const listed = listedRisk(step, rules.policy);
  if (step.action !== "group") return listed ?? targetRisk(step, screen, rules);
  // Only a group's first step acts on the screen that is there now.
  const shows = screen && groupRuns(step, screen);
  const inner = step.steps.map((member, index) => {
    const risk = riskOf(member, shows && index === 0 ? screen : undefined, rules);
    return risk && `in its ${describeStep(member)}, ${risk}`;
  });
  return listed ?? inner.find(Boolean);
}

/** The names by which a policy can restrict a step, and those by which it can allow it. */
function namesOf(step: Step): { restricts: PolicyAction[]; allows?: PolicyAction[] } {
  const { action } = step;
  const only = (name: PolicyAction) => ({ restricts: [name, action], allows: [name] });
  const also = (name: PolicyAction) => ({ restricts: [action, name], allows: [action, name] });
  if (action === "group") return { restricts: [action] };
  if (action === "doubleClick" || action === "drag" || action === "bridge") return also("click");
  if (action === "pressKey" && (step.key === "enter" || step.key === "center")) return only("pressEnter");
  if (action === "pressKey" && step.key === "back") return also("back");
  if (action === "relaunch" && step.clearState) return only("clearState");
  if (action === "relaunch" && step.url) return only("openLink");
  return only(action);
}

function listedRisk(step: Step, policy: InteractionPolicy): string | undefined {
  const { restricts, allows } = namesOf(step);
  const opensLinkToo = step.action === "relaunch" && step.clearState && step.url;
  const linkRisk = opensLinkToo ? listedRisk({ ...step, clearState: false }, policy) : undefined;
  for (const name of restricts) refuseForbidden(name, policy);
  const listed = restricts.find((name) => policy.confirmationRequiredActions.includes(name));
  if (listed) return `the policy asks for confirmation of ${listed}`;
  const allowed = !allows || allows.some((name) => policy.allowedActions.includes(name));
  return allowed ? linkRisk : `the policy does not allow ${allows[0]} by name`;
}

export function refuseForbidden(name: PolicyAction, policy: InteractionPolicy): void {
  if (!policy.forbiddenActions.includes(name)) return;
  throw new Failure("ACTION_FORBIDDEN", `The Project Context's interaction policy forbids ${name}.`);
}

/** Why what the step touches is risky, if it is. */
export function targetRisk(step: Step, screen: Screen | undefined, { riskyWords }: Rules): string | undefined {
  for (const { locator, node } of pressedBy(step, screen)) {
    const word = riskyWordIn([...wordsOfLocator(locator), ...(node ? wordsOfNode(node) : [])], riskyWords);
    if (word) return `its target says ${quote(word)}`;
    if (!node && !statesLabel(locator)) return "its target cannot be seen yet, and its locator gives no exact text";
  }
  return undefined;
}

/** What the step may set off as a click would. A target that cannot be seen yet has no `node`. */
function pressedBy(step: Step, screen: Screen | undefined): { locator?: Locator; node?: UiNode }[] {
  const at = (locator: Locator) => ({ locator, node: screen && nodeFor(screen, locator) });
  const unless = (locator: Locator | undefined, harmless: (node: UiNode) => unknown) =>
    (locator ? [at(locator)] : []).filter(({ node }) => node && !harmless(node));
  switch (step.action) {
    case "click":
    case "longClick":
    case "doubleClick":
      return [at(step.locator)];
    case "drag":
      return [at(step.locator), at(step.to)];
    case "bridge":
      return [at(step.triggerLocator)];
    case "inputText":
    case "clearText":
      return unless(step.locator, fieldIn);
    case "pressKey": {
      const focused = ["enter", "center", "space"].includes(step.key) ? (screen?.nodes ?? []) : [];
      return focused.filter((node) => node.focused && !node.editable).map((node) => ({ node }));
    }
    case "swipe": {
      const { from, to } = step;
      if (!from || !to) {
        if (step.locator || step.distancePercent >= TAP_SHARE) return unless(step.locator, (node) => node.scrollable);
      } else if (Math.hypot(from.x - to.x, from.y - to.y) >= TAP_SHARE) return [];
      if (!screen) return [{}];
      const { width, height } = screen.tree.display;
      const point = { x: (from?.x ?? 0.5) * width, y: (from?.y ?? 0.5) * height };
      return screen.nodes.filter((node) => node.clickable && holds(node.bounds, point)).map((node) => ({ node }));
    }
    default:
      return [];
  }
}

function wordsOfLocator(locator: Locator | undefined): string[] {
  if (!locator) return [];
  const { resourceId, text, contentDescription, label, has } = locator;
  const own = [resourceId && shortId(resourceId), text, contentDescription, label];
  return [...own.flatMap((words) => words ?? []), ...wordsOfLocator(has)];
}

function statesLabel(locator: Locator | undefined): boolean {
  if (!locator || (locator.match ?? "exact") !== "exact") return false;
  return !!(locator.text ?? locator.contentDescription ?? locator.label);
}

/** The names of an element, of the control that takes its tap or that it wraps, and of their labels and icons. */
function wordsOfNode(target: UiNode): string[] {
  const wrapped = target.scrollable ? [] : target.children.filter((child) => child.clickable && !target.clickable);
  const controls = [target, clickableOf(target) ?? [], wrapped].flat();
  const icons = (node: UiNode): UiNode[] =>
    node.scrollable
      ? []
      : node.children.filter((child) => !child.clickable).flatMap((child) => [child, ...icons(child)]);
  return controls.flatMap((control) =>
    [
      control.resourceId && shortId(control.resourceId),
      // What a user typed into a field is no name of it.
      ...[control, ...labelChildren(control)].map((node) => (node.editable ? undefined : node.text)),
      ...[control, ...icons(control)].map((node) => node.contentDescription),
    ].flatMap((words) => words ?? []),
  );
}
