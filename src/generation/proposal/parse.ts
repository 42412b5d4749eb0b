import { resolve } from "node:path";
import * as v from "valibot";
import { bridgeEntries } from "../../journey/actions/bridge.ts";
import { repeatEntries } from "../../journey/actions/repeat.ts";
import { WhenSchema } from "../../journey/actions/when.ts";
import { ExpectSchema } from "../../journey/expectation-schema.ts";
import {
  type BridgeStep,
  OUTCOME_ENTRIES,
  STEP_ENTRIES,
  type Step,
  StepSchema,
  simpleActions,
  stepRules,
} from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { IdSchema, isJsonText, PositiveSchema, Sha256Schema, TextSchema } from "../../platform/fields.ts";
import { strict, validate } from "../../platform/validate.ts";
import { parseJson, readJson } from "../../workspace/json-file.ts";

/** A pasted snapshot holds the whole tree, two levels of JSON for each level of views. */
const LIMITS = { code: "CONTEXT_INVALID", maxBytes: 64 * 1024 * 1024, maxNesting: 1_024 } as const;
const MAX_PROPOSAL_NESTING = 48;

const ENVELOPE_HINT =
  'The envelope is {"version":1,"proposal":{"action":…,"binding":{"generationId":…,"baseRevision":…,"snapshotHash":…}},"snapshot":…}, where snapshot is the snapshotRef string or the snapshot itself. With --revision, give the step alone.';

const STEPS_HINT = "With --revision, --input is a Journey step or a list of them, with no envelope and no binding.";

const BindingSchema = strict({ generationId: IdSchema, baseRevision: PositiveSchema, snapshotHash: Sha256Schema });

export type Binding = v.InferOutput<typeof BindingSchema>;

const common = STEP_ENTRIES;

const groupEntries = {
  action: v.literal("group"),
  when: v.optional(WhenSchema),
  steps: v.pipe(
    v.array(v.lazy((): v.GenericSchema<unknown, Step> => InnerStepSchema)),
    v.nonEmpty("must hold at least one step"),
  ),
};

const loopEntries = { ...repeatEntries, steps: groupEntries.steps };

/** A bridge's outcome is recorded as it runs, so none can stand in a group that may be skipped. */
const InnerStepSchema: v.GenericSchema<unknown, Step> = v.pipe(
  v.variant("action", [
    ...simpleActions(common),
    strict({ ...groupEntries, ...common }),
    strict({ ...loopEntries, ...common }),
  ]),
  stepRules(),
);

/** A step of a Journey, without the keys that TapHound fills in. A bridge gets its `replayMode` from `withReplayMode`. */
type ProposedStep = Exclude<Step, BridgeStep> | Omit<BridgeStep, "replayMode">;

export const ProposedStepSchema: v.GenericSchema<unknown, ProposedStep> = v.pipe(
  v.variant("action", [
    ...simpleActions(common),
    strict({ ...bridgeEntries, ...OUTCOME_ENTRIES }),
    strict({ ...groupEntries, ...common }),
    strict({ ...loopEntries, ...common }),
  ]),
  stepRules(),
);

const bound = { ...common, binding: BindingSchema };

const BoundStepSchema: v.GenericSchema<unknown, ProposedStep & { binding: Binding }> = v.pipe(
  v.variant("action", [
    ...simpleActions(bound),
    strict({ ...bridgeEntries, ...OUTCOME_ENTRIES, binding: BindingSchema }),
    strict({ ...groupEntries, ...bound }),
    strict({ ...loopEntries, ...bound }),
  ]),
  stepRules(),
);

export const EnvelopeSchema = strict({
  version: v.literal(1),
  proposal: BoundStepSchema,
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
  label = "--input",
): Promise<Input> {
  const parsed = (text: string, source: string): Input => ({ value: parseJson(text, source, LIMITS), source });
  if (input === "-") {
    if (readStdin) return parsed(await readStdin(), "Standard input");
    throw new Failure("CONTEXT_INVALID", "There is no standard input here.", { hint: "Give the JSON text." });
  }
  if (isJsonText(input)) return parsed(input, label);
  return { value: readJson(resolve(root, input), LIMITS), source: input };
}

export function parseEnvelope({ value, source }: Input): Envelope {
  if (v.is(v.object({ proposal: v.unknown() }), value)) refuseDeep(value.proposal, `${source}: proposal`);
  const { proposal, snapshot } = validate(EnvelopeSchema, value, source, "CONTEXT_INVALID", ENVELOPE_HINT);
  const { binding, ...step } = proposal;
  return { step: withReplayMode(step), binding, snapshot };
}

/** One step, or a list of them, with no envelope. */
export function parseProposals({ value, source }: Input, hint = STEPS_HINT): [Step, ...Step[]] {
  refuseDeep(value, source);
  const proposed = Array.isArray(value)
    ? validate(v.array(ProposedStepSchema), value, source, "CONTEXT_INVALID", hint)
    : [validate(ProposedStepSchema, value, source, "CONTEXT_INVALID", hint)];
  const [first, ...rest] = proposed.map(withReplayMode);
  if (!first) throw new Failure("CONTEXT_INVALID", `${source}: must hold at least one step`, { hint });
  return [first, ...rest];
}

/** A bridge is manual until its External Flow is written into it. */
function withReplayMode(step: ProposedStep): Step {
  return step.action === "bridge" ? { ...step, replayMode: "manual" } : step;
}

export function parseExpectFlag(expect: unknown): Step["expect"] {
  return validate(v.optional(ExpectSchema), expect, "--expect", "CONTEXT_INVALID");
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
