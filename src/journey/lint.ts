import { describeLocator, nestedLocators } from "../screen/locate.ts";
import type { Locator } from "../screen/locator-schema.ts";
import { expectationsOf, isNegative } from "./expectation-schema.ts";
import { ASSERT_TRUE } from "./maestro/script/capabilities.ts";
import type { Journey } from "./schema.ts";
import { holdsSteps, type Step } from "./step-schema.ts";
import { locatorsOf, placedSteps } from "./steps.ts";
import { unsetUses } from "./variable-uses.ts";

export interface LintFinding {
  rule: "asserts-nothing" | "only-conditional" | "bare-index" | "blind-point" | "undeclared-variable";
  /** The place inside the file, such as `steps.2.locator`. */
  path: string;
  message: string;
  hint: string;
}

/** Finds what lets a Journey pass without showing that the app works. */
export function lintJourney(journey: Journey): LintFinding[] {
  const { steps } = journey;
  return [...assertionFindings(steps), ...indexFindings(steps), ...pointFindings(steps), ...variableFindings(journey)];
}

function variableFindings(journey: Journey): LintFinding[] {
  return unsetUses(journey, Object.keys(journey.variables ?? {})).map(({ path, message, hint }) => ({
    rule: "undeclared-variable",
    path,
    message,
    hint,
  }));
}

function assertionFindings(steps: readonly Step[]): LintFinding[] {
  if (steps.some(alwaysAsserts)) return [];
  const hint = "Give a step an `expect` for what its action should bring about.";
  return steps.some(mayAssert)
    ? [
        {
          rule: "only-conditional",
          path: "steps",
          message: "every assertion is in a group, which may be skipped",
          hint,
        },
      ]
    : [
        {
          rule: "asserts-nothing",
          path: "steps",
          message: "the Journey asserts nothing: no expectation, and no change of Activity",
          hint,
        },
      ];
}

function alwaysAsserts(step: Step): boolean {
  const { before, after } = step.activity ?? {};
  if (step.expect || (after !== undefined && after !== before)) return true;
  // A loop with `while` passes only once its condition has ceased to hold.
  if (step.action === "repeat")
    return step.while ? !!step.while.locator && !step.times : step.steps.some(alwaysAsserts);
  if (step.action === "run") return step.capability === ASSERT_TRUE;
  if (step.action !== "group") return false;
  if (!step.when) return step.steps.some(alwaysAsserts);
  const { locator, absent } = step.when;
  return !!locator && !absent && step.steps.some((inner) => expectsGone(inner, locator));
}

/** A group that runs when an element is there, and expects it gone, ends without that element whether it runs or not. */
function expectsGone(step: Step, locator: Locator): boolean {
  return expectationsOf(step).some(
    (each) => each.type === "element" && isNegative(each) && describeLocator(each.locator) === describeLocator(locator),
  );
}

function mayAssert(step: Step): boolean {
  return alwaysAsserts(step) || (holdsSteps(step) && step.steps.some(mayAssert));
}

function indexFindings(steps: readonly Step[]): LintFinding[] {
  return placedSteps(steps).flatMap(({ path, step }) =>
    locatorsOf(step).flatMap((placed) => bareIndexes(placed.locator, `${path}.${placed.path}`)),
  );
}

/** A touch on an element fails if that is missing. One at a point of the display lands somewhere, whatever is there. */
function pointFindings(steps: readonly Step[]): LintFinding[] {
  const placed = placedSteps(steps);
  return placed.flatMap(({ path, step }, at): LintFinding[] => {
    const next = placed[at + 1]?.step;
    const isChecked =
      step.expect || ("activity" in step && step.activity?.after) || (next?.action === "wait" && next.expect);
    if (!("at" in step) || !step.at || step.locator || isChecked) return [];
    const message = `nothing shows what the touch at ${step.at.x},${step.at.y} of the display has hit`;
    const hint = "Give the step an `expect`, or a `locator` for the element that the point is in.";
    return [{ rule: "blind-point", path: `${path}.at`, message, hint }];
  });
}

function bareIndexes(locator: Locator, path: string): LintFinding[] {
  const nested = nestedLocators(locator).flatMap(([relation, inner]) => bareIndexes(inner, `${path}.${relation}`));
  if (locator.index === undefined || locator.evidence) return nested;
  const message = `${describeLocator(locator)} depends on a bare index, so it takes another element when the order changes`;
  const hint = "Tell the element apart by `text`, `has` or `within`; `taphound observe --outline` suggests how.";
  return [{ rule: "bare-index", path, message, hint }, ...nested];
}
