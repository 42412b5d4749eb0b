import { tokenize } from "./code/tokens.ts";
import { type FileFacts, noFacts } from "./facts.ts";

const FOLDER = /(^|\/)(i18n|l10n|intl|locales?|locali[sz]ations?|translations?|langs?|languages|strings|messages)\//i;
const LANGUAGE = /(?:^|[/_.-])([a-z]{2})(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}|us|gb))*(?=\.i18n\.|\.\w+$|\/)/g;
const ENGLISH = /(^|[/_.-])en([-_]US)?(\.i18n\.|\.\w+$|\/)|(^|\/)english\b/i;

export function isTranslation(path: string): boolean {
  if (/\.(arb|po)$/.test(path)) return true;
  if (path.endsWith(".json")) return FOLDER.test(path) || /(^|\/)en([-_]US)?\.json$/.test(path);
  return /\.(ya?ml|[jt]s)$/.test(path) && FOLDER.test(path) && languageOf(path) !== "";
}

/** What a path says of its language, as in `app_de.arb` and `locales/pt-BR/cart.json`; empty if nothing. */
function languageOf(path: string): string {
  const inFolder = path.slice(Math.max(0, path.search(FOLDER)));
  if (ENGLISH.test(inFolder)) return "en";
  return [...inFolder.matchAll(LANGUAGE)].at(-1)?.[0].replace(/^\W|^_/, "") ?? "";
}

/** The files of one language: English, or else those that name none, or else the first. */
export function inOneLanguage(paths: readonly string[]): string[] {
  const byLanguage = Map.groupBy(paths, languageOf);
  const british = [...byLanguage].find(([language]) => language.startsWith("en"))?.[1];
  return byLanguage.get("en") ?? british ?? byLanguage.get("") ?? [...byLanguage.values()][0] ?? [];
}

/** The strings of a translation file. Nested keys are joined with dots. */
export function translationFacts(path: string, text: string): FileFacts {
  const read = path.endsWith(".po") ? gettextStrings : /\.ya?ml$/.test(path) ? yamlStrings : objectStrings;
  return { ...noFacts(), strings: read(text) };
}

/** JSON, ARB, or a script that exports an object. */
function objectStrings(text: string): FileFacts["strings"] {
  const tokens = tokenize(text, "script");
  const strings: FileFacts["strings"] = [];
  const open: { name: string; end: number }[] = [];
  const literalAt = (at: number): string =>
    tokens[at]?.value?.map((part) => (typeof part === "string" ? part : `{${part.name}}`)).join("") ?? "";
  for (let at = 0; at < tokens.length; at++) {
    while (at >= (open.at(-1)?.end ?? tokens.length)) open.pop();
    const { value, closer } = tokens[at] ?? {};
    if ((!value && !closer) || tokens[at + 1]?.text === ":") continue;
    const key = tokens[at - 1]?.text === ":" ? literalAt(at - 2) || tokens[at - 2]?.text : undefined;
    const name = [open.at(-1)?.name, key].filter(Boolean).join(".").slice(0, 200);
    // In ARB, `@title` describes `title` for the translator.
    if (key?.startsWith("@")) at = closer ?? at;
    else if (closer) open.push({ name, end: closer });
    else if (name) strings.push({ name, text: literalAt(at) });
  }
  return strings;
}

function gettextStrings(text: string): FileFacts["strings"] {
  const joined = text
    .replace(/"[ \t]*\r?\n"/g, "")
    .replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? " " : escaped));
  let name = "";
  return [...joined.matchAll(/^(msgid|msgstr)(?:\[\d+\])? "(.*)"/gm)].flatMap(([, keyword, value = ""]) => {
    if (keyword === "msgid") name = value;
    return keyword === "msgstr" && name ? [{ name, text: value || name }] : [];
  });
}

/** Only `key: text` lines under their parents, which is all that translation files use. */
function yamlStrings(text: string): FileFacts["strings"] {
  const open: { name: string; indent: number }[] = [];
  return [...text.matchAll(/^( *)([\w.-]+):[ \t]*(.*)/gm)].flatMap(([, { length } = "", key, value = ""]) => {
    while (length <= (open.at(-1)?.indent ?? -1)) open.pop();
    const name = [open.at(-1)?.name, key].filter(Boolean).join(".").slice(0, 200);
    open.push({ name, indent: length });
    return /^[^|>#]/.test(value) ? [{ name, text: value.trim().replace(/^(["'])(.*)\1$/, "$2") }] : [];
  });
}
