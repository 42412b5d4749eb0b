/** A copy of JSON-like data with every string value passed through `change`. `key` is that of the string, or of its list. */
export function mapStrings<T>(
  data: T,
  change: (text: string, key: string, parent: Record<string, unknown>) => string,
): T {
  const visit = (value: unknown, key: string, parent: Record<string, unknown>): unknown => {
    if (typeof value === "string") return change(value, key, parent);
    if (Array.isArray(value)) return value.map((item) => visit(item, key, parent));
    if (value === null || typeof value !== "object") return value;
    const object = value as Record<string, unknown>;
    return Object.fromEntries(Object.entries(object).map(([name, member]) => [name, visit(member, name, object)]));
  };
  return visit(data, "", {}) as T;
}
