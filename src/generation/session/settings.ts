import type { Settings } from "../../journey/flows/settings.ts";
import { type Journey, VariablesSchema } from "../../journey/schema.ts";
import { everyStepOf, variablesSetBy } from "../../journey/variable-uses.ts";
import { parseAssignments, resolveVariables } from "../../journey/variables.ts";
import type { Env } from "../../platform/runtime.ts";
import { validate } from "../../platform/validate.ts";

export interface SettingsFlags {
  clearState?: boolean;
  var?: string[];
  secret?: string[];
}

/** The variables that the steps of a session's Base Flow set. */
export function setBy(base: Journey | undefined): Set<string> {
  return variablesSetBy(base ? everyStepOf(base) : []);
}

/** The settings of a new Journey: its Base Flow's, and over them the flags'. */
export function settingsOf(flags: SettingsFlags, env: Env, base?: Journey): Settings {
  const variables = { ...base?.variables };
  for (const name of flags.secret ?? []) variables[name] = { ...variables[name], secret: true };
  // Here `--var` declares its variable, so any name will do.
  const named = Object.fromEntries((flags.var ?? []).map((flag) => [flag.split("=", 1)[0], {}]));
  const assignments = parseAssignments(flags.var ?? [], [named]);
  for (const [name, value] of assignments) if (!variables[name]?.secret) variables[name] = { default: value };
  validate(VariablesSchema, variables, "--var and --secret");
  // Fails for a secret on the command line.
  resolveVariables(variables, assignments, env, setBy(base));
  const launch = flags.clearState ? { ...base?.launch, clearState: true } : base?.launch;
  return {
    ...(base?.tags && { tags: base.tags }),
    ...(base?.order && { order: base.order }),
    ...(launch && { launch }),
    ...(base?.setup && { setup: base.setup }),
    ...(base?.teardown && { teardown: base.teardown }),
    ...(Object.keys(variables).length > 0 && { variables }),
  };
}
