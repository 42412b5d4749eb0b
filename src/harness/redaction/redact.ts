import type { Env } from "../../platform/runtime.ts";

const MARK = "[REDACTED]";
/** Shorter values of secret variables ("1", "true") would blot out ordinary text. */
const MIN_SECRET_LENGTH = 8;

/** How a secret's name ends: `access_token` and `apiKey` are secrets, `token_count` and `max_tokens` are not. */
const SECRET_WORD =
  "token|passw(?:or)?d|passphrase|secret|cookies?|credentials?|authorization|(?:api|access|private|secret)[_-]?key|web_session|session[_-]?id";
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})s?$`, "i");
const COUNT_NAME = /tokens$/i;

/** Each keeps its first group. All are linear: a match starts at a fixed word, and a failed one ends within bounds. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)[\s\S]*?(?=-----END|$)/g,
  /((?:cookies?|authorization)[ \t]{0,8}[:=][ \t]{0,8})\S.*/gi,
  new RegExp(
    `((?:${SECRET_WORD})\\\\?["']?[ \\t]{0,8}[:=][ \\t]{0,8})(?:"[^"\\\\\\n]*(?:\\\\.[^"\\\\\\n]*)*"?|'[^'\\n]*'?|[^\\s&]+)`,
    "gi",
  ),
  new RegExp(`(--[a-z-]{0,20}(?:${SECRET_WORD}) )[^\\s-]\\S*`, "gi"),
  /(\bBearer )[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,300}(?=@)/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|AKIA|AIza|eyJ[\w-]{8,200}\.eyJ)[\w.-]{16,}/g,
];

export interface Redactor {
  text(text: string): string;
  /** One value of a JSON document, judged with its key. What it holds is not looked into. */
  entry(key: string, value: unknown): unknown;
  /** The JSON value in `text` without its secrets, or undefined for text that is not JSON. */
  json(text: string): { value: unknown; changed: boolean } | undefined;
}

/** Hides tokens, passwords and cookies: by their names, by their shapes, and by the values in `known`. */
export function redactor(...known: (Env | Record<string, unknown>)[]): Redactor {
  const secrets = known
    .flatMap((values) => Object.entries(values))
    .flatMap(([name, value]) => (SECRET_NAME.test(name) && typeof value === "string" ? value : []))
    .filter((value) => value.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
  const text = (original: string): string =>
    PATTERNS.reduce(
      (rest, pattern) => rest.replace(pattern, `$1${MARK}`),
      secrets.reduce((rest, secret) => rest.replaceAll(secret, MARK), original),
    );
  const entry = (key: string, value: unknown): unknown => {
    const harmless =
      value === null ||
      typeof value === "boolean" ||
      (COUNT_NAME.test(key) && typeof value !== "string" && !Array.isArray(value));
    if (SECRET_NAME.test(key) && !harmless) return MARK;
    return typeof value === "string" ? text(value) : value;
  };
  const json: Redactor["json"] = (source) => {
    let changed = false;
    try {
      const value = JSON.parse(source, (key, each) => {
        const hidden = entry(key, each);
        changed ||= hidden !== each;
        return hidden;
      });
      return { value, changed };
    } catch {
      return undefined;
    }
  };
  return { text, entry, json };
}
