/** Carries the changes that one document went through over to another that was made from it. */
import { isObject } from "../../platform/exact-json.ts";
import { isSame } from "../audit/finding.ts";

type Fields = Record<string, unknown>;

/** All that a Journey says beside its name and steps. */
export function settingsIn<Document extends object>(document: Document): Omit<Document, "version" | "name" | "steps"> {
  const { version: _version, name: _name, steps: _steps, ...settings } = document as Fields;
  return settings as Omit<Document, "version" | "name" | "steps">;
}

/**
 * `own`, with whatever changed from `was` to `now`. Objects are merged key by key, and lists item by item. Where `own`
 * has a value of its own for something that changed, `keepsOwn` says whether it stays.
 */
export function withChanges(own: unknown, was: unknown, now: unknown, keepsOwn: boolean): unknown {
  if (isSame(was, now) || isSame(own, now)) return own;
  if (isSame(own, was)) return now;
  const given = [own, was, now].filter((value) => value !== undefined);
  if (given.every(Array.isArray)) {
    const [ours = [], before = [], after = []] = [own, was, now] as (unknown[] | undefined)[];
    const isIn = (list: unknown[], item: unknown): boolean => list.some((other) => isSame(other, item));
    const merged = [
      ...after.filter((item) => isIn(ours, item) || !isIn(before, item)),
      ...ours.filter((item) => !isIn(before, item) && !isIn(after, item)),
    ];
    return merged.length > 0 ? merged : undefined;
  }
  if (!given.every(isObject)) {
    return keepsOwn ? own : now;
  }
  const [ours = {}, before = {}, after = {}] = [own, was, now] as (Fields | undefined)[];
  const entries = Object.keys({ ...ours, ...after })
    .map((key) => [key, withChanges(ours[key], before[key], after[key], keepsOwn)])
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 || (own !== undefined && now !== undefined) ? Object.fromEntries(entries) : undefined;
}
