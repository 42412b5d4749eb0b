import * as v from "valibot";
import { Failure, type FailureCode } from "./failure.ts";
import { firstOf, nearest, quote, shorten } from "./text.ts";

const MAX_PROBLEMS = 5;
/** Each problem takes kilobytes to describe, so in a larger document only the first is looked for. */
const MAX_VALUES_FOR_ALL_PROBLEMS = 20_000;

interface Problem {
  path: string;
  message: string;
}

type Keyed = { type: string; entries?: Record<string, unknown> };

const allowedKeys = new WeakMap<object, string[]>();

/** A strict object whose errors can name the keys that belong. */
export function strict<const Entries extends v.ObjectEntries>(entries: Entries) {
  const schema = v.strictObject(entries, (issue) => {
    allowedKeys.set(issue, Object.keys((schema as Keyed).entries ?? {}));
    return issue.message;
  });
  return schema as unknown as v.StrictObjectSchema<Entries, undefined>;
}

/** Parses `value`, or fails naming `source`, each wrong place inside it, and what belongs there. */
export function validate<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  source: string,
  code: FailureCode = "CONFIG_INVALID",
  hint?: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: holdsMoreThan(value, MAX_VALUES_FOR_ALL_PROBLEMS) });
  if (result.success) return result.output;
  const all = result.issues.flatMap((issue) => problemsOf(issue, []));
  const problems = all.slice(0, MAX_PROBLEMS);
  const lines = all.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  throw new Failure(code, `${source}: ${firstOf(lines, MAX_PROBLEMS).join("; ")}`, {
    hint,
    details: { file: source, problems },
  });
}

function holdsMoreThan(document: unknown, limit: number): boolean {
  const values = [document];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    for (const member of Array.isArray(value) ? value : Object.values(value))
      if (values.push(member) > limit) return true;
  }
  return false;
}

function problemsOf(issue: v.BaseIssue<unknown>, above: unknown[]): Problem[] {
  const keys = [...above, ...(issue.path ?? []).map((item) => item.key)];
  // Of a union's options, the one that got past the value's own type is the one that was meant.
  const deeper = issue.issues?.filter((inner) => inner.path?.length || inner.kind === "validation");
  if (deeper?.length) return deeper.flatMap((inner) => problemsOf(inner, keys));
  return [
    {
      path: shorten(keys.join("."), 200),
      message: shorten(describe(issue), 400),
    },
  ];
}

function describe(issue: v.BaseIssue<unknown>): string {
  if (issue.kind !== "schema") return issue.message;
  const last = issue.path?.at(-1);
  if (last?.origin === "key" && issue.expected === "never") {
    const allowed = allowedKeys.get(issue)?.filter((key) => key !== "$schema");
    const key = nearest(String(last.key), allowed ?? []);
    if (key) return `unknown key, did you mean ${quote(key)}?`;
    return allowed ? `unknown key; the keys here are ${allowed.join(", ")}` : "unknown key";
  }
  if (last?.origin === "key") return "is required";
  const expected = issue.expected?.replace(/^\((.*)\)$/, "$1");
  const meant =
    typeof issue.input === "string" &&
    issue.input.length < 100 &&
    nearest(issue.input, expected?.match(/(?<=^"| ")[^" ]+(?=")/g) ?? []);
  if (meant) return `found ${quote(String(issue.input))}, did you mean ${quote(meant)}?`;
  return issue.input === undefined ? `is required (${expected})` : `expected ${expected}, found ${issue.received}`;
}
