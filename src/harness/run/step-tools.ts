/** Runs the project's capabilities for the `run` steps of a Journey. What they print stays in memory: no bundle is made. */

import { isMaestroScript } from "../../journey/maestro/script/capabilities.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { isObject, parseExact } from "../../platform/exact-json.ts";
import { Failure } from "../../platform/failure.ts";
import { withoutJourneyVariables } from "../../platform/runtime.ts";
import type { OpenTool, ToolResult, Tools } from "../../platform/tools.ts";
import { credentialsIn, redactor } from "../redaction/redact.ts";
import type { ProcessSpec } from "../registry/manifest-schema.ts";
import { requireUnchanged } from "../registry/pinned-scripts.ts";
import { findCapability, loadRegistry, type Registry } from "../registry/registry.ts";
import { requireMet } from "../registry/requirements.ts";
import type { DeclaredCapability, Input } from "../tool.ts";
import { type Job, jsonPrintedBy, runSubprocess, start } from "./backends.ts";
import { prepareInput } from "./input.ts";
import { authorize, type Permissions } from "./permissions.ts";
import { previewFolder } from "./preview-folder.ts";
import { textOf } from "./program.ts";
import { namesIn } from "./template.ts";

export interface StepToolOptions {
  /** A server's own, which it loaded at its start. Without it the project's manifests are loaded, and `folders`'. */
  registry?: Registry;
  folders?: string[];
  previewDir?: string;
  permissions: Permissions;
}

type ProcessCapability = DeclaredCapability & { backend: ProcessSpec };

/** The tools of one command. The user is asked about an external write once, before any step has run. */
export function stepTools(options: StepToolOptions, context: CommandContext): Tools {
  const allowed = new Set<string>();
  const env = withoutJourneyVariables(context.env);
  let { registry } = options;
  // A server's model can write a script into a Journey, so there the user decides which hosts a script may call.
  const allowRequest = async ({ url }: { url: string }): Promise<void> => {
    const { origin } = new URL(url);
    if (!options.registry || allowed.has(origin)) return;
    const summary = `A script in the Journey calls ${origin}.`;
    await authorize({ id: "maestro.http", sideEffect: "external_write", summary }, options.permissions, () => ({
      origin,
    }));
    allowed.add(origin);
  };
  return {
    async open(id, { root, input, keepsSecret }): Promise<OpenTool> {
      if (isMaestroScript(id)) {
        const { openMaestroScript } = await import("./maestro-scripts.ts");
        return openMaestroScript(id, input, { root, env, allow: allowRequest });
      }
      registry ??= loadRegistry({ project: root, tools: options.folders }, context);
      const capability = projectCapability(registry, id, keepsSecret);
      const place = { root: registry.root, env };
      if (!allowed.has(id)) {
        requireUnchanged(id, capability.pins);
        await authorize(capability, options.permissions, () => input as Input);
        requireMet(capability, { ...place, signal: context.signal });
        allowed.add(id);
      }
      return {
        changesNothing: capability.sideEffect === "none",
        async run(given, signal) {
          const input = prepareInput(capability, withSchemaTypes(given as Input, capability), { ...place, signal });
          const { backend, folders, pins } = capability;
          const usesFolder = backend.kind === "subprocess" || namesIn(JSON.stringify(backend)).includes("preview_dir");
          const previewDir = usesFolder ? previewFolder(place.root, options.previewDir) : "";
          const redact = redactor({ root: place.root, env: context.env }, input);
          return await resultOf(backend, { ...place, signal, id, input, folders, pins, previewDir, redact });
        },
      };
    },
  };
}

function projectCapability(registry: Registry, id: string, keepsSecret: boolean): ProcessCapability {
  const capability = findCapability(registry, id);
  const isProjects = registry.tools.some(({ name, file }) => name === capability.tool && file);
  if (!isProjects || "command" in capability) {
    throw new Failure("CONFIG_INVALID", `${id} is built in, and a step can run only the project's own capabilities.`, {
      hint: "Declare the capability in a manifest under .taphound/tools.",
    });
  }
  if (keepsSecret && capability.backend.kind === "subprocess") {
    throw new Failure("CONFIG_INVALID", `${id} answers in a bundle on disk, so no secret can be taken from it.`, {
      hint: "Make its backend a `script` or a `command`, which prints its answer.",
    });
  }
  return capability as ProcessCapability;
}

/** A variable is always text. Where the schema takes no text, "7" is the number and "true" the boolean. */
function withSchemaTypes(input: Input, { inputSchema: { properties = {} } }: DeclaredCapability): Input {
  const typed = ([key, value]: [string, unknown]): [string, unknown] => {
    const types = [properties[key]?.type ?? "string"].flat();
    return [key, typeof value !== "string" || types.includes("string") ? value : (parseExact(value) ?? value)];
  };
  return Object.fromEntries(Object.entries(input).map(typed));
}

async function resultOf(backend: ProcessSpec, job: Job): Promise<ToolResult> {
  const redact = job.redact.text;
  if (backend.kind === "subprocess") {
    const { folder, manifest, summary } = await runSubprocess(backend, job);
    const problem = manifest?.status === "failed" ? `failed, as its bundle ${folder} says` : undefined;
    const output = { ...(isObject(summary?.facts) && summary.facts), bundle_dir: folder };
    return { output, stdout: "", stderr: summary?.headline ?? "", problem, credentials: [], redact };
  }
  const { stdout, stderr, problem } = await start(backend, job);
  const output = jsonPrintedBy(stdout);
  const credentials = credentialsIn(output);
  return { output, stdout: textOf(stdout), stderr: textOf(stderr), problem, credentials, redact };
}
