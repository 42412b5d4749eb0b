import { matchFrom } from "../../../platform/text.ts";
import { COMPUTED, type Value } from "../facts.ts";

/** `script` is JavaScript or TypeScript, with JSX. */
export type Language = "kotlin" | "java" | "script" | "dart";

export interface Token {
  kind: "word" | "symbol" | "string";
  /** Empty for a string, so that no string is taken for a keyword. */
  text: string;
  /** Of a string. */
  value?: Value;
  startsLine: boolean;
  /** Of an opening bracket: the position of the token that closes it. */
  closer?: number;
}

const NEXT =
  /(\s*)(?:([\p{L}\p{N}_$]+)|(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|("""|'''|["'`])|(\?\.|\?[?:]|[-=]>|[=!]==?|&&|\|\||::|\S))/uy;
const PATTERN_LITERAL = /(?:\\.|\[[^\]\n]{0,100}\]|[^/\\\n[]){1,300}\//y;
const BEFORE_PATTERN = new Set(["(", ",", "=", ":", "[", "!", "&&", "||", "?", "=>", "return"]);
const JSX_TEXT = /((?:[^<>{};=]|\{[^<>{}]{0,200}\}){1,600})<(?=\/|[A-Z])/y;
const NAME = /[A-Za-z_]\w*/y;
const ESCAPE = /u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|([\s\S])/y;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
const ENTITIES: Record<string, string> = { amp: "&", apos: "'", quot: '"', lt: "<", gt: ">", nbsp: " " };

/**
 * Splits source code into a flat list without comments. It never fails, since one odd line must not cost the rest of
 * the file. The text between JSX tags becomes the three tokens of `text="…"`.
 */
export function tokenize(text: string, language: Language): Token[] {
  const tokens: Token[] = [];
  const open: Token[] = [];
  let at = 0;
  let startsLine = true;
  const add = (kind: Token["kind"], written: string, value?: Value): Token => {
    const token: Token = { kind, text: written, value, startsLine, closer: undefined };
    tokens.push(token);
    startsLine = false;
    return token;
  };

  for (let found = matchFrom(NEXT, text, at); found; found = matchFrom(NEXT, text, at)) {
    const [all, space = "", word, comment, quote, symbol = ""] = found;
    at += all.length;
    startsLine ||= space.includes("\n");
    if (comment) continue;
    const before = tokens.at(-1);
    if (word) add("word", word);
    else if (quote) {
      const followsWord = space === "" && before?.kind === "word";
      // An apostrophe in JSX text, as in "don't".
      if (followsWord && language === "script" && quote !== "`") continue;
      const isRaw = followsWord && language === "dart" && before.text === "r";
      if (isRaw) tokens.pop();
      const { value, end } = readString(text, at, quote, language, isRaw);
      add("string", "", value);
      at = end;
    } else if (language === "script" && symbol === "/" && BEFORE_PATTERN.has(before?.text ?? "")) {
      at += matchFrom(PATTERN_LITERAL, text, at)?.[0].length ?? 0;
      add("symbol", symbol);
    } else {
      const token = add("symbol", symbol);
      if ("([{".includes(symbol)) open.push(token);
      else if (symbol in OPENERS) close(open, symbol, tokens.length - 1);
      else if (symbol === ">" && language === "script") {
        const shown = matchFrom(JSX_TEXT, text, at)?.[1];
        const value = shown && jsxValue(shown);
        if (!value) continue;
        add("word", "text");
        add("symbol", "=");
        add("string", "", value);
        add("symbol", ";");
      }
    }
  }
  return tokens;
}

/** A brace also ends the brackets that were left open inside it. Any other stray bracket is passed over. */
function close(open: Token[], symbol: string, position: number): void {
  while (open.length > 0 && (symbol === "}" || open.at(-1)?.text === OPENERS[symbol])) {
    const opener = open.pop() as Token;
    opener.closer = position;
    if (opener.text === OPENERS[symbol]) return;
  }
}

function jsxValue(shown: string): Value | undefined {
  const text = shown.replace(/\{\s*["'] ["']\s*\}/g, " ").replace(/\{[^}]*\}/g, COMPUTED);
  // Code stands between tags too: `) : (` in a condition.
  if (!/\p{L}/u.test(text) || /^\s*[(),:]|\(\s*$|&&/.test(text)) return undefined;
  return [text.replace(/&(\w+);/g, (entity, name) => ENTITIES[name] ?? entity)];
}

function readString(
  text: string,
  from: number,
  quote: string,
  language: Language,
  isRaw: boolean,
): { value: Value; end: number } {
  const hasTemplates = language === "script" ? quote === "`" : language !== "java" && !isRaw;
  const hasEscapes = !isRaw && !(language === "kotlin" && quote === '"""');
  const endsWithLine = quote === '"' || quote === "'";
  const value: Value = [];
  let literal = "";
  let at = from;
  while (at < text.length && !text.startsWith(quote, at) && !(endsWithLine && text[at] === "\n")) {
    const character = text[at++];
    const isTemplate = character === "$" && hasTemplates;
    const name = isTemplate && language !== "script" && matchFrom(NAME, text, at)?.[0];
    if (character === "\\" && hasEscapes) {
      const [all = "", long, short = long, plain = ""] = matchFrom(ESCAPE, text, at) ?? [];
      literal += short ? String.fromCodePoint(Number.parseInt(short, 16)) : /[nrt]/.test(plain) ? " " : plain;
      at += all.length;
    } else if (name || (isTemplate && text[at] === "{")) {
      const end = name ? at + name.length : endOfTemplate(text, at);
      const inner = name || text.slice(at + 1, end - 1).trim();
      value.push(literal, /^[\w.]+$/.test(inner) ? { name: inner } : COMPUTED);
      [literal, at] = ["", end];
    } else literal += character;
  }
  return { value: [...value, literal], end: text.startsWith(quote, at) ? at + quote.length : at };
}

function endOfTemplate(text: string, from: number): number {
  let at = from;
  for (let depth = 0; at < text.length; ) {
    const character = text[at++];
    if (character === "{") depth++;
    else if (character === "}" && --depth === 0) break;
  }
  return at;
}
