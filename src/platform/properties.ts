/** Reads a `.properties` file. */
export function parseProperties(text: string): Map<string, string> {
  const properties = new Map<string, string>();
  let continued = "";
  for (const physical of text.split(/\r\n?|\n/)) {
    const line = continued + physical.trimStart();
    if (!continued && /^[#!]/.test(line)) continue;
    continued = /(?<!\\)(\\\\)*\\$/.test(physical) ? line.slice(0, -1) : "";
    const [, key, value = ""] = (!continued && /^([^\s=:]+)\s*[=:]?\s*(.*)$/.exec(line)) || [];
    if (key) properties.set(key, unescaped(value).trimEnd());
  }
  return properties;
}

/** Android Studio writes a path's `\` and `:` after a backslash, and its letters outside ASCII as `\uXXXX`. */
function unescaped(value: string): string {
  return value.replace(/\\(?:u([0-9a-fA-F]{4})|(.))/g, (_, hex: string | undefined, character: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : character,
  );
}
