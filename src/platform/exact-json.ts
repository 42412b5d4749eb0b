declare global {
  interface JSON {
    rawJSON(text: string): object;
    isRawJSON(value: unknown): value is { rawJSON: string };
  }
}

/** A double holds any number of this many digits. */
const SAFE_DIGITS = 15;

/**
 * A reviver for `JSON.parse`. A double would round an id such as 1234567890123456789, so such a number is kept as its
 * text, which `JSON.stringify` writes back unchanged.
 */
export function keepDigits(_key: string, value: unknown, { source = "" }: { source?: string } = {}): unknown {
  if (typeof value !== "number") return value;
  const mayBeRounded =
    Math.abs(value) > Number.MAX_SAFE_INTEGER || (source.length > SAFE_DIGITS && String(value) !== source);
  return mayBeRounded ? JSON.rawJSON(source) : value;
}

/** Undefined for text that is not JSON. */
export function parseExact(text: string): unknown {
  try {
    return JSON.parse(text, keepDigits);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
}
