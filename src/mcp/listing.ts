import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import type { InputSchema } from "../harness/registry/manifest-schema.ts";
import { capabilitiesOf, type Registry } from "../harness/registry/registry.ts";
import type { Capability } from "../harness/tool.ts";

/** The tool list is in the model's context on every turn, so this file's job is to keep it short. */

type Property = NonNullable<InputSchema["properties"]>[string];

export const RUN_TOOL = "run";

/** Arguments that the user chooses, with the server's flags or the project's config. */
const UNLISTED_KEYS = ["project", "config", "backend", "tools", "selfTest"];
/** An argument that this many tools describe in the same words is described once, in the instructions. */
const SHARED_FROM = 3;
/** A nested format past this size is left to the validator, whose errors name what belongs there. */
const MAX_PROPERTY_BYTES = 600;

export interface Listing {
  tools: ListedTool[];
  instructions: string;
  capabilities: Map<string, Capability>;
}

/** Models' APIs refuse a dot in a name. No id holds `_`, so a project's tool cannot take a command's name. */
function toolNameOf(capability: Capability): string {
  return "command" in capability ? capability.name.replaceAll("-", "_") : capability.id.replace(".", "__");
}

export function listingOf(registry: Registry): Listing {
  const own = capabilitiesOf(registry).filter((capability) => "command" in capability);
  const declared = registry.tools.filter((tool) => tool.file).flatMap((tool) => tool.capabilities);
  const unlisted = registry.tools.filter((tool) => !tool.file && tool.name !== own[0]?.tool).map(({ name }) => name);
  const schemas = own.map(({ inputSchema }) => inputSchema);
  const shared = sharedDescriptions(schemas);
  const tools = [
    ...own.map((capability, index) => toolOf(capability, compact(schemas[index] as InputSchema, shared))),
    ...declared.map((capability) => toolOf(capability, capability.inputSchema)),
    runTool(unlisted),
  ];
  const instructions = [
    "TapHound proves that an Android app does what it should. `verify` replays a Journey; the generation_* tools build one, step by step.",
    "Every answer has exitCode: 1 blames the app or the tool, 2 your input, 3 the environment. A failure names the next move.",
    "Only the user can approve a risk challenge or an external write.",
    "Arguments that many tools take:",
    ...[...shared].map(([key, description]) => `- ${key}: ${description}`),
    ...registry.broken.map(({ failure }) => `A tool manifest was not loaded: ${failure.message}`),
  ];
  const capabilities = new Map([...own, ...declared].map((capability) => [toolNameOf(capability), capability]));
  return { tools, instructions: instructions.join("\n"), capabilities };
}

function toolOf(capability: Capability, inputSchema: InputSchema): ListedTool {
  const { sideEffect, summary } = capability;
  // A manifest cannot promise that its program only adds files.
  const destructiveHint =
    !("command" in capability) ||
    capability.command.destructive === true ||
    "force" in capability.command.input.entries;
  return {
    name: toolNameOf(capability),
    description: summary,
    inputSchema,
    annotations: sideEffect === "none" ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint },
  };
}

function runTool(tools: string[]): ListedTool {
  return {
    name: RUN_TOOL,
    description: `Run a capability by its id and keep the result in a preview bundle. registry_list shows those of ${tools.join(", ")}`,
    inputSchema: {
      type: "object",
      properties: { capability: { type: "string" }, input: { type: "object" } },
      required: ["capability"],
      additionalProperties: false,
    },
    annotations: { readOnlyHint: false, destructiveHint: true },
  };
}

function sharedDescriptions(schemas: InputSchema[]): Map<string, string> {
  const all = schemas
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .filter(([key]) => !UNLISTED_KEYS.includes(key));
  const alike = Map.groupBy(all, ([key, { description }]) => `${key} ${description}`);
  const shared = new Map<string, string>();
  for (const group of [...alike.values()].sort((a, b) => b.length - a.length)) {
    const [key = "", { description = "" } = {}] = group[0] ?? [];
    if (group.length >= SHARED_FROM && description && !shared.has(key)) shared.set(key, description);
  }
  return shared;
}

/** Keeps what helps to write a call. The command checks the rest itself. */
function compact({ properties = {}, required = [] }: InputSchema, shared: Map<string, string>): InputSchema {
  const kept = Object.entries(properties)
    .filter(([key]) => !UNLISTED_KEYS.includes(key))
    .map(([key, { description, ...rest }]) => {
      const text = JSON.stringify(rest, withoutFineRules);
      const shape: Property =
        text.length > MAX_PROPERTY_BYTES || text.includes('"$ref"') ? outline(rest) : JSON.parse(text);
      return [key, shared.get(key) === description ? shape : { ...shape, description }];
    });
  return { type: "object", properties: Object.fromEntries(kept), ...(required.length > 0 && { required }) };
}

function withoutFineRules(key: string, value: unknown): unknown {
  const fineRule = ["minLength", "pattern", "minimum", "maximum"].includes(key) && typeof value !== "object";
  const empty = ["properties", "required"].includes(key) && Object.keys(value ?? {}).length === 0;
  return fineRule || empty ? undefined : value;
}

function outline({ type }: Property): Property {
  const list = { type: "array" as const, items: { type: "object" } };
  if (!type) return { anyOf: [{ type: "object" }, list] };
  return type === "array" ? list : { type };
}
