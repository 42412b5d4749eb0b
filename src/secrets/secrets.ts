import { placeholder } from "../journey/template.ts";
import { mapStrings } from "../platform/map-strings.ts";
import { escapePattern } from "../platform/text.ts";
import { Finder, type Needle } from "./finder.ts";
import { base64PiecesOf, spellingsOf, tokensIn } from "./forms.ts";
import { type View, viewsOf } from "./unescape.ts";

const PASSWORD_MASK = "••••";

/** The keys, in reports and layouts, that hold an app's or a user's own words. Codes, paths and hashes stay as they are. */
const FREE_TEXT = new Set([
  ...["message", "hint", "description", "seen", "notes", "stackTrace", "stack", "explanation", "warnings", "command"],
  ...["resourceId", "text", "contentDescription", "label", "pattern", "tag", "url", "title", "outline"],
  ...["equals", "notEquals"],
]);

/** A secret of letters and digits is also found with separators in it, as a card number's field shows it. */
const SEPARABLE = /^[\p{L}\p{N}]{6,}$/u;
const SEPARATORS = " \t\n\u00a0\u202f./-";

const BASE64_LETTER = /[\w+/-]/;

interface Meaning {
  standIn: string;
  isBase64?: true;
}

interface Span {
  start: number;
  end: number;
  standIn: string;
}

/** The values that may appear in no output or file. Masking takes time in proportion to the text. */
export class Secrets {
  /** A later step may bring back a secret that the screen shows already. */
  expectsMore = false;
  /** Each value, and what stands in for it. */
  readonly #values = new Map<string, string>();
  #search: { finders: Finder<Meaning>[]; standIns: RegExp } | undefined;

  /** `variables` maps names to values. Each reads `${NAME}` afterwards, so a masked locator still works in a Journey. */
  constructor(variables: ReadonlyMap<string, string> = new Map(), passwords: Iterable<string> = []) {
    for (const [name, value] of variables) this.add(value, placeholder(name));
    for (const password of passwords) this.add(password);
  }

  /** There is nothing to mask, and no step is going to bring back a secret. */
  get isEmpty(): boolean {
    return this.#values.size === 0 && !this.expectsMore;
  }

  /** The values that no variable holds: those that were typed into a password field. */
  get passwords(): string[] {
    return [...this.#values].filter(([, standIn]) => standIn === PASSWORD_MASK).map(([value]) => value);
  }

  /** A value keeps the first stand-in that it is given. */
  add(value: string, standIn = PASSWORD_MASK): void {
    if (!value || this.#values.has(value)) return;
    this.#values.set(value, standIn);
    this.#search = undefined;
  }

  appearsIn(text: string | undefined): boolean {
    return text !== undefined && this.#spansIn(text).length > 0;
  }

  /** A stand-in that is already in the text stays as it is, so masking again changes nothing. */
  mask(text: string): string {
    let [masked, from] = ["", 0];
    for (const { start, end, standIn } of this.#spansIn(text)) {
      masked += text.slice(from, start) + standIn;
      from = end;
    }
    return masked + text.slice(from);
  }

  /** A copy of a report, a failure or a layout, with its free text masked. */
  maskData<T>(data: T): T {
    if (this.#values.size === 0) return data;
    return mapStrings(data, (text, key) => (FREE_TEXT.has(key) ? this.mask(text) : text));
  }

  /** In order, and apart from each other. */
  #spansIn(text: string): Span[] {
    if (this.#values.size === 0) return [];
    this.#search ??= {
      finders: findersFor(this.#values),
      standIns: new RegExp([...new Set(this.#values.values())].map(escapePattern).join("|"), "g"),
    };
    const spans: Span[] = [];
    for (const view of viewsOf(text)) for (const finder of this.#search.finders) collect(finder, view, spans);
    if (spans.length === 0) return spans;
    spans.sort((a, b) => a.start - b.start || b.end - a.end);
    return merged(outside(spans, text.matchAll(this.#search.standIns)));
  }
}

function findersFor(values: ReadonlyMap<string, string>): Finder<Meaning>[] {
  // A token is not the whole value of its variable, so it must not read as that variable.
  const tokens = [...values].flatMap(([value, standIn]) =>
    tokensIn(value).map((token) => [token, standIn.startsWith("${") ? PASSWORD_MASK : standIn] as const),
  );
  const all = [...values, ...tokens];
  const plain = all.flatMap(([value, standIn]) =>
    spellingsOf(value).map((text): Needle<Meaning> => ({ text, meaning: { standIn }, mayBeCut: true })),
  );
  const encoded = all.flatMap(([value, standIn]) =>
    base64PiecesOf(value).map((text): Needle<Meaning> => ({ text, meaning: { standIn, isBase64: true } })),
  );
  const separable = plain.filter(({ text }) => SEPARABLE.test(text));
  return [new Finder([...plain, ...encoded]), ...(separable.length > 0 ? [new Finder(separable, SEPARATORS)] : [])];
}

/** Adds what `finder` finds in a view to `spans`, by its place in the original text. */
function collect(finder: Finder<Meaning>, { text, sourceOf }: View, spans: Span[]): void {
  let wordEnd = 0;
  let last: Span | undefined;
  finder.find(text, (from, to, { standIn, isBase64 }) => {
    if (isBase64 && to <= wordEnd) return;
    let [start, end] = [from, to];
    if (isBase64) {
      // The letters beside a piece hold more of the value, so the whole word goes.
      while (start > wordEnd && BASE64_LETTER.test(text.charAt(start - 1))) start--;
      while (BASE64_LETTER.test(text.charAt(end))) end++;
      while (text[end] === "=") end++;
      wordEnd = end;
    }
    const span = { start: sourceOf(start), end: sourceOf(end), standIn };
    // In a run of one letter, a secret made of that letter matches at every place.
    if (last?.standIn === standIn && span.start >= last.start && span.start < last.end)
      last.end = Math.max(last.end, span.end);
    else {
      last = span;
      spans.push(span);
    }
  });
}

/** The spans that lie inside none of the matches. Both are in order. */
function outside(spans: readonly Span[], matches: Iterator<RegExpExecArray, undefined>): Span[] {
  let match = matches.next().value;
  return spans.filter(({ start, end }) => {
    while (match && match.index + match[0].length <= start) match = matches.next().value;
    return !match || start < match.index || end > match.index + match[0].length;
  });
}

/** Spans that overlap become one, with the stand-in of the first. */
function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}
