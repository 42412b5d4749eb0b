import type * as v from "valibot";
import { isObject } from "../../platform/exact-json.ts";
import { quote, shorten } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import type { Block, DraftStep } from "./block.ts";
import type { Place } from "./problem.ts";
import type { ScriptSite, Scripts } from "./script/scripts.ts";
import type { SelectorContext } from "./selector.ts";
import { read } from "./values.ts";

/** How long Maestro looks for an element, and for an optional one. */
export const LOOKUP_MS = 17_000;
export const OPTIONAL_LOOKUP_MS = 7_000;

/** One use of a command, with its variables filled in. */
export interface Call extends SelectorContext, ScriptSite {
  name: string;
  value: unknown;
  place: Place;
  block: Block;
  scripts: Scripts;
  /** What the flow has switched on or off so far. */
  switches: { darkMode?: boolean; airplaneMode?: boolean };
  /** The screen on which a point in pixels is meant. */
  screen: { width: number; height: number };
  /** Gives the app if it is not the one under test. Undefined stands for the `appId` of the file at hand. */
  otherApp(appId: string | undefined): string | undefined;
  /** Gives the path, in the project, of a copy of a file that the flow names. */
  copyFile(path: string): string;
}

export type Commands = Record<string, (call: Call) => void>;

/** Reads a command of which Maestro takes the keys it knows and passes over the rest. */
export function readKnown<Schema extends v.GenericSchema & { entries: object }>(
  { name, value, note }: Call,
  schema: Schema,
  shorthand: string,
): v.InferOutput<Schema> {
  if (!isObject(value)) return read(name, schema, value, shorthand);
  const known = Object.entries(value).filter(([key]) => {
    const isKnown = Object.hasOwn(schema.entries, key);
    if (!isKnown) note(`${name}: ${quote(shorten(key, 60))} has no effect, as in Maestro`);
    return isKnown;
  });
  return read(name, schema, Object.fromEntries(known));
}

/** Adds steps that act on an element; an optional command's only run if it shows. */
export function addFor({ block }: Call, locator: Locator, optional: boolean | undefined, steps: DraftStep[]): void {
  if (optional) block.add({ action: "group", when: { locator, timeoutMs: OPTIONAL_LOOKUP_MS }, steps });
  else for (const step of steps) block.add(step);
}

/** For a command that no condition can guard. */
export function noteOptional({ name, note }: Pick<Call, "name" | "note">, optional: boolean | undefined): void {
  if (optional) note(`optional: if ${name} fails, the Journey fails, where Maestro only warns`);
}
