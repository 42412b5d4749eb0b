import { matchFrom } from "../../platform/text.ts";
import type { Summary } from "../store/schema.ts";

const MAY_LOG = /Log\.|Timber/;

// Patterns in place of a parser: a project has many thousands of sources, and only these few forms matter.
const TEMPLATE = String.raw`\$\{(?:[^{}"\n]|"[^"\n]{0,200}"){0,200}\}`;
const NOT_CODE = String.raw`"""[\s\S]*?(?:"""|$)|"(?:\\.|${TEMPLATE}|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'|//.*|/\*[\s\S]*?(?:\*/|$)`;
const SITES = new RegExp(String.raw`${NOT_CODE}|\b(?:Log\.|Timber\s*\.tag\b)`, "g");
const COMMENTS_AND_STRINGS = new RegExp(NOT_CODE, "g");

const VALUE = String.raw`("[^"\\$\n]*"|[\w.:]{1,200}(?:\(\))?)`;
const LEVEL = "(?:[vdiwe]|wtf)";
/** A message's fixed beginning. */
const MESSAGE = String.raw`\s*(?:"([^"\\$\n]*)(?!"\s*\.)(?=["\\$]))?`;
const END = String.raw`(?=[ \t]*(?:[,;)}]|//|/\*|\r?$(?!\s*[+.])))`;
const LOG = new RegExp(String.raw`Log\.${LEVEL}\(\s*${VALUE}\s*,${MESSAGE}`, "y");
const TIMBER = new RegExp(String.raw`Timber\s*\.tag\(\s*${VALUE}\s*\)\s*\.${LEVEL}\(${MESSAGE}`, "y");
const DECLARATION = new RegExp(
  String.raw`\b(val|var|String)\s+(\w+)(?:\s*:\s*String)?\s*=\s*(?:${VALUE}${END})?`,
  "gm",
);
const SIMPLE_NAME = /^([A-Z]\w*)(?:::class(?:\.java)?\.simpleName|\.class\.getSimpleName\(\))$/;

/** The log lines that a Kotlin or Java file spells out. */
export function logLines(text: string): Summary["logcat"] {
  const lines: Summary["logcat"] = [];
  if (!MAY_LOG.test(text)) return lines;
  let constants: Map<string, string | undefined> | undefined;
  const resolved = (value = ""): string | undefined => {
    // A name in lower case may be a parameter that hides the constant.
    if (!/^[A-Z]\w*$/.test(value)) return literalOf(value);
    constants ??= constantsOf(text);
    return constants.get(value);
  };

  for (const { 0: site, index } of text.matchAll(SITES)) {
    const form = site === "Log." ? LOG : site.startsWith("Timber") ? TIMBER : undefined;
    if (!form) continue;
    const [, value, message] = matchFrom(form, text, index) ?? [];
    const name = resolved(value);
    if (!name) continue;
    const pattern = (form === TIMBER ? message?.split("%")[0] : message)?.trim();
    lines.push({ tag: name, pattern: pattern || ".*", match: pattern ? "literal" : "regex" });
  }
  return lines;
}

function literalOf(value: string): string | undefined {
  return value.startsWith('"') ? value.slice(1, -1) : SIMPLE_NAME.exec(value)?.[1];
}

/** A name that the file gives two values stays unknown. */
function constantsOf(text: string): Map<string, string | undefined> {
  const code = text.replace(COMMENTS_AND_STRINGS, (found) => (found.startsWith("/") ? " " : found));
  const constants = new Map<string, string | undefined>();
  for (const [, keyword, name = "", written = ""] of code.matchAll(DECLARATION)) {
    const value = keyword === "var" ? undefined : literalOf(written);
    constants.set(name, constants.has(name) && constants.get(name) !== value ? undefined : value);
  }
  return constants;
}
