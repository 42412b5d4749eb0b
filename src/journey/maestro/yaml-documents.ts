import { type Document, Lexer, LineCounter, parseAllDocuments, visit } from "yaml";
import { matchFrom } from "../../platform/text.ts";

/** The parser's time and memory grow with the words and marks of a file. A command has about ten. */
export const MAX_TOKENS = 100_000;
/** Each repair parses the file again, so a large file gets fewer. */
const MAX_REPAIRS = 10;
const MAX_REPARSED_TOKENS = 150_000;
/** Bounds what a repair can add to each line. */
const MAX_INDENT = 40;
/** A quoted text that ends its line. Otherwise a forgotten quote would be closed by the next text's opening one. */
const QUOTED = /(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?= *(?:#|$))/msy;

/**
 * Parses YAML as Maestro's parser does where that is laxer than YAML 1.2. Lines keep their numbers. Undefined for a
 * text of more than `MAX_TOKENS`.
 */
export function readDocuments(source: string): { documents: Document.Parsed[]; lineCounter: LineCounter } | undefined {
  // YAML allows a lone carriage return as a line break, but the library does not.
  let text = source.replace(/\r\n?/g, "\n");
  let tokens = 0;
  for (const _ of new Lexer().lex(text)) if (++tokens > MAX_TOKENS) return undefined;
  const maxRepairs = Math.min(MAX_REPAIRS, Math.floor(MAX_REPARSED_TOKENS / tokens));
  for (let repairs = 0; ; repairs++) {
    const lineCounter = new LineCounter();
    const documents = parseAllDocuments(text, {
      schema: "failsafe",
      lineCounter,
      prettyErrors: false,
      // The library's own check of repeated keys takes quadratic time.
      uniqueKeys: false,
      logLevel: "silent",
    });
    for (const document of documents) {
      document.errors = document.errors.filter(({ message }) => !message.startsWith("Comments must be separated"));
    }
    const broken = documents.find(({ errors }) => errors.length > 0);
    const repaired = broken && repairs < maxRepairs && indentQuoted(text, broken);
    if (!repaired) return { documents, lineCounter };
    text = repaired;
  }
}

/** Maestro lets a quoted text go on in an unindented line, and YAML does not. Indents the first such text, with no change of value. */
function indentQuoted(text: string, document: Document.Parsed): string | undefined {
  const cut = document.errors.find(({ message }) => message.startsWith("Missing closing"))?.pos[0];
  if (cut === undefined) return undefined;
  let start: number | undefined;
  visit(document, {
    Scalar(_, { type, range }) {
      if (type?.startsWith("QUOTE") && range?.[1] === cut) start ??= range[0];
    },
  });
  if (start === undefined) return undefined;
  const quoted = matchFrom(QUOTED, text, start)?.[0];
  if (!quoted || /\n(---|\.\.\.)\s/.test(quoted)) return undefined;
  const lineStart = text.lastIndexOf("\n", start) + 1;
  const depth = text.slice(lineStart, start + 1).search(/[^ -]/) + 1;
  if (depth > MAX_INDENT) return undefined;
  const indented = quoted.replace(/\n[ \t]*/g, `\n${" ".repeat(depth)}`);
  return text.slice(0, start) + indented + text.slice(start + quoted.length);
}
