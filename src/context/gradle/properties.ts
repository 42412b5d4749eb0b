import { parse as parseToml, TomlError } from "smol-toml";
import type { Members, Value } from "./values.ts";

/** Reads a version catalog's plugin ids and versions, as the accessor that scripts see; undefined if it is no TOML. */
export function parseCatalog(text: string): Members | undefined {
  const entries = new Map<string, string>();
  const gather = (key: string, value: unknown): void => {
    if (typeof value === "string")
      entries.set(dotted(key), key.startsWith("plugins") ? value.replace(/:.*/, "") : value);
    else if (typeof value !== "object" || value === null) return;
    else if ("id" in value && key.startsWith("plugins.")) gather(key, value.id);
    else for (const [name, member] of Object.entries(value)) gather(`${key}.${name}`, member);
  };
  try {
    const { plugins, versions } = parseToml(text);
    gather("plugins", plugins);
    gather("versions", versions);
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
  const accessor = (prefix: string): Members => ({
    text: entries.get(prefix),
    get: (name): Value => accessor(prefix ? `${prefix}.${dotted(name)}` : dotted(name)),
  });
  return accessor("");
}

function dotted(alias: string): string {
  return alias.replace(/[-_]/g, ".");
}
