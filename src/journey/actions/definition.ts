import type * as v from "valibot";
import type { Locator } from "../../screen/locator-schema.ts";
import type { Screen } from "../../screen/screen.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Finding } from "../audit/finding.ts";
import type { Expectation } from "../expectation-schema.ts";
import type { KeyTables, LocatorKeys, TextKeys } from "../keys.ts";

/** The variants of an action that an interaction policy names by themselves, because they are riskier. */
export const POLICY_VARIANTS = ["pressEnter", "clearState"] as const;

export type PolicyAlias = "click" | "back" | "openLink" | (typeof POLICY_VARIANTS)[number];

/** What the recorder can ask a person. A question throws when the person goes back. */
export interface Questions {
  /** The names of the project's External Flows. */
  externalFlows: readonly string[];
  element(question: string, kind?: "clickable" | "field"): Promise<Locator>;
  /** A scrollable element, or undefined for the whole screen. */
  container(question: string): Promise<Locator | undefined>;
  text(question: string): Promise<string>;
  /** What to type into a field. It is not shown if the field is a password's. */
  textFor(field: Locator): Promise<string>;
  /** One of `choices`. With `none`, a last choice of that label gives undefined. */
  select<const T extends string>(question: string, choices: readonly T[]): Promise<T>;
  select<const T extends string>(question: string, choices: readonly T[], none: string): Promise<T | undefined>;
  confirm(question: string): Promise<boolean>;
  /** A step that holds no other steps, with its action. */
  simpleStep(question: string): Promise<object>;
}

/** All that is known about an action without a device. What it does on one is its runner, in replay/actions/. */
export interface Behaviour<S> {
  /** What the recorder's menu says beside the action's name. */
  summary: string;
  /** What is wrong between the step's keys, if anything. */
  rule?(step: S): string | undefined;
  /** The words after the action's name; without it, its first locator. They must never hold typed text. */
  describe?(step: S & { expect?: Expectation | Expectation[] }): string | undefined;
  /** Whether a new Project Context lets generation take it unasked. `inner`: it needs no allowing, but steps inside it do. */
  policy: "allow" | "confirm" | "inner";
  /** A second name by which a policy can allow or restrict the step. */
  alsoCountsAs?(step: S): PolicyAlias | undefined;
  /** Names that a policy must allow, each of them, in place of the action's own. */
  countsAs?(step: S): PolicyAlias[];
  /** What it may set off that no locator names. Undefined stands for an element that is unknown without a screen. */
  mayPress?(step: S, screen: Screen | undefined): (UiNode | undefined)[];
  /** Whether another app is in front after it, and is meant to be. */
  leavesApp?(step: S): boolean;
  /** It starts the app, so it may follow a step that left it, and may end on a splash screen. */
  bringsAppBack?: true;
  /** It may follow a step that left the app, which then stays left. */
  runsAnywhere?: true;
  /** It cannot hit the wrong element, so it may be taken while a window of the app cannot be read. */
  needsNoTarget?: true;
  /** It sends nothing to the app, so its expectations are judged as those of the action before it. */
  onlyLooks?: true;
  /** The variables that it sets. */
  sets?(step: S): string[];
  /** The variables that its condition tests. */
  tests?(step: S): string[];
  /** Its rough length, if over a second. A suite balances its shards by it. */
  seconds?: number;
  /** How the audit compares a key. A locator that is not named may only narrow, and any other key must stay. */
  audit?: { [Key in keyof S]?: (path: string, was: S[Key], now: S[Key], step: S) => Finding[] };
}

/** A definition as code that handles any action sees it. */
export interface ActionDefinition<S> extends Behaviour<S>, KeyTables<S> {
  /** The key that holds further steps. */
  inner?: "steps" | "externalSteps";
  /** Asks for the step's keys in the recorder. */
  ask?(questions: Questions): Promise<object>;
}

type Output<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;
type Input<Entries extends v.ObjectEntries> = v.InferInput<v.StrictObjectSchema<Entries, undefined>>;

/** An action with a key that is required must say how the recorder asks for it. */
type Asks<Keys> = object extends Keys
  ? { ask?(questions: Questions): Promise<Keys> }
  : { ask(questions: Questions): Promise<Keys> };

export interface SimpleAction<Entries extends v.ObjectEntries, JourneyEntries extends v.ObjectEntries> {
  /** The schemas of the action's own keys. */
  entries: Entries;
  /** Keys that it takes in a Journey, but not in a proposal or another app. */
  journeyEntries?: JourneyEntries;
}

/** Defines an action that holds no other steps. The row in index.ts gives it its name. */
export function defineAction<
  const Entries extends v.ObjectEntries,
  const JourneyEntries extends v.ObjectEntries = Record<never, never>,
>(
  definition: SimpleAction<Entries, JourneyEntries> &
    NoInfer<
      Behaviour<Output<Entries & JourneyEntries>> &
        LocatorKeys<Output<Entries>> &
        TextKeys<Output<Entries>> &
        Asks<Input<Entries>>
    >,
): SimpleAction<Entries, JourneyEntries> & Pick<Behaviour<never>, "summary" | "policy"> {
  return definition;
}
