import type { Locator } from "../screen/locator-schema.ts";

/** What a step does with the element that one of its locators finds. */
export type LocatorRole =
  /** Taps it, so it should be clickable. */
  | "click"
  /** Touches it in another way, which may set it off as a tap would. */
  | "press"
  /** Edits the text field that it is, labels or wraps. Without this locator, the step edits the focused field. */
  | "field"
  /** Swipes across it once, which may set it off if it does not scroll. */
  | "swipe"
  /** Scrolls it. */
  | "container"
  /** Looks for it, and it may not be on the screen yet. */
  | "goal"
  /** Runs or not by whether it is there. */
  | "condition"
  /** Keeps its text. */
  | "source"
  | "expectation"
  /** Leaves it out of a screenshot's comparison, if it is there. */
  | "ignored";

/** What a string in a step is. Variables are filled into, and secrets are taken out of, every kind but `name`. */
export type TextKind =
  | "text"
  /** Text that is typed into a field, and so may be a password. */
  | "typed"
  /** A regular expression. */
  | "pattern"
  /** A class, a package or a Flow. */
  | "name";

type KeysWhere<T, Holds extends "locator" | "text"> = {
  [Key in keyof T & string]-?: Holds extends Content<NonNullable<T[Key]>> ? Key : never;
}[keyof T & string];

type Content<Value> = string extends Value | keyof Value
  ? "text"
  : keyof Locator extends keyof (Value extends readonly (infer Item)[] ? Item : Value)
    ? "locator"
    : never;

/** A table that may be left out only if it would be empty. */
type Table<Name extends string, Keys extends string, Value> = [Keys] extends [never]
  ? { [_ in Name]?: undefined }
  : { [_ in Name]: Record<Keys, Value> };

/** Every key of `T` that holds a locator must be listed, so that no check of locators can overlook one. */
export type LocatorKeys<T> = Table<"locators", KeysWhere<T, "locator">, LocatorRole>;

/** Every key of `T` that holds free strings must be listed, so that a secret in one cannot be overlooked. */
export type TextKeys<T> = Table<"texts", KeysWhere<T, "text">, TextKindOf<T>>;

type TextKindOf<T> = TextKind | ((holder: T) => TextKind);

/** Both tables, for code that handles any step or expectation. A key may be a path, such as `when.locator`. */
export interface KeyTables<T> {
  locators?: Record<string, LocatorRole>;
  texts?: Record<string, TextKindOf<T>>;
}

export interface PlacedLocator {
  /** Its place in the step, such as `when.locator` or `expect.1.locator`. */
  path: string;
  locator: Locator;
  role: LocatorRole;
}

type Fields = Record<string, unknown>;

export function locatorsIn<T extends object>(holder: T, { locators = {} }: KeyTables<T>): PlacedLocator[] {
  return Object.entries(locators).flatMap(([path, role]) => {
    const locator = valueAt(holder, path);
    if (Array.isArray(locator)) return locator.map((each, at) => ({ path: `${path}.${at}`, locator: each, role }));
    return locator ? [{ path, locator: locator as Locator, role }] : [];
  });
}

export function valueAt(holder: object, path: string): unknown {
  return path.split(".").reduce<unknown>((value, key) => (value as Fields | undefined)?.[key], holder);
}

/** A copy of `holder` with `value` at `path`. */
export function withValueAt<T extends object>(holder: T, path: string, value: unknown): T {
  const [key = "", ...rest] = path.split(".");
  const member = rest.length > 0 ? withValueAt((holder as Fields)[key] as object, rest.join("."), value) : value;
  return Object.assign(Array.isArray(holder) ? [...holder] : { ...holder }, { [key]: member }) as T;
}
