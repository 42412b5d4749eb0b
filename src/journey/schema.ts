import * as v from "valibot";
import { EDITOR_KEYS, PositiveSchema, TextSchema, VariableNameSchema } from "../platform/fields.ts";
import { strict, validate } from "../platform/validate.ts";
import { type Launch, LaunchSchema } from "./launch-schema.ts";
import { RunStepsSchema, StepsSchema } from "./step-schema.ts";

export { type Launch, LaunchSchema };

export const VariablesSchema = v.record(
  VariableNameSchema,
  strict({ default: v.optional(v.string()), secret: v.optional(v.boolean()) }),
);

export const JourneySchema = strict({
  ...EDITOR_KEYS,
  version: v.literal(1),
  name: TextSchema,
  tags: v.optional(v.array(TextSchema)),
  /** In a suite, the Journeys with one run first, from the lowest, on one device. */
  order: v.optional(PositiveSchema),
  launch: v.optional(LaunchSchema),
  variables: v.optional(VariablesSchema),
  setup: v.optional(RunStepsSchema),
  steps: StepsSchema,
  teardown: v.optional(RunStepsSchema),
});

export type Variables = v.InferOutput<typeof VariablesSchema>;
export type Journey = Omit<v.InferOutput<typeof JourneySchema>, "$schema">;

/** `version: 2` names its devices; with one of them it is a `version: 1` Journey. */
const OneDeviceSchema = v.pipe(
  v.looseObject({
    devices: v.pipe(
      v.array(v.looseObject({ role: TextSchema })),
      v.length(1, "TapHound replays on exactly one device"),
    ),
    steps: v.array(v.looseObject({ device: v.optional(TextSchema) })),
  }),
  v.check(
    ({ devices, steps }) => steps.every(({ device }) => device === undefined || device === devices[0]?.role),
    "a step names a device that is not in devices",
  ),
  v.transform(({ devices: _, steps, ...rest }) => ({
    ...rest,
    version: 1,
    steps: steps.map(({ device: _, ...step }) => step),
  })),
);

const HINT = "Steps count from 0 here. `taphound schema journey` prints every key, for completion in an editor.";

export function parseJourney(value: unknown, source: string): Journey {
  const document = v.is(v.looseObject({ version: v.literal(2) }), value)
    ? validate(OneDeviceSchema, value, source)
    : value;
  const { $schema: _, ...journey } = validate(JourneySchema, document, source, "CONFIG_INVALID", HINT);
  return journey;
}
