import { distance } from "fastest-levenshtein";

export const escapeCodePoint = (character: string): string =>
  character
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");

/** Quotes text for a message, with every invisible character but the plain space written as an escape. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/(?! )[\p{Cc}\p{Cf}\p{Z}]/gu, escapeCodePoint);
}

/** Keeps an app's or a user's text from steering a terminal. Line feeds and tabs stay. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapeCodePoint);
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** The choice that `word` most likely misspells, if one is close. */
export function nearest(word: string, choices: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  const gap = (choice: string): number => {
    const lower = choice.toLowerCase();
    return typed.length > 2 && lower.includes(typed) ? 1.5 : distance(typed, lower);
  };
  const [best] = [...choices].sort((a, b) => gap(a) - gap(b));
  return best !== undefined && gap(best) <= Math.max(2, word.length / 3) ? best : undefined;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Makes text stand for itself inside a regular expression. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The first `most` items, and then "and N more" unless that would stand for only one. */
export function firstOf(items: readonly string[], most: number): string[] {
  return items.length <= most + 1 ? [...items] : [...items.slice(0, most), `and ${items.length - most} more`];
}

/** Names for a message, which stays short however many there are. */
export function listed(names: readonly string[], most = 5): string {
  return firstOf(names, most).join(", ");
}

/** Orders by a text's UTF-16 code units, so that no machine's locale changes the order. */
export function byText<Item>(textOf: (item: Item) => string): (a: Item, b: Item) => number {
  return (a, b) => (textOf(a) < textOf(b) ? -1 : Number(textOf(a) > textOf(b)));
}

/** Rows of cells as lines, with the columns lined up. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), 0));
  return rows.map((row) => (indent + row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")).trimEnd());
}

/** The first match of a global or sticky pattern from that position on. */
export function matchFrom(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
