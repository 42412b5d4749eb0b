import { mapStrings } from "../platform/map-strings.ts";
import { escapePattern, quote } from "../platform/text.ts";
import { normalize } from "../screen/node.ts";

const PASSWORD_MASK = "••••";

/** The keys, in reports and layouts, that hold an app's or a user's own words. Codes, paths and hashes stay as they are. */
const FREE_TEXT = new Set([
  ...["message", "hint", "description", "seen", "notes", "stackTrace", "stack"],
  ...["text", "contentDescription", "label", "pattern", "url", "outline"],
]);

/** From this length on, a secret is also found with separators in it, as a card number's field shows it. */
const SEPARATED_FROM = 6;

/** The values that may appear in no output or file. */
export class Secrets {
  /** Each way of writing a secret, and what stands in for it. */
  readonly #forms = new Map<string, string>();
  #pattern: RegExp | undefined;
  #standIns: string[] = [];

  /** `variables` maps names to values. Each reads `${NAME}` afterwards, so a masked locator still works in a Journey. */
  constructor(variables: ReadonlyMap<string, string> = new Map()) {
    for (const [name, value] of variables) this.add(value, `\${${name}}`);
  }

  get isEmpty(): boolean {
    return this.#forms.size === 0;
  }

  add(value: string, standIn = PASSWORD_MASK): void {
    const lines = value.split(/[\r\n]+/).filter((line) => line.length >= 4);
    const written = [
      value,
      value.trim(),
      normalize(value),
      quote(value).slice(1, -1),
      encodeURIComponent(value.toWellFormed()),
    ];
    const asPattern = escapePattern(value);
    for (const form of [...written, ...lines, asPattern, quote(asPattern).slice(1, -1)]) {
      if (form && !this.#forms.has(form)) this.#forms.set(form, standIn);
    }
    this.#pattern = undefined;
  }

  appearsIn(text: string | undefined): boolean {
    return text !== undefined && this.mask(text) !== text;
  }

  mask(text: string): string {
    if (this.isEmpty) return text;
    const masked = text.replace(this.#compiled(), (_, ...groups: (string | undefined)[]) => {
      return this.#standIns[groups.findIndex((group) => group !== undefined)] ?? PASSWORD_MASK;
    });
    return masked.includes("…") ? masked.replace(/[^…]*…/g, (part) => this.#maskCutOff(part)) : masked;
  }

  /** A copy of a report, a failure or a layout, with its free text masked. */
  maskData<T>(data: T): T {
    if (this.isEmpty) return data;
    return mapStrings(data, (text, key) => (FREE_TEXT.has(key) ? this.mask(text) : text));
  }

  #compiled(): RegExp {
    if (this.#pattern) return this.#pattern;
    const forms = [...this.#forms].sort(([a], [b]) => b.length - a.length);
    this.#standIns = forms.map(([, standIn]) => standIn);
    const groups = forms.map(([form]) => {
      const characters = [...form].map(escapePattern);
      const separated = form.length >= SEPARATED_FROM && /^[\p{L}\p{N}]+$/u.test(form);
      return `(${characters.join(separated ? "[\\s./-]?" : "")})`;
    });
    // Ignoring case, because a button shows its text in capitals.
    this.#pattern = new RegExp(groups.join("|"), "giu");
    return this.#pattern;
  }

  /** A message that shortens a long text may leave the beginning of a secret before its ellipsis. */
  #maskCutOff(part: string): string {
    const before = part.slice(0, -1).toLowerCase();
    for (const [form, standIn] of this.#forms) {
      for (let length = Math.min(form.length - 1, before.length); length >= 3; length--) {
        if (before.endsWith(form.slice(0, length).toLowerCase())) return `${part.slice(0, -1 - length)}${standIn}…`;
      }
    }
    return part;
  }
}
