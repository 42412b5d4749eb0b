/** Makes a Journey of a flow's steps. */
import type { Launch } from "../launch-schema.ts";
import type { DraftStep } from "./block.ts";

export interface Assembled {
  setup?: DraftStep[];
  launch?: Launch;
  steps: DraftStep[];
  teardown?: DraftStep[];
}

/** `beginsAfresh` is false for a flow that goes on from whatever is on the screen. */
export function assemble(
  drafts: DraftStep[],
  closing: DraftStep[],
  needsOutput: boolean,
): { parts: Assembled; beginsAfresh: boolean } {
  const [steps, teardown] = [finished(drafts, needsOutput), finished(closing, needsOutput)];
  const first = steps.findIndex(({ action }) => action !== "run" && action !== "setDevice" && action !== "stopApp");
  const starts = steps[first]?.action === "relaunch";
  const afterScripts = steps.findIndex(({ action }) => action !== "run");
  const leading = steps.splice(0, starts ? first + 1 : afterScripts < 0 ? steps.length : afterScripts);
  const setup = leading.filter(({ action }) => action === "run");
  const launch = starts ? launchOf(leading) : undefined;
  if (launch?.extras) withholdExtras(steps);
  return {
    parts: {
      ...(setup.length > 0 && { setup }),
      ...(launch && { launch }),
      steps: atLeastOne(steps),
      ...(teardown.length > 0 && { teardown }),
    },
    beginsAfresh: starts && !leading.some((step) => step.action === "relaunch" && step.keepRunning),
  };
}

/** A list of steps must not be empty, so one that is gets a step that does nothing. */
function atLeastOne(steps: DraftStep[]): DraftStep[] {
  return steps.length > 0 ? steps : [{ action: "wait", giveUpAfterMs: 1 }];
}

/** Without the settled scripts, unless they are needed, and without a group that held nothing else. */
function finished(drafts: readonly DraftStep[], needsOutput: boolean): DraftStep[] {
  return drafts.flatMap(({ settled, ...step }) => {
    if (!step.steps) return settled && !needsOutput ? [] : [step as DraftStep];
    const steps = finished(step.steps, needsOutput);
    if (steps.length === 0 && step.action === "group") return [];
    return [{ ...step, steps: atLeastOne(steps) } as DraftStep];
  });
}

/** What a flow does to the device and the app before its first start is the Journey's starting state. */
function launchOf(leading: readonly DraftStep[]): Launch {
  const launch: Launch = {};
  for (const step of leading) {
    if (step.action !== "setDevice" && step.action !== "relaunch" && step.action !== "stopApp") continue;
    const { action, permissions, files, keepRunning: _, ...rest } = step as Extract<DraftStep, { action: "relaunch" }>;
    if (step.action !== "setDevice") Object.assign(launch, rest);
    else if (Object.keys(rest).length > 0) launch.device = { ...launch.device, ...rest };
    if (files) launch.files = [...(launch.files ?? []), ...files];
    const keepsEarlier = !rest.clearState && !(permissions && "all" in permissions);
    launch.permissions = { ...(keepsEarlier && launch.permissions), ...permissions } as Launch["permissions"];
  }
  return launch;
}

/** A `relaunch` inherits the Journey's extras, but a later launchApp has only its own. */
function withholdExtras(steps: readonly DraftStep[]): void {
  for (const step of steps) {
    if (step.action === "relaunch") step.extras ??= {};
    withholdExtras(step.steps ?? []);
  }
}
