import { nestedLocators } from "../screen/locate.ts";
import type { Locator } from "../screen/locator-schema.ts";
import { POLICY_VARIANTS } from "./actions/definition.ts";
import { expectationDefinitionOf, expectationsOf, hearsToasts } from "./expectation-schema.ts";
import { type LocatorRole, locatorsIn, type PlacedLocator, withValueAt } from "./keys.ts";
import type { Journey } from "./schema.ts";
import { ACTIONS, type Action, type AnyStep, definitionOf, holdsSteps, type Step } from "./step-schema.ts";

/** What an interaction policy can name. */
export const POLICY_ACTIONS = [...ACTIONS, ...POLICY_VARIANTS] as const;

export type PolicyAction = (typeof POLICY_ACTIONS)[number];

/** The actions that a new Project Context lets generation take unasked. */
export const ALLOWED_BY_DEFAULT: Action[] = ACTIONS.filter((action) => definitionOf({ action }).policy === "allow");

const TOUCHED: readonly LocatorRole[] = ["click", "press", "field", "swipe", "container"];

/** The step's own locators, then those of its expectations. Those of the steps inside it are left out. */
export function locatorsOf(step: AnyStep): PlacedLocator[] {
  const expected = expectationsOf(step).flatMap((expectation, at) =>
    locatorsIn(expectation, expectationDefinitionOf(expectation)).map((placed) => ({
      ...placed,
      path: `expect.${Array.isArray(step.expect) ? `${at}.` : ""}${placed.path}`,
    })),
  );
  return [...locatorsIn(step, definitionOf(step)), ...expected];
}

/** The locators of what a step touches on the screen that it begins on. */
export function touchedBy(step: AnyStep): PlacedLocator[] {
  return locatorsOf(step).filter(({ role }) => TOUCHED.includes(role));
}

/** A copy of the step with another locator at a path that `locatorsOf` gave. */
export function withLocator<S extends AnyStep>(step: S, path: string, locator: Locator): S {
  return withValueAt(step, path, locator);
}

/** Whether it edits a text field: that of its locator, or else the focused one. */
export function editsField(step: AnyStep): boolean {
  return Object.values(definitionOf(step).locators ?? {}).includes("field");
}

/** The steps directly inside a group or a bridge. */
export function innerStepsOf(step: AnyStep): readonly AnyStep[] {
  const { inner } = definitionOf(step);
  return (inner && (step as { [Key in typeof inner]?: AnyStep[] })[inner]) ?? [];
}

/** Every step with its place under `path`, each group or bridge followed by the steps inside it. */
export function placedSteps(steps: readonly AnyStep[], path = "steps"): { path: string; step: AnyStep }[] {
  return steps.flatMap((step, at) => [
    { path: `${path}.${at}`, step },
    ...placedSteps(innerStepsOf(step), `${path}.${at}.${definitionOf(step).inner}`),
  ]);
}

export function expectsToast(steps: readonly AnyStep[]): boolean {
  return placedSteps(steps).some(({ step }) => expectationsOf(step).some(hearsToasts));
}

/** Whether another app is meant to be in front after the step. For a group, that is so only if it ran. */
export function leavesApp(step: AnyStep): boolean {
  if (!holdsSteps(step)) return definitionOf(step).leavesApp?.(step) ?? false;
  const last = step.steps.at(-1);
  return last !== undefined && leavesApp(last);
}

/** Whether the step may begin while another app is in front, because it starts the app. */
export function bringsAppBack(step: AnyStep): boolean {
  return definitionOf(step).bringsAppBack ?? false;
}

/** One thing that a step does, as a policy sees it. Any name can restrict it, and one of `allows` must allow it. */
export interface PolicyNames {
  restricts: PolicyAction[];
  /** Undefined if it needs no allowing. */
  allows?: PolicyAction[];
}

/** What a policy must say yes to, all of it. The steps inside a group have their own. */
export function policyNamesOf(step: AnyStep): PolicyNames[] {
  // To work another app is what a bridge does, so what a policy says of bridges holds for it too.
  const worksOtherApp = "app" in step && step.app && (holdsSteps(step) || !definitionOf(step).onlyLooks);
  const asBridge: PolicyNames[] = worksOtherApp ? [{ restricts: ["bridge"], allows: ["bridge"] }] : [];
  return [...ownPolicyNames(step), ...asBridge];
}

function ownPolicyNames(step: AnyStep): PolicyNames[] {
  const { policy, countsAs, alsoCountsAs } = definitionOf(step);
  if (policy === "inner") return [{ restricts: [step.action] }];
  const variants = countsAs?.(step) ?? [];
  if (variants.length > 0) return variants.map((name) => ({ restricts: [name, step.action], allows: [name] }));
  const alias = alsoCountsAs?.(step);
  const names = alias ? [step.action, alias] : [step.action];
  return [{ restricts: names, allows: names }];
}

/** A copy of the steps with each, inside groups too, passed through `change`. */
export function mapSteps(steps: readonly Step[], change: (step: Step) => Step): Step[] {
  return steps.map((step) => change(holdsSteps(step) ? { ...step, steps: mapSteps(step.steps, change) } : step));
}

/** Whether any locator of the steps, at any depth, has evidence of that version. */
export function hasEvidence(steps: readonly AnyStep[], version: number): boolean {
  const has = (locator: Locator): boolean =>
    locator.evidence?.version === version || nestedLocators(locator).some(([, nested]) => has(nested));
  return placedSteps(steps).some(({ step }) => locatorsOf(step).some(({ locator }) => has(locator)));
}

/** The project's files that a Journey puts on the device, each with its place in the Journey. */
export function filesSentBy({ launch, steps }: Pick<Journey, "launch" | "steps">): { path: string; from: string }[] {
  return [{ path: "launch", step: launch ?? {} }, ...placedSteps(steps)].flatMap(({ path, step }) =>
    (("files" in step && step.files) || []).map(({ from }, at) => ({ path: `${path}.files.${at}.from`, from })),
  );
}
