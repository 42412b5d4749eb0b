/** Which app a step is in, and which may be in front after it. */
import { expectationsOf, isOnScreen } from "./expectation-schema.ts";
import { type AnyStep, holdsSteps, type Step } from "./step-schema.ts";
import { bringsAppBack, leavesApp } from "./steps.ts";

/** The `app` that the step itself names. */
export function appOf(step: AnyStep): string | undefined {
  return "app" in step ? step.app : undefined;
}

/** The package that an `activity` expectation of the step wants in front. */
export function awaitedApp(step: AnyStep): string | undefined {
  return expectationsOf(step).find(({ type, packageName }) => type === "activity" && packageName)?.packageName;
}

/** Whether the step may end with another app in front, and mean to. */
export function mayEndElsewhere(step: Step): boolean {
  return leavesApp(step) || !!awaitedApp(step) || (!!appOf(step) && !bringsAppBack(step));
}

/**
 * The apps in which the first of `steps` may begin. After one that may be passed over, so may the next, and after the
 * last come those `beyond`. `enclosing` is the app of the group that holds them.
 */
export function appsAhead(steps: readonly Step[], enclosing?: string, beyond: readonly string[] = []): string[] {
  const apps = new Set<string>();
  for (const step of steps) {
    const app = appOf(step) ?? enclosing;
    if (app) apps.add(app);
    if (holdsSteps(step)) for (const inner of appsAhead(step.steps, app)) apps.add(inner);
    const mayBePassedOver = holdsSteps(step)
      ? !!(step.action === "group" ? step.when : step.while)
      : step.action === "run";
    if (!mayBePassedOver) return [...apps];
  }
  return [...apps.union(new Set(beyond))];
}

export interface Whereabouts {
  /** The app under test. */
  own: string;
  /** The other app that the step is in, by its own key or its group's. */
  other: string | undefined;
  /** Those in which the next step may begin. */
  ahead: readonly string[];
  /** For a step that only wraps others: those that the last step that ran may have led to. */
  ledTo?: readonly string[];
}

/** The apps of which one must be in front after the step. The first is the one that a failure names. */
export function appsAfter(step: Step, { own, other, ahead, ledTo }: Whereabouts): string[] {
  // Outside another app, files of the original TapHound may have a `packageName` that it ignored.
  const named = awaitedApp(step) ?? (other && expectationsOf(step).find((each) => each.packageName)?.packageName);
  if (named) return [named];
  const here = (bringsAppBack(step) ? undefined : other) ?? own;
  // An element must be judged in one app: it is absent from every other.
  if (expectationsOf(step).some(isOnScreen)) return [here];
  return [...new Set([...(ledTo ?? [here]), own, ...ahead])];
}
