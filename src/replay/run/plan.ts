import { resolve } from "node:path";
import { withExternalFlow } from "../../journey/flows/bind-external.ts";
import { parseExternalFlow } from "../../journey/flows/schema.ts";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import { hasEvidence, mapSteps } from "../../journey/steps.ts";
import { fillVariables, resolveVariables } from "../../journey/variables.ts";
import { sha256 } from "../../platform/hash.ts";
import type { Env } from "../../platform/runtime.ts";
import { evidentPasswords } from "../../secrets/typed-text.ts";
import type { Project } from "../../workspace/config.ts";
import { loadExternalFlow } from "../../workspace/flows/files.ts";
import type { JourneyFile } from "../../workspace/journeys/file.ts";
import { readBytes } from "../../workspace/json-file.ts";

const MAX_APK_BYTES = 2 ** 31 - 1;

/** All that a run needs and that can be checked without a device. */
export interface RunPlan {
  project: Project;
  file: Omit<JourneyFile, "path"> & { path?: string };
  /** The file's Journey with its External Flows written in and its variables filled in. It may hold secrets. */
  journey: Journey;
  secrets: ReadonlyMap<string, string>;
  /** Text that is known to be a password before the run, though no secret variable holds it. */
  passwords: readonly string[];
  apk?: Apk;
  /** Why the `auto` backend must be `system-uiautomator` for this Journey, if it must. */
  needsDump?: string;
}

export interface Apk {
  path: string;
  sha256: string;
}

export function readApk(project: Project, path: string): Apk {
  const absolute = resolve(project.root, path);
  return { path: absolute, sha256: sha256(readBytes(absolute, { maxBytes: MAX_APK_BYTES })) };
}

export function planRun(
  project: Project,
  file: RunPlan["file"],
  { assignments = new Map(), env, apk }: { assignments?: ReadonlyMap<string, string>; env: Env; apk?: Apk },
): RunPlan {
  const { values, secrets } = resolveVariables(file.journey.variables, assignments, env);
  // A value of white space leaves a locator empty, which must not come to match everything.
  const source = `${file.path ?? file.journey.name}, with its variables filled in`;
  const filled = values.size > 0 ? parseJourney(fillVariables(file.journey, values), source) : file.journey;
  const steps = mapSteps(filled.steps, (step) => {
    if (step.action !== "bridge" || !step.flow) return step;
    const { flow, path } = loadExternalFlow(project.root, step.flow);
    return withExternalFlow(
      step,
      parseExternalFlow(fillVariables(flow, values), `${path}, with its variables filled in`),
    );
  });
  const journey = { ...filled, steps };
  const oldEvidence = hasEvidence(steps, 1);
  const needsDump = oldEvidence ? "the Journey has version 1 locator evidence, which covers long-clickable" : undefined;
  return { project, file, journey, secrets, passwords: evidentPasswords(journey.steps), apk, needsDump };
}
