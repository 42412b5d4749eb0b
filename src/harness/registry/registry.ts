import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { listAssets, readAssetText } from "../../platform/assets.ts";
import { SIDE_EFFECTS } from "../../platform/command.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { isFolder } from "../../platform/files.ts";
import type { Env } from "../../platform/runtime.ts";
import { nearest, quote, shorten } from "../../platform/text.ts";
import { BUNDLE_PROTOCOL } from "../../report/bundle.ts";
import { readJson } from "../../workspace/json-file.ts";
import { resolveProject, WORKSPACE } from "../../workspace/layout.ts";
import { type Envelope, okEnvelope } from "../envelope.ts";
import type { Capability, Tool } from "../tool.ts";
import { MANIFEST_HINT, toolOf } from "./manifest.ts";
import { ownTool } from "./own-tool.ts";
import { pinScripts } from "./pinned-scripts.ts";

export interface RegistryFlags {
  project?: string;
  tools?: string[];
}

export interface Registry {
  root: string;
  tools: Tool[];
  /** The manifests that could not be loaded. They do not stop the other tools from running. */
  broken: { file: string; failure: Failure }[];
}

export function loadRegistry(flags: RegistryFlags, { catalogue, cwd, env }: CommandContext): Registry {
  const root = resolveProject(cwd, flags.project);
  const builtIn = listAssets("assets/tools").map((source) =>
    toolOf(JSON.parse(readAssetText(source)), { source, root, env }),
  );
  const registry: Registry = { root, tools: [], broken: [] };
  const owners = new Map<string, Tool>();
  for (const tool of [ownTool(catalogue), ...builtIn]) add(tool, registry, owners);
  for (const folder of manifestFolders(root, flags.tools ?? [])) {
    const names = readdirSync(folder).filter((name) => /^[^.].*\.json$/i.test(name));
    for (const file of names.sort().map((name) => join(folder, name))) {
      try {
        // A link to a device or a pipe would never finish reading.
        if (!statSync(file).isFile()) throw new Failure("CONFIG_INVALID", `${file} is not a file.`);
        add(toolOf(readJson(file), { source: file, folder, root, env }), registry, owners);
      } catch (error) {
        registry.broken.push({ file, failure: toFailure(error) });
      }
    }
  }
  return registry;
}

/** From now on the project's capabilities run only while their scripts are as they are now. */
export function pinRegistry({ root, tools }: Registry, env: Env): void {
  for (const capability of tools.flatMap(({ file, capabilities }) => (file ? capabilities : []))) {
    if ("backend" in capability) capability.pins = pinScripts(capability, { root, env });
  }
}

function manifestFolders(root: string, named: string[]): Set<string> {
  const folders = named.map((path) => resolve(root, path));
  const missing = folders.find((path) => !isFolder(path));
  if (missing) throw new Failure("CONFIG_INVALID", `${missing} is not a folder.`, { hint: "Check --tools." });
  return new Set([...[join(root, WORKSPACE.tools)].filter(isFolder), ...folders]);
}

/** A tool owns its name and its ids' prefixes, so that no manifest can pass for another tool or add to it. */
function add(tool: Tool, registry: Registry, owners: Map<string, Tool>): void {
  const names = [tool.name, ...tool.capabilities.map(({ id }) => id.slice(0, id.indexOf(".")))];
  for (const name of names) {
    const owner = owners.get(name);
    if (!owner) continue;
    // When two manifests claim one name we cannot tell which was meant, so the first is dropped too.
    if (owner.file) registry.tools = registry.tools.filter((each) => each !== owner);
    const message = `${tool.file}: the name ${quote(name)} belongs to ${owner.file ?? `the built-in tool ${owner.name}`}.`;
    throw new Failure("CONFIG_INVALID", message, { hint: MANIFEST_HINT });
  }
  for (const name of names) owners.set(name, tool);
  registry.tools.push(tool);
}

export function capabilitiesOf(registry: Registry): Capability[] {
  return registry.tools.flatMap((tool) => tool.capabilities);
}

export function requireAllLoaded({ broken: [first] }: Registry): void {
  if (first) throw first.failure;
}

export function findCapability(registry: Registry, id: string): Capability {
  const all = capabilitiesOf(registry);
  const ids = all.map((each) => each.id);
  return all[ids.indexOf(id)] ?? unknown(registry, "capability", id, ids);
}

export function findTool(registry: Registry, name: string): Tool {
  const names = registry.tools.map((each) => each.name);
  return registry.tools[names.indexOf(name)] ?? unknown(registry, "tool", name, names);
}

function unknown(registry: Registry, kind: "tool" | "capability", name: string, known: string[]): never {
  // The name may be in a manifest that did not load, and then that is the error to report.
  requireAllLoaded(registry);
  const shown = shorten(name, 80);
  const meant = nearest(shown, known);
  const fix = `${meant ? `Did you mean ${meant}? ` : ""}\`taphound registry list\` shows what there is.`;
  throw new Failure(kind === "tool" ? "UNKNOWN_TOOL" : "UNKNOWN_CAPABILITY", `There is no ${kind} ${quote(shown)}.`, {
    hint: fix,
  });
}

function recordOf(tool: Tool) {
  return {
    name: tool.name,
    display_name: tool.displayName,
    category: tool.category,
    description: tool.description,
    healthcheck: `taphound doctor ${tool.name} --json`,
    side_effects: SIDE_EFFECTS.filter((effect) => tool.capabilities.some((each) => each.sideEffect === effect)),
    capabilities: tool.capabilities.map((capability) => ({
      id: capability.id,
      name: capability.name,
      summary: capability.summary,
      input_schema: capability.inputSchema,
      side_effect: capability.sideEffect,
      preview_protocol: BUNDLE_PROTOCOL,
      examples: capability.examples,
      backend:
        "command" in capability
          ? { kind: "builtin", target: `taphound ${capability.command.name}` }
          : capability.backend,
    })),
  };
}

export type ToolList = Envelope<{ tools: ReturnType<typeof recordOf>[] }>;

export function listTools(flags: RegistryFlags & { tool?: string }, context: CommandContext): ToolList {
  const registry = loadRegistry(flags, context);
  if (!flags.tool) requireAllLoaded(registry);
  const tools = flags.tool ? [findTool(registry, flags.tool)] : registry.tools;
  return okEnvelope(
    { tools: tools.map(recordOf) },
    { next_actions: ["taphound doctor --all --json", "taphound run CAPABILITY INPUT.json --json"] },
  );
}
