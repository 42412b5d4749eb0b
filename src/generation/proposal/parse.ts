import { resolve } from "node:path";
import * as v from "valibot";
import { ExpectSchema } from "../../journey/expectation-schema.ts";
import {
  ActivitiesSchema,
  bridgeEntries,
  type Step,
  StepSchema,
  simpleActions,
  stepRules,
  WhenSchema,
} from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { IdSchema, PositiveSchema, Sha256Schema, TextSchema } from "../../platform/fields.ts";
import { strict, validate } from "../../platform/validate.ts";
import { parseJson, readJson } from "../../workspace/json-file.ts";

/** A pasted snapshot holds the whole tree, two levels of JSON for each level of views. */
const LIMITS = { code: "CONTEXT_INVALID", maxBytes: 64 * 1024 * 1024, maxNesting: 1_024 } as const;
const MAX_PROPOSAL_NESTING = 48;

const SHAPE =
  'The envelope is {"version":1,"proposal":{"action":…,"binding":{"generationId":…,"baseRevision":…,"snapshotHash":…}},"snapshot":…}, where snapshot is the snapshotRef string or the snapshot itself. With --revision, give the step alone.';

const BindingSchema = strict({ generationId: IdSchema, baseRevision: PositiveSchema, snapshotHash: Sha256Schema });

export type Binding = v.InferOutput<typeof BindingSchema>;

const common = { activity: v.optional(ActivitiesSchema), expect: v.optional(ExpectSchema) };

const groupEntries = {
  action: v.literal("group"),
  when: WhenSchema,
  steps: v.pipe(v.array(v.lazy((): v.GenericSchema => InnerStepSchema)), v.nonEmpty("must hold at least one step")),
};

/** A bridge's outcome is recorded as it runs, so none can stand in a group that may be skipped. */
const InnerStepSchema: v.GenericSchema = v.pipe(
  v.variant("action", [...simpleActions(common), strict({ ...groupEntries, ...common })]),
  stepRules(),
);

const bound = { ...common, binding: BindingSchema };

const proposalWith = (entries: typeof common): v.GenericSchema =>
  v.pipe(
    v.variant("action", [
      ...simpleActions(entries),
      strict({ ...bridgeEntries, ...entries }),
      strict({ ...groupEntries, ...entries }),
    ]),
    stepRules(),
  );

export const EnvelopeSchema = strict({
  version: v.literal(1),
  proposal: proposalWith(bound),
  snapshot: v.union([TextSchema, v.looseObject({})]),
});

export interface Envelope {
  step: Step;
  binding: Binding;
  snapshot: string | object;
}

/** The JSON of `--input`, and the name by which a mistake in it is placed. */
export interface Input {
  value: unknown;
  source: string;
}

/** Reads `--input`: a file, `-` for standard input, or the JSON text. */
export async function readInput(
  input: string,
  root: string,
  readStdin: (() => Promise<string>) | undefined,
): Promise<Input> {
  const parsed = (text: string, source: string): Input => ({ value: parseJson(text, source, LIMITS), source });
  if (input === "-") {
    if (readStdin) return parsed(await readStdin(), "Standard input");
    throw new Failure("CONTEXT_INVALID", "There is no standard input here.", { hint: "Give the JSON text." });
  }
  if (/^\s*[{[]/.test(input)) return parsed(input, "--input");
  return { value: readJson(resolve(root, input), LIMITS), source: input };
}

export function parseEnvelope({ value, source }: Input): Envelope {
  refuseDeep((value as { proposal?: unknown } | null)?.proposal, `${source}: proposal`);
  const { proposal, snapshot } = validate(EnvelopeSchema, value, source, "CONTEXT_INVALID", SHAPE);
  const { binding, ...step } = proposal as Step & { binding: Binding };
  return { step, binding, snapshot };
}

/** One step, or a list of them, with no envelope. */
export function parseProposals({ value, source }: Input): Step[] {
  refuseDeep(value, source);
  const step = proposalWith(common);
  const schema = Array.isArray(value) ? v.pipe(v.array(step), v.nonEmpty("must hold at least one step")) : step;
  const hint = "With --revision, --input is a Journey step or a list of them, with no envelope and no binding.";
  return [validate(schema, value, source, "CONTEXT_INVALID", hint)].flat() as Step[];
}

function refuseDeep(value: unknown, place: string): void {
  if (!isDeeperThan(value, MAX_PROPOSAL_NESTING)) return;
  throw new Failure("CONTEXT_INVALID", `${place}: nested more than ${MAX_PROPOSAL_NESTING} deep.`);
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (value === null || typeof value !== "object") return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(member, levels - 1));
}

/** Fills in a step's defaults, and checks it. */
export function parseStep(step: unknown, source: string): Step {
  return validate(StepSchema, step, source, "CONTEXT_INVALID");
}
