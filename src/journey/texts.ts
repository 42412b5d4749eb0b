import { mapStrings } from "../platform/map-strings.ts";
import { type Locator, RELATIONS, TEXT_FIELDS } from "../screen/locator-schema.ts";
import { type Expectation, expectationDefinitionOf } from "./expectation-schema.ts";
import { type KeyTables, locatorsIn, type TextKind, valueAt, withValueAt } from "./keys.ts";
import { LAUNCH_TEXTS, type Launch } from "./launch-schema.ts";
import { type AnyStep, definitionOf } from "./step-schema.ts";
import { innerStepsOf } from "./steps.ts";

export type TextChange = (text: string, kind: Exclude<TextKind, "name">) => string;

/** Whatever holds a Journey's text. */
export type TextHolder =
  | string
  | Locator
  | Launch
  | Expectation
  | AnyStep
  | { launch?: Launch; setup?: AnyStep[]; steps: AnyStep[]; teardown?: AnyStep[] }
  | readonly TextHolder[]
  | undefined;

/** A copy of a Journey, or of any part of one, with all its free text changed. */
export function mapTexts<T extends TextHolder>(holder: T, change: TextChange): T {
  const map = (part: TextHolder): TextHolder => {
    if (part === undefined) return undefined;
    if (typeof part === "string") return change(part, "text");
    if (Symbol.iterator in part) return part.map(map);
    if ("action" in part) return mapStepTexts(part, change);
    if ("type" in part) return mapExpectationTexts(part, change);
    // A launch and a locator share no key, so each of the two leaves the other as it is.
    if (!("steps" in part)) return mapLaunchTexts(mapLocatorTexts(part as Locator, change) as Launch, change);
    const given = (["setup", "launch", "steps", "teardown"] as const).filter((key) => part[key]);
    return { ...part, ...Object.fromEntries(given.map((key) => [key, map(part[key])])) };
  };
  return map(holder) as T;
}

/** A copy of the step with all its free text changed: its own, its locators', its expectations' and its inner steps'. */
export function mapStepTexts<S extends AnyStep>(step: S, change: TextChange): S {
  const copy = mapOwnStepTexts(step, change);
  const key = definitionOf(step).inner;
  const inner = innerStepsOf(step).map((member) => mapStepTexts(member, change));
  return key && inner.length > 0 ? { ...copy, [key]: inner } : copy;
}

/** As `mapStepTexts`, but the steps inside it stay as they are. */
export function mapOwnStepTexts<S extends AnyStep>(step: S, change: TextChange): S {
  const { locators, texts } = definitionOf(step);
  const copy = mapOwnTexts<AnyStep>(step, { locators, texts: { ...texts, description: "text" } }, change);
  const { expect } = step;
  const mapOne = (expectation: Expectation): Expectation => mapExpectationTexts(expectation, change);
  return {
    ...(copy as S),
    ...(expect && { expect: Array.isArray(expect) ? expect.map(mapOne) : mapOne(expect) }),
  };
}

function mapExpectationTexts<E extends Expectation>(expectation: E, change: TextChange): E {
  return mapOwnTexts<Expectation>(expectation, expectationDefinitionOf(expectation), change) as E;
}

function mapLaunchTexts(launch: Launch, change: TextChange): Launch {
  return mapOwnTexts(launch, { texts: LAUNCH_TEXTS }, change);
}

function mapLocatorTexts(locator: Locator, change: TextChange): Locator {
  const copy = { ...locator };
  for (const field of TEXT_FIELDS) {
    const text = locator[field];
    if (text !== undefined) copy[field] = change(text, locator.match === "regex" ? "pattern" : "text");
  }
  for (const relation of RELATIONS) {
    const nested = locator[relation];
    if (nested) copy[relation] = mapLocatorTexts(nested, change);
  }
  return copy;
}

function mapOwnTexts<T extends object>(holder: T, tables: KeyTables<T>, change: TextChange): T {
  let copy = holder;
  for (const { path, locator } of locatorsIn(holder, tables)) {
    copy = withValueAt(copy, path, mapLocatorTexts(locator, change));
  }
  for (const [key, kindOf] of Object.entries(tables.texts ?? {})) {
    const kind = typeof kindOf === "function" ? kindOf(holder) : kindOf;
    const value = valueAt(holder, key);
    if (kind === "name" || value === undefined) continue;
    copy = withValueAt(
      copy,
      key,
      mapStrings(value, (text) => change(text, kind)),
    );
  }
  return copy;
}
