import * as v from "valibot";
import { SIDE_EFFECTS } from "../../platform/command.ts";
import { CapabilityIdSchema, EDITOR_KEYS, TextSchema, TOOL_NAME } from "../../platform/fields.ts";
import { strict } from "../../platform/validate.ts";

const JsonTypeSchema = v.picklist(["string", "number", "integer", "boolean", "array", "object", "null"]);

/** Checks the keywords that the harness and MCP clients read themselves; the rest is the validator's. */
const InputSchemaSchema = v.looseObject({
  type: v.literal("object"),
  properties: v.optional(
    v.record(
      v.string(),
      v.looseObject({
        type: v.optional(v.union([JsonTypeSchema, v.array(JsonTypeSchema)])),
        description: v.optional(v.string()),
        enum: v.optional(v.array(v.unknown())),
        "x-path": v.optional(v.picklist(["file", "folder", "existing", "any"])),
      }),
    ),
  ),
  required: v.optional(v.array(v.string())),
});

const RequirementSchema = v.pipe(
  strict({
    program: v.optional(TextSchema),
    path: v.optional(TextSchema),
    env: v.optional(TextSchema),
    fix: v.optional(TextSchema),
  }),
  v.check(
    ({ program, path, env }) => [program, path, env].filter(Boolean).length === 1,
    "must have exactly one of program, path and env",
  ),
);

const processKeys = {
  target: TextSchema,
  timeout_seconds: v.optional(
    v.pipe(v.number(), v.gtValue(0, "must be more than 0"), v.maxValue(86_400, "must be at most a day")),
    300,
  ),
};

const templateKeys = {
  options: v.optional(v.record(v.string(), TextSchema)),
  cwd: v.optional(TextSchema),
};

export const BareBackendSchema = strict({ kind: v.literal("subprocess"), ...processKeys });

const BackendSchema = v.variant("kind", [
  strict({
    kind: v.literal("command"),
    ...processKeys,
    ...templateKeys,
    artifact: v.optional(
      v.pipe(v.string(), v.regex(/^\w[\w.-]{0,80}$/, "must be a file name such as result.json, without a folder")),
    ),
  }),
  strict({ kind: v.literal("subprocess"), ...processKeys, ...templateKeys }),
  strict({
    kind: v.literal("script"),
    ...processKeys,
    target: v.pipe(v.string(), v.regex(/\.[cm]?[jt]s$/, "must be a JavaScript or TypeScript file, such as users.ts")),
  }),
  strict({ kind: v.literal("builtin") }),
]);

export const ManifestSchema = strict({
  ...EDITOR_KEYS,
  version: v.literal(1),
  name: v.pipe(
    v.string(),
    v.regex(new RegExp(`^${TOOL_NAME}$`), "must be at most 30 lower-case letters, digits and -"),
  ),
  display_name: v.optional(TextSchema),
  category: v.optional(TextSchema, "project"),
  description: TextSchema,
  folders: v.optional(v.record(v.string(), strict({ path: TextSchema, env: v.optional(TextSchema) })), {}),
  requires: v.optional(v.array(RequirementSchema), []),
  capabilities: v.pipe(
    v.array(
      strict({
        id: CapabilityIdSchema,
        summary: TextSchema,
        side_effect: v.picklist(SIDE_EFFECTS),
        input_schema: v.optional(InputSchemaSchema, { type: "object", properties: {} }),
        examples: v.optional(v.array(v.record(v.string(), v.unknown())), []),
        requires: v.optional(v.array(RequirementSchema), []),
        backend: BackendSchema,
      }),
    ),
    v.nonEmpty("must have a capability"),
  ),
});

export type InputSchema = v.InferOutput<typeof InputSchemaSchema>;
export type Requirement = v.InferOutput<typeof RequirementSchema>;
export type BackendSpec = v.InferOutput<typeof BackendSchema>;
export type ProcessSpec = Exclude<BackendSpec, { kind: "builtin" }>;
export type ScriptSpec = Extract<BackendSpec, { kind: "script" }>;
/** A backend whose `target` is a command line. */
export type TemplateSpec = Exclude<ProcessSpec, ScriptSpec>;
