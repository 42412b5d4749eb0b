import type * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import type { Env } from "../../platform/runtime.ts";
import { validate } from "../../platform/validate.ts";
import { RUN_PATHS, resolvePath, specProblem, unknownNameProblem } from "../run/template.ts";
import type { Tool } from "../tool.ts";
import { ManifestSchema } from "./manifest-schema.ts";

type Manifest = v.InferOutput<typeof ManifestSchema>;

export interface ManifestPlace {
  source: string;
  /** The manifest's folder. A built-in manifest has none. */
  folder?: string;
  root: string;
  env: Env;
}

export const MANIFEST_HINT = "Correct the manifest; docs/reference/harness.md describes its format.";

/** Reads a manifest as data: nothing that it names is run, or even opened. */
export function toolOf(value: unknown, { source, folder, root, env }: ManifestPlace): Tool {
  const manifest = validate(ManifestSchema, value, source, "CONFIG_INVALID", MANIFEST_HINT);
  const folders: Record<string, string> = folder ? { tool_dir: folder } : {};
  for (const [name, each] of Object.entries(manifest.folders)) {
    folders[name] = resolvePath(root, (each.env && env[each.env]) || each.path, env);
  }
  const ids = new Set<string>();
  for (const [index, capability] of manifest.capabilities.entries()) {
    const problem = ids.has(capability.id)
      ? `id: ${capability.id} is given twice`
      : capabilityProblem(capability, manifest, Object.keys(folders), !folder);
    if (problem)
      throw new Failure("CONFIG_INVALID", `${source}: capabilities.${index}.${problem}`, { hint: MANIFEST_HINT });
    ids.add(capability.id);
  }
  return {
    name: manifest.name,
    displayName: manifest.display_name ?? manifest.name,
    category: manifest.category,
    description: manifest.description,
    file: folder && source,
    capabilities: manifest.capabilities.map(({ id, summary, side_effect, input_schema, examples, ...rest }) => ({
      id,
      name: id.slice(id.indexOf(".") + 1),
      summary,
      tool: manifest.name,
      sideEffect: side_effect,
      // A misspelt key such as `dry_run` must not be dropped in silence.
      inputSchema: input_schema.properties
        ? { ...input_schema, additionalProperties: input_schema.additionalProperties ?? false }
        : input_schema,
      examples,
      backend: rest.backend,
      requires: [...manifest.requires, ...rest.requires],
      folders,
    })),
  };
}

function capabilityProblem(
  { backend, input_schema, requires }: Manifest["capabilities"][number],
  manifest: Manifest,
  folders: string[],
  builtIn: boolean,
): string | undefined {
  const values = Object.keys(input_schema.properties ?? {});
  const taken = values.find((name) => RUN_PATHS.includes(name) || folders.includes(name));
  if (taken) return `input_schema.properties.${taken}: {${taken}} already names a path; choose another name`;
  for (const { program, path } of [...manifest.requires, ...requires]) {
    const unknown = unknownNameProblem(program ?? path ?? "", folders);
    if (unknown) return `requires: ${unknown}`;
  }
  if (backend.kind === "builtin")
    return builtIn ? undefined : 'backend.kind: expected "command", "script" or "subprocess"';
  const problem =
    backend.kind === "script" ? unknownNameProblem(backend.target, folders) : specProblem(backend, values, folders);
  return problem && `backend: ${problem}`;
}
