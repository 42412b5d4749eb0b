/** The forms that a step takes on its way from a proposal into a Journey. */

import { appOf } from "../../journey/apps.ts";
import { definitionOf, flattenSteps, holdsSteps, MAX_STEPS, type Step } from "../../journey/step-schema.ts";
import { bringsAppBack } from "../../journey/steps.ts";
import { Failure } from "../../platform/failure.ts";
import { isPermissionPrompt, type ScreenSample } from "../../replay/index.ts";
import type { Screen } from "../../screen/screen.ts";
import { holdsSecret } from "../../secrets/conceal.ts";
import { withoutPasswords } from "../secrets/passwords.ts";
import type { JourneyVariables } from "../secrets/variables.ts";
import type { DeviceState } from "../session/schema.ts";
import type { SessionStore } from "../session/store.ts";
import { withBoundFlow } from "./bridges.ts";
import { parseStep } from "./parse.ts";
import { stale } from "./refusal.ts";
import type { Snapshot } from "./snapshot.ts";
import { withTargetEvidence } from "./targets.ts";

/** All that needs no screen: the limit on steps, the step's variables, and a bridge's External Flow. */
export function prepareStep({ root, session }: SessionStore, given: Step, variables: JourneyVariables): Step {
  if (flattenSteps([...session.candidateSteps, given]).length > MAX_STEPS) {
    throw new Failure("CONTEXT_INVALID", `A Journey holds at most ${MAX_STEPS} steps.`, { hint: "Finalize this one." });
  }
  return variables.adopt(given.action === "bridge" ? withBoundFlow(root, given, session.externalFlows) : given);
}

export function checkAgainstSnapshot(step: Step, { activity, windowHierarchy }: Snapshot): void {
  const before = step.activity?.before;
  if (before && before !== activity) throw stale(`activity.before is ${before}, but the snapshot shows ${activity}.`);
  if (windowHierarchy.status !== "incomplete" || definitionOf(step).needsNoTarget) return;
  const { diagnostics, recovery } = windowHierarchy;
  throw new Failure("WINDOW_HIERARCHY_INCOMPLETE", diagnostics.map(({ message }) => message).join(" "), {
    hint: "Observe again once the popup has gone, or use `generation start --backend driver`. A `back` step closes a field's suggestions, but behind other popups it reaches the Activity.",
    details: { diagnostics, recovery },
  });
}

/** The step with the Activity that it begins on. Fails if another app is in front, unless the step comes back from it. */
export function withActivityBefore(
  step: Step,
  { foreground }: ScreenSample,
  packageName: string,
  { outsideApp }: DeviceState,
): Step {
  // Each device has its own launcher, so its Activity is not stored.
  if (outsideApp && (bringsAppBack(step) || definitionOf(step).runsAnywhere))
    return { ...step, activity: { ...step.activity, before: undefined } };
  const app = appOf(step);
  // Another app's Activities differ between its versions, so they are not stored either. A group waits for its app.
  if (app && (app === foreground.packageName || holdsSteps(step) || isPermissionPrompt(foreground))) return step;
  if (app) {
    throw new Failure("PACKAGE_ESCAPE", `${foreground.packageName} is in front, not ${app}.`, {
      hint: "A step's `app` is the one that is in front before it.",
    });
  }
  if (foreground.packageName === packageName || isPermissionPrompt(foreground)) {
    return { ...step, activity: { before: foreground.activity, ...step.activity } };
  }
  throw new Failure("PACKAGE_ESCAPE", `${foreground.packageName} is in front, not ${packageName}.`, {
    hint: outsideApp
      ? `Give the step "app": "${foreground.packageName}" to act there, or bring the app back with \`relaunch\` or \`openLink\`.`
      : "Bring the app back; in a session, `taphound generation undo --steps 0` replays the steps so far.",
  });
}

/** The step as it may be stored before it runs: with variables for its passwords, and evidence for its indexes. */
export function storable(step: Step, screen: Screen, variables: JourneyVariables): Step {
  const hidden = withoutPasswords(step, screen, variables);
  if (holdsSecret(hidden, variables.secrets)) {
    throw new Failure(
      "CONTEXT_INVALID",
      "The step holds a secret, or a part of one, in a spelling that no variable can stand for.",
      {
        hint: `Write \${NAME} in its place. For another spelling, such as one escaped for a link, set TAPHOUND_VAR_OTHER to it and write \${OTHER}.`,
      },
    );
  }
  const bound = withTargetEvidence(hidden, screen, (locator) => variables.fill(locator));
  return parseStep(bound, "The step, with its secrets as variables");
}

/** The step with its variables' values. One of them may leave a locator empty, so it is checked again. */
export function runnable(step: Step, variables: JourneyVariables): Step {
  return parseStep(variables.fill(step), "The step, with its variables filled in");
}
