import { mayEndElsewhere } from "../../journey/apps.ts";
import { definitionOf, holdsSteps, type Step } from "../../journey/step-schema.ts";
import type { StepReport } from "../../report/report.ts";
import type { DeviceState, Session } from "./schema.ts";

export const AFTER_LAUNCH: DeviceState = { outsideApp: false };

/** The steps, with each group that ran replaced by its own. A group that has no report counts as skipped. */
export function stepsThatRan(steps: readonly Step[], reports: readonly StepReport[]): Step[] {
  return steps.flatMap((step, index) => {
    if (!holdsSteps(step)) return [step];
    const report = reports[index];
    if (report?.status !== "passed") return [];
    const inner = step.app ? step.steps.map((member) => ({ app: step.app, ...member })) : step.steps;
    const rounds = Array.from({ length: report.rounds ?? 1 }, () => inner);
    return stepsThatRan(rounds.flat(), report.steps ?? []);
  });
}

export function deviceStateAfter(
  before: DeviceState,
  steps: readonly Step[],
  reports: readonly StepReport[],
): DeviceState {
  return stepsThatRan(steps, reports).reduce<DeviceState>(
    ({ orientation, outsideApp }, step) => ({
      orientation: step.action === "rotate" ? step.orientation : orientation,
      outsideApp: definitionOf(step).runsAnywhere ? outsideApp : mayEndElsewhere(step),
    }),
    before,
  );
}

export function deviceStateOf({ deviceState, candidateSteps }: Session): DeviceState {
  return deviceState ?? deviceStateAfter(AFTER_LAUNCH, candidateSteps, []);
}
