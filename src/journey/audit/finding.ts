import { canonicalJson } from "../../platform/hash.ts";
import { shorten } from "../../platform/text.ts";

export interface Finding {
  /** `changed`: it now tests something else, which may or may not be weaker. */
  kind: "removed" | "loosened" | "changed" | "conditional" | "moved" | "invalid";
  /** The place inside the file as it was, such as `steps.2.expect`. Empty for the whole file. */
  path: string;
  message: string;
}

export function isSame(a: unknown, b: unknown): boolean {
  return a === b || canonicalJson(a) === canonicalJson(b);
}

function show(value: unknown): string {
  return shorten(JSON.stringify(value), 200);
}

/** Reports any difference in a value, also that it was added. */
export function mustStay(path: string, was: unknown, now: unknown): Finding[] {
  if (isSame(was, now)) return [];
  if (now === undefined) return [{ kind: "removed", path, message: `${show(was)} was removed` }];
  const message =
    was === undefined ? `${show(now)} was added, which changes what is tested` : `${show(was)} became ${show(now)}`;
  return [{ kind: "changed", path, message }];
}

/** For a key that makes a check stricter: it may be added, but not dropped or altered. */
export function mayArrive(path: string, was: unknown, now: unknown): Finding[] {
  return was === undefined ? [] : mustStay(path, was, now);
}

/** For a key that lets more pass: it may be dropped, but not added or altered. */
export function mayGo(path: string, was: unknown, now: unknown): Finding[] {
  if (!now || isSame(was, now)) return [];
  return [{ kind: "loosened", path, message: `${show(now)} now lets the step pass where it would have failed` }];
}

export function mayShrink(path: string, was: number, now: number): Finding[] {
  return now > was ? [{ kind: "loosened", path, message: `it rose from ${was} to ${now}` }] : [];
}

export function mayGrow(path: string, was: number, now: number): Finding[] {
  return now < was ? [{ kind: "loosened", path, message: `it fell from ${was} to ${now}, so less is watched` }] : [];
}
