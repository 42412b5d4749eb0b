import { Buffer } from "node:buffer";
import { isObject, keepDigits } from "../../platform/exact-json.ts";
import type { Env } from "../../platform/runtime.ts";
import { projectSecrets } from "../../workspace/journeys/secrets.ts";

const MARK = "[REDACTED]";

/** Variables such as USE_TOKEN hold a switch, and hiding "1" or "true" everywhere would ruin ordinary text. */
const NO_SECRET = /^(.{0,3}|true|false|none|null)$/i;

/** How a secret's name ends: `access_token` and `apiKey` are secrets, `token_count` and `max_tokens` are not. */
const SECRET_WORD =
  "token|passw(?:or)?d|passphrase|secret|cookies?|credentials?|authorization|(?:api|access|private|secret)[_-]?key|web_session|session[_-]?id";
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})s?$`, "i");
const COUNT_NAME = /tokens$/i;

const TOKEN = /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|AKIA|AIza|eyJ[\w-]{8,200}\.eyJ)[\w.-]{16,}/;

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
  new RegExp(`()${TOKEN.source}`, "g"),
];

export interface Redactor {
  text(text: string): string;
  /** One value of a JSON document, judged with its key. The values inside it are not looked into. */
  entry(key: string, value: unknown): unknown;
  /** The JSON value in `text` without its secrets, or undefined for text that is not JSON. */
  json(text: string): { value: unknown; changed: boolean } | undefined;
}

/** Hides tokens, passwords and cookies: by name, by shape, and by the values in the variables and the input. */
export function redactor({ root, env }: { root: string; env: Env }, input: object = {}): Redactor {
  const secrets = projectSecrets(root, env, () => MARK);
  for (const [name, value] of [env, input].flatMap(namedValues)) {
    if (NO_SECRET.test(value) || !SECRET_NAME.test(name)) continue;
    secrets.add(value, MARK);
    // A file that is not all UTF-8 is read as Latin-1, where the value's own UTF-8 looks like this.
    secrets.add(Buffer.from(value).toString("latin1"), MARK);
  }
  const text = (original: string): string =>
    PATTERNS.reduce((rest, pattern) => rest.replace(pattern, `$1${MARK}`), secrets.mask(original));
  const entry = (key: string, value: unknown): unknown => {
    const harmless =
      value === null ||
      typeof value === "boolean" ||
      (COUNT_NAME.test(key) && typeof value !== "string" && !Array.isArray(value));
    if (SECRET_NAME.test(key) && !harmless) return MARK;
    if (typeof value === "string") return text(value);
    if (typeof value === "number" || JSON.isRawJSON(value))
      return secrets.mask(JSON.stringify(value)) === MARK ? MARK : value;
    if (!isObject(value) || !Object.keys(value).some((name) => secrets.appearsIn(name))) return value;
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [secrets.mask(name), each]));
  };
  const json: Redactor["json"] = (source) => {
    let changed = false;
    try {
      const value = JSON.parse(source, (key, parsed, place?: { source?: string }) => {
        const each = keepDigits(key, parsed, place);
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

/** The values in a JSON result that are credentials, by the name of their key or by their shape. */
export function credentialsIn(output: unknown): string[] {
  return namedValues({ output })
    .filter(([name, value]) => !NO_SECRET.test(value) && (SECRET_NAME.test(name) || TOKEN.test(value)))
    .map(([, value]) => value);
}

/** Every text and number in an input, at any depth, with the key that it stands under. */
function namedValues(values: object): [name: string, value: string][] {
  const found: [string, string][] = [];
  const visit = (name: string, value: unknown): void => {
    if (Array.isArray(value)) for (const item of value) visit(name, item);
    else if (isObject(value)) for (const [key, each] of Object.entries(value)) visit(key, each);
    else if (typeof value === "string") found.push([name, value]);
    else if (value !== undefined && !COUNT_NAME.test(name)) found.push([name, JSON.stringify(value)]);
  };
  visit("", values);
  return found;
}
