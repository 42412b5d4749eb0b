import { extname } from "node:path";
import { matchFrom } from "../../platform/text.ts";

interface Language {
  /** The start of a comment or a string, a brace, or an escape. */
  opener: RegExp;
  /** Quotes inside which `${` begins code again. */
  templated: readonly string[];
  /** Quotes inside which a backslash is an ordinary character. */
  raw: readonly string[];
  nestsComments?: boolean;
}

const KOTLIN: Language = {
  opener: /"""|["'`{}]|\/[/*]/g,
  templated: ['"', '"""'],
  raw: ['"""', "`"],
  nestsComments: true,
};
// The escape keeps the end of a slashy string such as /https:\/\// from looking like a comment.
const GROOVY: Language = { opener: /"""|'''|\$\/|["'{}]|\/[/*]|\\./g, templated: ['"', '"""'], raw: ["$/"] };
const JAVA: Language = { opener: /"""|["']|\/[/*]/g, templated: [], raw: [] };
const TOML: Language = { opener: /"""|'''|["'#]/g, templated: [], raw: ["'", "'''"] };

const LANGUAGES: Record<string, Language> = {
  ".kt": KOTLIN,
  ".kts": KOTLIN,
  ".gradle": GROOVY,
  ".groovy": GROOVY,
  ".java": JAVA,
  ".json": JAVA,
  ".toml": TOML,
};

/** A file's text less its comments and the white space that means nothing. Of an unknown kind, all of it counts. */
export function semanticText(path: string, source: string): string {
  const text = source.replace(/\r\n?/g, "\n");
  const extension = extname(path).toLowerCase();
  if (extension === ".xml") return xmlText(text);
  if (extension === ".properties") return propertiesText(text);
  const language = LANGUAGES[extension];
  return language ? codeText(text, language) : text;
}

function codeText(text: string, language: Language): string {
  let kept = "";
  // The braces that are open inside a string's `${…}`: for the template's own, the quote to go on in after it.
  const open: (string | undefined)[] = [];
  for (let at = 0; at < text.length; ) {
    const found = matchFrom(language.opener, text, at);
    const code = text.slice(at, found?.index);
    // Spaces in a template stay, as by the old rule, so that most files keep the hash that they had.
    kept += open.length > 0 ? code : code.replace(/\s+/g, "");
    if (!found) break;
    const [opener] = found;
    at = found.index + opener.length;
    if (opener === "//" || opener === "#") {
      at = matchFrom(/\n/g, text, at)?.index ?? text.length;
    } else if (opener === "/*") {
      at = endOfComment(text, at, language);
    } else {
      if (opener === "{" && open.length > 0) open.push(undefined);
      const quote = opener === "}" ? open.pop() : /^[{\\]/.test(opener) ? undefined : opener;
      if (quote) {
        const { end, entersTemplate } = endOfString(text, at, quote, language);
        if (entersTemplate) open.push(quote);
        at = end;
      }
      kept += text.slice(found.index, at);
    }
  }
  return kept;
}

function endOfComment(text: string, from: number, { nestsComments }: Language): number {
  const mark = nestsComments ? /\/\*|\*\//g : /\*\//g;
  let at = from;
  for (let depth = 1; depth > 0; at = mark.lastIndex) {
    const found = matchFrom(mark, text, at);
    if (!found) return text.length;
    depth += found[0] === "/*" ? 1 : -1;
  }
  return at;
}

function endOfString(
  text: string,
  from: number,
  quote: string,
  { templated, raw }: Language,
): { end: number; entersTemplate?: boolean } {
  const closer = quote === "$/" ? "/$" : quote;
  const [hasEscapes, hasTemplates] = [!raw.includes(quote), templated.includes(quote)];
  for (let at = from; at < text.length; at++) {
    if (text[at] === "\\" && hasEscapes) at++;
    else if (hasTemplates && text.startsWith("${", at)) return { end: at + 2, entersTemplate: true };
    // A stray quote, as in a Groovy pattern, must not turn the strings of later lines into code.
    else if (text[at] === "\n" && quote.length === 1) return { end: at };
    // In `""""`, the first quote is still the string's own text.
    else if (text.startsWith(closer, at) && !(closer.length === 3 && text[at + 3] === closer[0]))
      return { end: at + closer.length };
  }
  return { end: text.length };
}

function xmlText(text: string): string {
  const between = /<!--[\s\S]*?(?:-->|$)|(<!\[CDATA\[[\s\S]*?)(?:\]\]>|$)|<|[^<]+/g;
  const inTag = /"[^"]*"?|'[^']*'?|>|[^"'>]+/g;
  let kept = "";
  for (let [at, isInTag] = [0, false]; at < text.length; ) {
    const [part = "", characterData] = matchFrom(isInTag ? inTag : between, text, at) ?? [];
    at += part.length;
    if (isInTag) kept += /^["']/.test(part) ? part : part.replace(/\s+/g, "");
    else if (!part.startsWith("<!--")) kept += characterData ?? part.replace(/\s+/g, " ").trim();
    isInTag = isInTag ? part !== ">" : part === "<";
  }
  return kept;
}

/** `#` begins a comment only at the start of a line, and not of one that continues a value. */
function propertiesText(text: string): string {
  const lines = text.split("\n").map((line) => line.trim());
  return lines
    .filter((line, at) => line && (!/^[#!]/.test(line) || lines[at - 1]?.endsWith("\\")))
    .map((line) => line.replace(/^([^\s=]+)\s*=\s*/, "$1="))
    .join("");
}
