// The project's files for a run: a plain Journey, or a source with Flows. There is never a config.
import { withVariables } from "./variables.ts";

export const FILE_FEATURES = ["Flow", "Flow in a Flow", "External Flow"];

const SOURCE = ".taphound/sources/soak.json";
const JOURNEY = ".taphound/journeys/soak.json";

export const plainProject = (name, launch, steps, more = {}) => ({
  files: { [JOURNEY]: { version: 1, name, launch, steps, ...more } },
  journey: JOURNEY,
  env: {},
  flags: [],
});

/** Gives the `files`, the `source` to resolve first if there is one, and the `journey`, `env` and `flags` to verify with. */
export function projectOf({ name, files: ownFiles }, { launch, steps: built }, random, features) {
  const written = built.map(({ fields }) => fields);
  const { steps, variables, ...values } = random.chance(0.4)
    ? withVariables(written, random, features)
    : { steps: structuredClone(written) };
  const external = random.chance(0.6) ? moveToExternalFlows(steps, features) : {};
  const project =
    steps.length > 1 && random.chance(0.3)
      ? splitIntoFlows({ name, launch, steps, variables }, random, features)
      : plainProject(name, launch, steps, { variables });
  return { ...project, ...values, files: { ...project.files, ...external, ...ownFiles } };
}

/** Changes each bridge in `steps` to name an External Flow, and returns the files of those. */
function moveToExternalFlows(steps, features) {
  const files = {};
  for (const step of steps) {
    if (step.steps) Object.assign(files, moveToExternalFlows(step.steps, features));
    if (!step.externalSteps) continue;
    const { description, escapedPackageName, externalSteps } = step;
    const name = `soak/${step.scenario}-${Bun.hash(JSON.stringify(externalSteps))}`;
    const flow = { version: 1, kind: "externalFlow", name, description, escapedPackageName, steps: externalSteps };
    files[`.taphound/flows/external/${name}.json`] = flow;
    Object.assign(step, { flow: name, externalSteps: undefined });
    features.add("External Flow");
  }
  return files;
}

function splitIntoFlows({ name, launch, steps, variables }, random, features) {
  const end = random.between(1, steps.length - 1);
  const middle = random.between(1, end);
  const flow = (flowName, fields) => ({
    [`.taphound/flows/${flowName}.json`]: { version: 1, kind: "flow", name: flowName, variables, ...fields },
  });
  const nested = middle < end;
  features.add("Flow");
  if (nested) features.add("Flow in a Flow");
  const includes = [nested ? "second" : "first"];
  const files = {
    ...flow("first", { includes: [], launch, steps: steps.slice(0, middle) }),
    ...(nested && flow("second", { includes: ["first"], steps: steps.slice(middle, end) })),
    [SOURCE]: { version: 1, kind: "journeySource", name, includes, variables, steps: steps.slice(end) },
  };
  return { files, source: SOURCE, journey: JOURNEY, env: {}, flags: [] };
}
