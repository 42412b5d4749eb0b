import * as v from "valibot";
import type { FailureCode } from "../platform/failure.ts";
import { MillisecondsSchema, QualifiedNameSchema } from "../platform/fields.ts";
import { strict } from "../platform/validate.ts";
import type { ExpectationDefinition } from "./expectations/definition.ts";
import { EXPECTATION_DEFINITIONS } from "./expectations/index.ts";

export const DEFAULT_EXPECT_TIMEOUT_MS = 10_000;
export const DEFAULT_ABSENT_TIMEOUT_MS = 2_000;

const common = {
  timeoutMs: v.optional(MillisecondsSchema),
  packageName: v.optional(QualifiedNameSchema),
};

export type ExpectationType = keyof typeof EXPECTATION_DEFINITIONS;

type Schema = {
  [Type in ExpectationType]: v.StrictObjectSchema<
    { type: v.LiteralSchema<Type, undefined> } & EntriesOf<(typeof EXPECTATION_DEFINITIONS)[Type]> & typeof common,
    undefined
  >;
}[ExpectationType];

type EntriesOf<Definition> = Definition extends { entries: infer Entries extends v.ObjectEntries } ? Entries : never;

export type Expectation = v.InferOutput<Schema>;
export type ExpectationOf<Type extends ExpectationType> = Extract<Expectation, { type: Type }>;
export type ElementExpectation = ExpectationOf<"element">;

const schemas = Object.entries(EXPECTATION_DEFINITIONS).map(([type, { entries }]) =>
  strict({ type: v.literal(type), ...entries, ...common }),
) as Schema[];

export const ExpectationSchema: v.GenericSchema<unknown, Expectation> = v.pipe(
  v.variant("type", schemas),
  v.rawCheck(({ dataset, addIssue }) => {
    const message = dataset.typed && expectationDefinitionOf(dataset.value).rule?.(dataset.value);
    if (message) addIssue({ message });
  }),
);

export const ExpectSchema = v.union([
  v.pipe(v.array(ExpectationSchema), v.nonEmpty("must hold at least one expectation")),
  ExpectationSchema,
]);

/** The definition of an expectation's type. Give its functions only expectations of that type. */
export function expectationDefinitionOf({ type }: { type: ExpectationType }): ExpectationDefinition<Expectation> {
  return EXPECTATION_DEFINITIONS[type] as unknown as ExpectationDefinition<Expectation>;
}

export function expectationsOf(step: { expect?: Expectation | Expectation[] }): Expectation[] {
  return [step.expect ?? []].flat();
}

export function describeExpectation(expectation: Expectation): string {
  return expectationDefinitionOf(expectation).describe(expectation);
}

export function failureCodeOf(expectation: Expectation): FailureCode {
  return expectationDefinitionOf(expectation).failureCode;
}

/** Whether it says that something is not there. */
export function isNegative(expectation: Expectation): boolean {
  return expectationDefinitionOf(expectation).isNegative?.(expectation) ?? false;
}

/** Whether it is about the elements on the screen. An Activity or a log line can come before the app has redrawn. */
export function isOnScreen(expectation: Expectation): boolean {
  return expectationDefinitionOf(expectation).onScreen ?? false;
}

export function hearsToasts(expectation: Expectation): boolean {
  return expectationDefinitionOf(expectation).hearsToasts?.(expectation) ?? false;
}

export function timeoutOf(expectation: Expectation): number {
  return expectation.timeoutMs ?? (isNegative(expectation) ? DEFAULT_ABSENT_TIMEOUT_MS : DEFAULT_EXPECT_TIMEOUT_MS);
}
