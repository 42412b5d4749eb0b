import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { type Variables, VariablesSchema } from "../../journey/schema.ts";
import { placeholder } from "../../journey/template.ts";
import { unlessFailure } from "../../platform/failure.ts";
import { listFiles } from "../../platform/files.ts";
import { type Env, VARIABLE_PREFIX } from "../../platform/runtime.ts";
import { Secrets } from "../../secrets/secrets.ts";
import { parseJson, readText } from "../json-file.ts";
import { WORKSPACE } from "../layout.ts";

/**
 * The secrets that an earlier run may have left on the screen or in the log, for a command that has no Journey. A
 * variable that the project does not declare counts as secret, since a Journey elsewhere or a session may have made it so.
 */
export function projectSecrets(root: string, env: Env, standIn = placeholder): Secrets {
  return addProjectSecrets(new Secrets(), root, env, standIn);
}

export function addProjectSecrets(secrets: Secrets, root: string, env: Env, standIn = placeholder): Secrets {
  const declared = declarationsIn(root).flatMap((variables) => Object.entries(variables));
  const plain = new Set(declared.map(([name]) => name));
  for (const [name, { secret }] of declared) if (secret) plain.delete(name);

  for (const [variable, value = ""] of Object.entries(env)) {
    const name = variable.slice(VARIABLE_PREFIX.length);
    if (variable.startsWith(VARIABLE_PREFIX) && !plain.has(name)) secrets.add(value, standIn(name));
  }
  for (const [name, { secret, default: value = "" }] of declared) if (secret) secrets.add(value, standIn(name));
  return secrets;
}

function declarationsIn(root: string): Variables[] {
  const folders = [WORKSPACE.journeys, WORKSPACE.flows, WORKSPACE.sources].map((folder) => join(root, folder));
  return folders
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      listFiles(folder, (entry) => entry.isDirectory() || /\.json$/i.test(entry.name)).map((path) =>
        variablesOf(join(folder, path)),
      ),
    );
}

function variablesOf(path: string): Variables {
  // A Journey that is being edited must not keep anyone from looking at the screen.
  const document = unlessFailure(() => {
    const text = readText(path);
    return text.includes('"variables"') && parseJson(text, path);
  });
  return v.is(v.object({ variables: VariablesSchema }), document) ? document.variables : {};
}
