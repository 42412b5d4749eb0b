/** How a Journey's text names variables. Before a `{`, each `$$` is one `$`, and a `$` that is left over begins a name. */

export type Part = string | { name: string };

const DOLLARS = /(?<!\$)(\$+)\{(?:(\w+)\})?/g;

export function placeholder(name: string): string {
  return `\${${name}}`;
}

/** Literal text and variables by turns, with literal text first and last. */
export function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  let [literal, from] = ["", 0];
  for (const { 0: whole, 1: dollars = "", 2: name, index } of text.matchAll(DOLLARS)) {
    literal += text.slice(from, index);
    from = index + whole.length;
    if (name !== undefined && dollars.length % 2 === 1) {
      parts.push(literal + "$".repeat((dollars.length - 1) / 2), { name });
      literal = "";
    } else {
      literal += whole.slice(Math.floor(dollars.length / 2));
    }
  }
  return [...parts, literal + text.slice(from)];
}

/** The reverse of `partsOf`. The parts may come in any order. */
export function templateOf(given: readonly Part[]): string {
  const parts: Part[] = [];
  for (const part of given) {
    const last = parts.at(-1);
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
    else parts.push(part);
  }
  const write = (part: Part, at: number): string => {
    if (typeof part !== "string") return placeholder(part.name);
    const ambiguous = at < parts.length - 1 ? /(?<!\$)\$+(?=\{|$)/g : /(?<!\$)\$+(?=\{)/g;
    return part.replace(ambiguous, "$&$&");
  };
  return parts.map(write).join("");
}

/** The text with `change` applied to each stretch between its variables. It stays as written if none is changed. */
export function mapLiterals(text: string, change: (literal: string) => string | Part[]): string {
  const before = partsOf(text);
  const after = before.flatMap((part) => (typeof part === "string" ? change(part) : part));
  return after.length === before.length && after.every((part, at) => part === before[at]) ? text : templateOf(after);
}

export function namesIn(text: string): string[] {
  return partsOf(text).flatMap((part) => (typeof part === "string" ? [] : part.name));
}
