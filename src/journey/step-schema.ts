import * as v from "valibot";
import { QualifiedNameSchema, TextSchema } from "../platform/fields.ts";
import { strict } from "../platform/validate.ts";
import type { Locator } from "../screen/locator-schema.ts";
import { bridgeEntries } from "./actions/bridge.ts";
import type { ActionDefinition } from "./actions/definition.ts";
import { ACTION_DEFINITIONS, SIMPLE_ACTIONS } from "./actions/index.ts";
import { mostRounds, repeatEntries } from "./actions/repeat.ts";
import { type When, WhenSchema } from "./actions/when.ts";
import { FullActivitySchema } from "./activity-schema.ts";
import { ExpectSchema } from "./expectation-schema.ts";
import { locatorsIn } from "./keys.ts";

export const MAX_STEPS = 2_000;

/** Each step that runs has a report and a layout, which a run holds until it ends. */
const MAX_STEPS_WITH_ROUNDS = 20_000;

type Simple = typeof SIMPLE_ACTIONS;

type SimpleSchema<Common extends v.ObjectEntries, InJourney = false> = {
  [Name in keyof Simple]: v.StrictObjectSchema<
    { action: v.LiteralSchema<Name, undefined> } & Simple[Name]["entries"] &
      (InJourney extends true ? NonNullable<Simple[Name]["journeyEntries"]> : unknown) &
      Common,
    undefined
  >;
}[keyof Simple];

/** A schema for each action that holds no other steps. Steps, external steps and proposals add their own `common` keys. */
export function simpleActions<const Common extends v.ObjectEntries, InJourney extends boolean = false>(
  common: Common,
  inJourney?: InJourney,
): SimpleSchema<Common, InJourney>[] {
  return Object.entries(SIMPLE_ACTIONS).map(([name, { entries, journeyEntries }]) =>
    strict({ action: v.literal(name), ...entries, ...(inJourney && journeyEntries), ...common }),
  ) as unknown as SimpleSchema<Common, InJourney>[];
}

/** Checks the rules between a step's keys. */
export function stepRules<T extends { action: string }>(): v.RawCheckAction<T> {
  return v.rawCheck<T>(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const step = dataset.value as unknown as Step;
    const message = definitionOf(step).rule?.(step) ?? bridgeProblem(step);
    if (message) addIssue({ message });
  });
}

function bridgeProblem(step: Step): string | undefined {
  const holdsBridge =
    holdsSteps(step) && step.app && flattenSteps(step.steps).some(({ action }) => action === "bridge");
  return holdsBridge ? "a bridge begins in the app under test, so it cannot stand among steps with app" : undefined;
}

const DescriptionSchema = v.optional(TextSchema);

const externalCommon = {
  description: DescriptionSchema,
  expectedActivity: v.optional(FullActivitySchema),
  expect: v.optional(ExpectSchema),
};

/** A step in another app. */
export type ExternalStep = v.InferOutput<SimpleSchema<typeof externalCommon>>;

export const ExternalStepSchema: v.GenericSchema<unknown, ExternalStep> = v.pipe(
  v.variant("action", simpleActions(externalCommon)),
  stepRules(),
);

const ActivitiesSchema = strict({
  before: v.optional(FullActivitySchema),
  after: v.optional(FullActivitySchema),
});

const ReplayModeSchema = v.picklist(["auto", "manual"]);

/** What a step of any action may say of where it begins and ends. */
export const OUTCOME_ENTRIES = { activity: v.optional(ActivitiesSchema), expect: v.optional(ExpectSchema) };

/** The keys of every step but a bridge, which begins in the app under test and has a description of its own. */
export const STEP_ENTRIES = {
  description: DescriptionSchema,
  /** The other app in which it acts and expects. The steps inside it inherit it. */
  app: v.optional(QualifiedNameSchema),
  ...OUTCOME_ENTRIES,
};

const common = { ...STEP_ENTRIES, replayMode: v.optional(ReplayModeSchema) };

const BridgeStepSchema = strict({
  ...bridgeEntries,
  escapedPackageName: v.optional(QualifiedNameSchema),
  externalSteps: v.optional(v.pipe(v.array(ExternalStepSchema), v.nonEmpty("must hold at least one step"))),
  ...OUTCOME_ENTRIES,
  replayMode: v.optional(ReplayModeSchema, "manual"),
});

const GroupStepSchema = strict({
  action: v.literal("group"),
  when: v.optional(WhenSchema),
  steps: v.lazy((): v.GenericSchema<unknown, Step[]> => StepsSchema),
  ...common,
});

const RepeatStepSchema = strict({
  ...repeatEntries,
  steps: v.lazy((): v.GenericSchema<unknown, Step[]> => StepsSchema),
  ...common,
});

export type SimpleStep = v.InferOutput<SimpleSchema<typeof common, true>>;
export type BridgeStep = v.InferOutput<typeof BridgeStepSchema> & {
  /** The package of its External Flow, where that is not the step's. It is set for a run, and is in no file. */
  flowPackageName?: string;
};

export interface GroupStep extends Pick<SimpleStep, keyof typeof common> {
  action: "group";
  when?: When;
  steps: Step[];
}

export interface RepeatStep extends Pick<SimpleStep, keyof typeof common> {
  action: "repeat";
  times?: number;
  while?: When;
  max?: number;
  steps: Step[];
}

export type Step = SimpleStep | BridgeStep | GroupStep | RepeatStep;
export type AnyStep = Step | ExternalStep;
export type Action = Step["action"];
export type StepOf<Name extends Action> = Extract<Step, { action: Name }>;

export type RunStep = StepOf<"run">;

export const StepSchema: v.GenericSchema<unknown, Step> = v.pipe(
  v.variant("action", [...simpleActions(common, true), BridgeStepSchema, GroupStepSchema, RepeatStepSchema]),
  stepRules(),
);

export const StepsSchema: v.GenericSchema<unknown, Step[]> = v.pipe(
  v.array(StepSchema),
  v.nonEmpty("must hold at least one step"),
  v.check((steps: Step[]) => flattenSteps(steps).length <= MAX_STEPS, `must hold at most ${MAX_STEPS} steps`),
  v.check(
    (steps: Step[]) => mostStepsRun(steps) <= MAX_STEPS_WITH_ROUNDS,
    `must come to at most ${MAX_STEPS_WITH_ROUNDS} steps with all the rounds of its loops`,
  ),
);

const { app: _app, activity: _activity, expect: _expect, ...withoutScreen } = common;

/** The steps of `setup` or `teardown`. The app need not be running, so they say nothing about the screen. */
export const RunStepsSchema: v.GenericSchema<unknown, RunStep[]> = v.pipe(
  v.array(strict({ action: v.literal("run"), ...SIMPLE_ACTIONS.run.entries, ...withoutScreen })),
  v.maxLength(MAX_STEPS, `must hold at most ${MAX_STEPS} steps`),
);

export const ACTIONS = Object.keys(ACTION_DEFINITIONS) as readonly Action[];

/** The definition of a step's action. Give its functions only steps of that action. */
export function definitionOf({ action }: { action: Action }): ActionDefinition<AnyStep> {
  return ACTION_DEFINITIONS[action] as ActionDefinition<AnyStep>;
}

/** Whether it is a group or a loop. */
export function holdsSteps(step: AnyStep): step is GroupStep | RepeatStep {
  return step.action === "group" || step.action === "repeat";
}

function mostStepsRun(steps: readonly Step[]): number {
  const inside = (step: Step): number =>
    holdsSteps(step) ? mostStepsRun(step.steps) * (step.action === "repeat" ? mostRounds(step) : 1) : 0;
  return steps.reduce((sum, step) => sum + 1 + inside(step), 0);
}

/** Every step in order, each group or loop followed by its own. */
export function flattenSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (holdsSteps(step) ? [step, ...flattenSteps(step.steps)] : [step]));
}

/** The element that a step acts on, or for `scrollTo` and `group` looks for. */
export function locatorOf(step: AnyStep): Locator | undefined {
  return locatorsIn(step, definitionOf(step))[0]?.locator;
}
