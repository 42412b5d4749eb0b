import { withExternalFlow } from "../../journey/flows/bind-external.ts";
import { parseExternalFlow } from "../../journey/flows/schema.ts";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import { flattenSteps } from "../../journey/step-schema.ts";
import { hasEvidence, mapSteps } from "../../journey/steps.ts";
import { namesIn } from "../../journey/template.ts";
import { everyStepOf, unsetUses, variablesSetBy } from "../../journey/variable-uses.ts";
import { fillVariables, resolveVariables } from "../../journey/variables.ts";
import { Failure } from "../../platform/failure.ts";
import type { Env } from "../../platform/runtime.ts";
import type { Tools } from "../../platform/tools.ts";
import { evidentPasswords } from "../../secrets/typed-text.ts";
import type { Project } from "../../workspace/config.ts";
import { loadExternalFlow } from "../../workspace/flows/files.ts";
import type { JourneyFile } from "../../workspace/journeys/file.ts";
import { checkTools } from "../values/run-tool.ts";
import type { AppBuild } from "./app-build.ts";
import { checkProjectFiles } from "./project-files.ts";
import type { RunFlags } from "./rerun.ts";

/** All that a run needs and that can be checked without a device. */
export interface RunPlan {
  project: Project;
  file: Omit<JourneyFile, "path"> & { path?: string };
  /** The file's Journey with its External Flows written in. A step's variables are filled in as it runs. */
  journey: Journey;
  /** What the declared variables begin with. It may hold secrets. */
  values: ReadonlyMap<string, string>;
  secrets: ReadonlyMap<string, string>;
  /** Text that is known to be a password before the run, though no secret variable holds it. */
  passwords: readonly string[];
  build?: AppBuild;
  /** Why the `auto` backend must be `system-uiautomator` for this Journey, if it must. */
  needsDump?: string;
  /** Set by `verify` and `suite`. */
  flags?: RunFlags;
}

export function planRun(
  project: Project,
  file: RunPlan["file"],
  { assignments = new Map(), env, build }: { assignments?: ReadonlyMap<string, string>; env: Env; build?: AppBuild },
): RunPlan {
  const name = file.path ?? file.journey.name;
  const steps = mapSteps(file.journey.steps, (step) =>
    step.action === "bridge" && step.flow
      ? withExternalFlow(step, loadExternalFlow(project.root, step.flow).flow)
      : step,
  );
  const journey = { ...file.journey, steps };
  const { values, secrets } = resolveVariables(
    journey.variables,
    assignments,
    env,
    variablesSetBy(everyStepOf(journey)),
  );
  const [unset] = unsetUses(journey, values.keys());
  if (unset) throw new Failure("CONFIG_INVALID", `${name}: ${unset.path}: ${unset.message}.`, { hint: unset.hint });
  // A value of white space leaves a locator empty, which must not come to match everything.
  if (values.size > 0) {
    parseJourney(fillVariables(file.journey, values), `${name}, with its variables filled in`);
    for (const step of flattenSteps(file.journey.steps)) {
      if (step.action !== "bridge" || !step.flow) continue;
      const { flow, path } = loadExternalFlow(project.root, step.flow);
      parseExternalFlow(fillVariables(flow, values), `${path}, with its variables filled in`);
    }
  }
  checkProjectFiles(project.root, journey);
  const passwords = evidentPasswords(steps)
    .filter((text) => namesIn(text).every((variable) => values.has(variable)))
    .map((text) => fillVariables(text, values));
  const oldEvidence = hasEvidence(steps, 1);
  const needsDump = oldEvidence ? "the Journey has version 1 locator evidence, which covers long-clickable" : undefined;
  return { project, file, journey, values, secrets, passwords, build, needsDump };
}

/** Fails unless the Journey's `run` steps can and may run. Nothing is started. */
export function checkPlanTools({ project, journey }: RunPlan, tools: Tools | undefined): Promise<void> {
  const isSecret = (name: string): boolean => !!journey.variables?.[name]?.secret;
  return checkTools(everyStepOf(journey), { root: project.root, tools, values: { isSecret } });
}
