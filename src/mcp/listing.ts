import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import type { InputSchema } from "../harness/registry/manifest-schema.ts";
import { capabilitiesOf, type Registry } from "../harness/registry/registry.ts";
import type { Capability, OwnCapability } from "../harness/tool.ts";
import { sha256 } from "../platform/hash.ts";
import { stepListSchema } from "./step-format.ts";

/** The tool list is in the model's context on every turn, so this file's job is to keep it short. */

type Property = NonNullable<InputSchema["properties"]>[string];

export const RUN_TOOL = "run";

const UNLISTED_KEYS = [
  // The user chooses these, with the server's flags or the project's config.
  ...["project", "config", "context", "backend", "tools", "selfTest"],
  // These are for CI, and the last two for a program that gets whole answers.
  ...["reports", "junit", "shard", "compact", "outline"],
];
/** An argument that this many tools describe in the same words is described once, in the instructions. */
const SHARED_FROM = 3;
/** A nested format past this size is left to the validator, whose errors name what belongs there. */
const MAX_PROPERTY_BYTES = 600;

/** Claude Code puts `mcp__taphound__` before a name, and models' APIs take 64 characters. Cursor takes fewer than that. */
const MAX_NAME = 49;
/** Models' APIs want a plain object at the top of a schema. The input is still checked against all of it. */
const COMBINERS = ["oneOf", "anyOf", "allOf"];
const OTHER_TOP_RULES = ["not", "enum", "if", "then", "else"];

export interface Listing {
  tools: ListedTool[];
  instructions: string;
  capabilities: Map<string, Capability>;
}

/** Models' APIs refuse a dot in a name. No id holds `_`, so a project's tool cannot take a command's name. */
function toolNameOf(capability: Capability): string {
  return "command" in capability ? capability.name.replaceAll("-", "_") : capability.id.replace(".", "__");
}

function listedNameOf(capability: Capability): string {
  const name = toolNameOf(capability);
  return name.length <= MAX_NAME ? name : `${name.slice(0, MAX_NAME - 7)}_${sha256(name).slice(0, 6)}`;
}

export function listingOf(registry: Registry): Listing {
  const own = capabilitiesOf(registry).filter((capability) => "command" in capability);
  const declared = registry.tools.filter((tool) => tool.file).flatMap((tool) => tool.capabilities);
  const unlisted = registry.tools.filter((tool) => !tool.file && tool.name !== own[0]?.tool).map(({ name }) => name);
  const schemas = own.map(({ inputSchema }) => inputSchema);
  const shared = sharedDescriptions(schemas);
  const tools = [
    ...own.map((capability, index) =>
      toolOf(capability, withSteps(capability, compact(schemas[index] as InputSchema, shared))),
    ),
    ...declared.map((capability) => toolOf(capability, flat(capability.inputSchema))),
    runTool(unlisted),
  ];
  const instructions = [
    "TapHound proves that an Android app does what it should. `do` tries steps on the app in front; `verify` replays a Journey; the generation_* tools build and repair one.",
    "Every answer has exitCode: 1 blames the app or the tool, 2 your input, 3 the environment. A failure names the next move.",
    "Only the user can approve a risky step or an external write.",
    "Arguments that many tools take:",
    ...[...shared].map(([key, description]) => `- ${key}: ${description}`),
    ...registry.broken.map(({ failure }) => `A tool manifest was not loaded: ${failure.message}`),
  ];
  const capabilities = new Map(
    [...own, ...declared].flatMap((capability) =>
      [toolNameOf(capability), listedNameOf(capability)].map((name) => [name, capability] as const),
    ),
  );
  return { tools, instructions: instructions.join("\n"), capabilities };
}

function toolOf(capability: Capability, inputSchema: InputSchema): ListedTool {
  const { sideEffect, summary } = capability;
  // A manifest cannot promise that its program only adds files.
  const destructiveHint =
    !("command" in capability) ||
    capability.command.destructive === true ||
    "force" in capability.command.input.entries;
  // Without this hint Codex asks before each call, and `codex exec` cancels it. The user's own device is no open world.
  const openWorldHint = sideEffect !== "local_files";
  return {
    name: listedNameOf(capability),
    description: summary,
    inputSchema,
    annotations: sideEffect === "none" ? { readOnlyHint: true } : { destructiveHint, openWorldHint },
  };
}

function runTool(tools: string[]): ListedTool {
  return {
    name: RUN_TOOL,
    description: `Run a capability by its id and keep the result in a preview bundle. registry_list with tool=${tools.join(" or ")} gives the ids and inputs`,
    inputSchema: {
      type: "object",
      properties: { capability: { type: "string" }, input: { type: "object" } },
      required: ["capability"],
      additionalProperties: false,
    },
    annotations: { destructiveHint: true, openWorldHint: true },
  };
}

/** Steps are listed as the objects that they are. The JSON text, a file's path or one step alone is taken too. */
function withSteps({ command: { steps } }: OwnCapability, schema: InputSchema): InputSchema {
  if (!steps) return schema;
  const { properties = {}, required = [] } = schema;
  // Without its revision a step needs an envelope, whose hashes a lean answer leaves out.
  const bound = "revision" in properties && { required: [...required, "revision"] };
  return { ...schema, properties: { ...properties, [steps]: stepListSchema() }, ...bound };
}

function flat(schema: InputSchema): InputSchema {
  const branches = COMBINERS.flatMap((key) => (schema[key] ?? []) as Partial<InputSchema>[]);
  const kept = Object.entries(schema).filter(([key]) => ![...COMBINERS, ...OTHER_TOP_RULES].includes(key));
  const properties = Object.assign({}, ...branches.map((branch) => branch.properties), schema.properties);
  return { ...Object.fromEntries(kept), type: "object", properties };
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
