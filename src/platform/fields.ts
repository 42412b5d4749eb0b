import * as v from "valibot";

/** Schemas of the values that many formats share. */

export const TextSchema = v.pipe(v.string(), v.nonEmpty("must not be empty"));

/** A flag that names a file or a folder. The command line knows it by this schema, and starts it at the project. */
export const PathSchema = v.pipe(TextSchema);

/** The same, or else the JSON text itself. */
export const PathOrJsonSchema = v.pipe(TextSchema);

export function isJsonText(pathOrJson: string): boolean {
  return /^\s*[{[]/.test(pathOrJson);
}

export const WholeNumberSchema = v.pipe(
  v.number(),
  v.integer("must be a whole number"),
  v.minValue(0, "must be 0 or more"),
);

export const PositiveSchema = v.pipe(
  v.number(),
  v.integer("must be a whole number"),
  v.minValue(1, "must be 1 or more"),
);

export const MillisecondsSchema = v.pipe(
  PositiveSchema,
  v.maxValue(86_400_000, "must be at most a day, in milliseconds"),
);

export const QualifiedNameSchema = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_$][\w$]*(\.[A-Za-z_$][\w$]*)+$/, "must be a full name such as com.example.app"),
);

export const ActivityNameSchema = v.pipe(
  v.string(),
  v.regex(
    /^([A-Za-z_$][\w$]*)?(\.[A-Za-z_$][\w$]*)+$/,
    "must be a class such as com.example.MainActivity or .MainActivity",
  ),
);

export const Sha256Schema = v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/, "must be 64 lower-case hex digits"));

const ID = "[A-Za-z0-9](?:[\\w.-]*[A-Za-z0-9])?";

export const IdSchema = v.pipe(v.string(), v.regex(new RegExp(`^${ID}$`), "must be letters, digits and ._-"));

export const FlowNameSchema = v.pipe(
  v.string(),
  v.regex(new RegExp(`^${ID}(?:/${ID})*$`), "must be a Flow name such as core/launch-home"),
);

/** Lets editors find a file's JSON Schema. It is no part of the content, so loaders drop it. */
export const EDITOR_KEYS = { $schema: v.optional(v.string()) };

export const VariableNameSchema = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_]\w*$/, "must be a name of letters, digits and _"),
);

/** Each half of a capability's id. */
export const TOOL_NAME = "[a-z][a-z0-9-]{0,29}";

export const CapabilityIdSchema = v.pipe(
  v.string(),
  v.regex(
    new RegExp(`^${TOOL_NAME}\\.${TOOL_NAME}$`),
    "must be like gradle.install: two names of at most 30 lower-case letters, digits and -",
  ),
);
