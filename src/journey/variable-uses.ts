import { nearest } from "../platform/text.ts";
import type { Journey } from "./schema.ts";
import { type AnyStep, definitionOf } from "./step-schema.ts";
import { innerStepsOf, placedSteps } from "./steps.ts";
import { namesIn, placeholder } from "./template.ts";
import { mapOwnStepTexts, mapTexts, type TextChange, type TextHolder } from "./texts.ts";

/** The variables that every run has, each time with new values. */
export const FRESH_NAMES = ["runId", "timestamp", "randomHex"] as const;

export type Script = Pick<Journey, "setup" | "launch" | "steps" | "teardown">;

/** A use of a variable that can have no value at that place. */
export interface UnsetUse {
  name: string;
  /** Such as `steps.2.text`. */
  path: string;
  message: string;
  hint: string;
}

function namesFound(visit: (change: TextChange) => unknown): Set<string> {
  const names = new Set<string>();
  visit((text) => {
    for (const name of namesIn(text)) names.add(name);
    return text;
  });
  return names;
}

/** Each `${NAME}` in any text of it. */
export function variablesIn(holder: TextHolder): Set<string> {
  return namesFound((change) => mapTexts(holder, change));
}

/** The variables that the steps, or those inside them, set. */
export function variablesSetBy(steps: readonly AnyStep[]): Set<string> {
  return new Set(placedSteps(steps).flatMap(({ step }) => definitionOf(step).sets?.(step) ?? []));
}

/** A Journey's steps with those of its `setup` and `teardown`. */
export function everyStepOf({ setup = [], steps, teardown = [] }: Script): AnyStep[] {
  return [...setup, ...steps, ...teardown];
}

/** Follows a Journey in the order in which it runs. `given` are the variables that have a value from the start. */
export function unsetUses(script: Script, given: Iterable<string>): UnsetUse[] {
  const known = new Set([...FRESH_NAMES, ...given]);
  const setSomewhere = variablesSetBy(everyStepOf(script));
  const found: UnsetUse[] = [];
  const check = (names: Iterable<string>, path: string, holder: unknown): void => {
    let places: Map<string, string> | undefined;
    for (const name of names) {
      if (known.has(name)) continue;
      places ??= placesIn(holder, path);
      found.push({
        name,
        path: places.get(name) ?? path,
        ...(setSomewhere.has(name) ? setTooLate(name) : undeclared(name, known)),
      });
    }
  };
  const follow = (steps: readonly AnyStep[], list: string): void => {
    for (const [at, step] of steps.entries()) {
      const path = `${list}.${at}`;
      const { sets, tests, inner } = definitionOf(step);
      // A later round of a loop has what an earlier one has set.
      if (step.action === "repeat") for (const name of variablesSetBy(step.steps)) known.add(name);
      const own = namesFound((change) => mapOwnStepTexts(step, change));
      check(new Set([...own, ...(tests?.(step) ?? [])]), path, inner ? { ...step, [inner]: undefined } : step);
      follow(innerStepsOf(step), `${path}.${inner}`);
      for (const name of sets?.(step) ?? []) known.add(name);
    }
  };
  follow(script.setup ?? [], "setup");
  check(variablesIn(script.launch), "launch", script.launch);
  follow(script.steps, "steps");
  follow(script.teardown ?? [], "teardown");
  return found;
}

/** The first place at which each variable is written. */
function placesIn(value: unknown, path: string, places = new Map<string, string>()): Map<string, string> {
  if (typeof value === "string") for (const name of namesIn(value)) places.set(name, places.get(name) ?? path);
  else for (const [key, member] of Object.entries(value ?? {})) placesIn(member, `${path}.${key}`, places);
  return places;
}

type Wording = Pick<UnsetUse, "message" | "hint">;

function setTooLate(name: string): Wording {
  return {
    message: `${placeholder(name)} has no value until its \`read\` or \`run\` step has ended`,
    hint: `Use it in a later step, or give ${name} a default under \`variables\`.`,
  };
}

/** Past this many variables, a search for a similar name would make a large Journey slow to check. */
const MAX_NAMES_COMPARED = 100;

function undeclared(name: string, known: ReadonlySet<string>): Wording {
  const meant = known.size <= MAX_NAMES_COMPARED && nearest(name, [...known]);
  const fix = meant ? `Did you mean ${placeholder(meant)}?` : `Add ${name} to \`variables\`.`;
  return {
    message: `${placeholder(name)} is not declared, and no step sets it`,
    hint: `${fix} If the text is meant as it stands, write $${placeholder(name)}.`,
  };
}

/** Whether a step may bring back a secret: any tool may, and so does a `read` into a secret variable. */
export function mayLearnSecrets(journey: Journey): boolean {
  return placedSteps(everyStepOf(journey)).some(
    ({ step }) => step.action === "run" || (step.action === "read" && journey.variables?.[step.into]?.secret),
  );
}
