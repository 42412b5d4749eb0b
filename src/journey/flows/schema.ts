import * as v from "valibot";
import { Failure } from "../../platform/failure.ts";
import { EDITOR_KEYS, FlowNameSchema, QualifiedNameSchema, TextSchema } from "../../platform/fields.ts";
import { strict, validate } from "../../platform/validate.ts";
import { FullActivitySchema } from "../activity-schema.ts";
import { JourneySchema } from "../schema.ts";
import { type ExternalStep, ExternalStepSchema, MAX_STEPS } from "../step-schema.ts";
import { locatorsOf } from "../steps.ts";

const IncludesSchema = v.optional(
  v.pipe(
    v.array(FlowNameSchema),
    v.check((names) => new Set(names).size === names.length, "names a Flow twice"),
  ),
  [],
);

export const FlowSchema = strict({
  ...JourneySchema.entries,
  kind: v.literal("flow"),
  name: FlowNameSchema,
  includes: IncludesSchema,
});

export const JourneySourceSchema = strict({
  ...JourneySchema.entries,
  kind: v.literal("journeySource"),
  includes: IncludesSchema,
});

export const ExternalFlowSchema = strict({
  ...EDITOR_KEYS,
  version: v.literal(1),
  kind: v.literal("externalFlow"),
  name: FlowNameSchema,
  description: TextSchema,
  escapedPackageName: QualifiedNameSchema,
  expectedEscapeActivity: v.optional(FullActivitySchema),
  includes: v.optional(v.pipe(v.array(FlowNameSchema), v.empty("must be empty: an External Flow includes nothing"))),
  steps: v.pipe(
    v.array(ExternalStepSchema),
    v.nonEmpty("must hold at least one step"),
    v.maxLength(MAX_STEPS, `must hold at most ${MAX_STEPS} steps`),
  ),
});

export type Flow = v.InferOutput<typeof FlowSchema>;
export type JourneySource = v.InferOutput<typeof JourneySourceSchema>;
export type ExternalFlow = v.InferOutput<typeof ExternalFlowSchema>;

export function parseExternalFlow(value: unknown, source: string): ExternalFlow {
  const flow = validate(ExternalFlowSchema, value, source, "EXTERNAL_FLOW_INVALID");
  checkExternalLocators(flow.steps, source);
  return flow;
}

/** Another app's texts change with its version and the device's language, so a locator there needs an id or evidence. */
function checkExternalLocators(steps: readonly ExternalStep[], source: string): void {
  for (const [index, step] of steps.entries()) {
    const loose = locatorsOf(step).find(({ locator }) => !locator.resourceId && !locator.evidence);
    if (loose) {
      throw new Failure("EXTERNAL_LOCATOR_STRICTNESS", `${source}: steps.${index}.${loose.path}: needs a resourceId.`);
    }
  }
}
