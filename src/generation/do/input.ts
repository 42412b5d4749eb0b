import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { flattenSteps, MAX_STEPS, type Step } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure } from "../../platform/failure.ts";
import { isJsonText } from "../../platform/fields.ts";
import { envNameOf } from "../../platform/runtime.ts";
import { addProjectSecrets } from "../../workspace/journeys/secrets.ts";
import { bindExternalFlow, withBoundFlow } from "../proposal/bridges.ts";
import { parseProposals, readInput } from "../proposal/parse.ts";
import { runnable } from "../proposal/prepare.ts";
import { JourneyVariables } from "../secrets/variables.ts";
import { settingsOf } from "../session/settings.ts";
import type { DoFlags } from "./do.ts";
import type { OpenJourney } from "./save.ts";

const HINT = `A step looks like {"action":"click","locator":{"text":"Search"}}. A list of them counts from 0 here.`;

/** The variables that the steps may use: those of `--var`, of the environment, and of the Journey that they are saved to. */
export function variablesFor(
  root: string,
  journey: OpenJourney | undefined,
  flags: DoFlags,
  { env, typedPasswords }: CommandContext,
): JourneyVariables {
  const key = `do ${journey?.path ?? ""}`;
  const typed = typedPasswords?.get(key) ?? new Map<string, string>();
  typedPasswords?.set(key, typed);
  const earlier = Object.entries(journey?.existing?.variables ?? {});
  // The password that an earlier command saved is stored nowhere, and later steps can do without it.
  const known = earlier.filter(([name, declared]) => env[envNameOf(name)] || (declared.default ?? typed.get(name)));
  const remembered = [...typed.keys()].map((name) => [name, { secret: true }]);
  const declared = { ...Object.fromEntries([...remembered, ...known]), ...settingsOf(flags, env).variables };
  const variables = new JourneyVariables(declared, env, typed);
  for (const [name] of earlier) variables.reserved.add(name);
  addProjectSecrets(variables.secrets, root, env);
  return variables;
}

/** The steps of a generation's proposal, with each secret as its variable and each bridge's External Flow written in. */
export async function readSteps(
  given: string,
  root: string,
  variables: JourneyVariables,
  { readStdin }: CommandContext,
): Promise<Step[]> {
  if (given !== "-" && !isJsonText(given) && (given.length > 255 || !existsSync(resolve(root, given)))) {
    throw new Failure("CONFIG_INVALID", "STEPS is neither JSON nor a file.", { hint: HINT });
  }
  try {
    const steps = parseProposals(await readInput(given, root, readStdin, "STEPS"), HINT);
    if (flattenSteps(steps).length > MAX_STEPS) {
      throw new Failure("CONFIG_INVALID", `STEPS: must hold at most ${MAX_STEPS} steps`);
    }
    if (flattenSteps(steps).some(({ action }) => action === "run")) {
      throw new Failure("CONFIG_INVALID", "`do` acts on the device only, and takes no `run` step.", {
        hint: "Run the tool with `taphound run`, or write the step into a Journey for `verify`.",
      });
    }
    return steps.map((step, at) => {
      const flows = step.action === "bridge" && step.flow ? [bindExternalFlow(root, step.flow)] : [];
      const adopted = variables.adopt(
        step.action === "bridge" ? withBoundFlow(root, step, flows) : step,
        steps.slice(0, at),
      );
      runnable(adopted, variables);
      return adopted;
    });
  } catch (error) {
    // Generation has the original TapHound's code for bad input, and `do` has no Context to blame.
    if (!(error instanceof Failure) || error.code !== "CONTEXT_INVALID") throw error;
    const hint = error.hint === new Failure(error.code, "").hint ? HINT : error.hint;
    throw new Failure("CONFIG_INVALID", error.message, { hint });
  }
}
