import {
  AFTER_NOUNS,
  AGREEING,
  CONSEQUENCES,
  DECLINING,
  OPENING,
  RISKY_ENGLISH,
  RISKY_OTHER_LANGUAGES,
  RISKY_PAIRS,
  RISKY_VERBS,
  SCREEN_STATE,
  SEARCHING,
  SIGNING_IN,
  WIPING_VERBS,
} from "./word-lists.ts";

/** A longer text is a sentence, such as a headline. It names an action only with its first words. */
export const MAX_LABEL_WORDS = 8;

/** Scripts that put no space after a word, or hang endings on it. */
const UNSPACED = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** So distinct that they count even when glued to another word, as in `btndelete`. */
const GLUED =
  /^(?:.{3,}(delete|remove|erase|logout|signout|unsubscribe)|(delete|remove|erase|logout|signout|unsubscribe).{3,})$/;

/** The words with which ids and labels begin before they say anything. */
const FILLER = /^(btn|button|action|menu|item|fab|ib|iv|tv|yes|please|\d+)$/;

/** The words after which a question has its verb: "Do you want to leave?", "This will clear…". */
const BEFORE_VERB = /^(to|will|really)$/;

const ARTICLE = /^(all|the|my|your|this)$/;

/** Splits at camelCase, digits and punctuation, without case, accents or invisible characters. */
function tokensOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u064b-\u065f\p{Cf}]/gu, "")
    .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4")
    .toLowerCase()
    .replaceAll("ı", "i");
  return plain.match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
}

function listOf(words: string): string[] {
  return words.split(", ");
}

/** Each word with its tokens joined, so that `sign_out`, `signOut` and `signout` are one. */
function byLetters(words: readonly string[]): Map<string, string> {
  return new Map(words.map((word) => [tokensOf(word).join(""), word]));
}

const RISKY = byLetters(listOf(`${RISKY_ENGLISH}, ${RISKY_OTHER_LANGUAGES}`));
const RISKY_IN_SEARCH = new Map([...RISKY].filter(([word]) => word !== "submit"));

/** In a script without spaces, about two letters make a word. */
export function lengthInWords(text: string): number {
  const lengthOf = (token: string): number => (UNSPACED.test(token) ? token.normalize("NFC").length / 2 : 1);
  return tokensOf(text).reduce((sum, token) => sum + lengthOf(token), 0);
}

/** The first of `words` that whole tokens in a row spell. With `atStart`, the text must begin with it. */
function findWord(text: string, words: ReadonlyMap<string, string>, atStart = false): string | undefined {
  const tokens = tokensOf(text);
  const all = tokens.join("");
  const starts = new Set([0]);
  let end = 0;
  for (const token of tokens) {
    end += token.length;
    starts.add(end);
  }
  for (const [letters, word] of words) {
    if (!letters || !all.includes(letters) || lacksAccents(text, word)) continue;
    const fitsAt = (at: number): boolean => all.startsWith(letters, at) && starts.has(at + letters.length);
    if (UNSPACED.test(letters) ? !atStart || all.startsWith(letters) : (atStart ? [0] : [...starts]).some(fitsAt)) {
      return word;
    }
  }
  return undefined;
}

/** Without its accents a very short word is often another one: "gửi" becomes the "GUI" of English. */
function lacksAccents(text: string, word: string): boolean {
  return /^(?=.*[^a-z])\p{sc=Latin}{1,3}$/u.test(word) && !text.normalize("NFC").toLowerCase().includes(word);
}

/** Whether the words after a verb name only something that the screen shows, as in "Clear all filters". */
function isScreenState(object: readonly string[]): boolean {
  return object.length > 0 && object.every((token) => listOf(SCREEN_STATE).includes(token));
}

function splitVerb([verb = "", ...rest]: readonly string[]): { verb: string; object: string[] } {
  return { verb, object: rest.filter((token) => !ARTICLE.test(token) && !FILLER.test(token)) };
}

function riskyVerbOf(tokens: readonly string[]): string | undefined {
  const { verb, object } = splitVerb(tokens);
  if (listOf(WIPING_VERBS).includes(verb)) return isScreenState(object) ? undefined : verb;
  return listOf(RISKY_VERBS).includes(verb) && !listOf(AFTER_NOUNS).includes(object[0] ?? "") ? verb : undefined;
}

function leadingVerbIn(text: string): string | undefined {
  const tokens = tokensOf(text);
  const first = tokens.findIndex((token) => !FILLER.test(token));
  return first < 0 ? undefined : riskyVerbOf(tokens.slice(first));
}

function pairIn(text: string): string | undefined {
  const spaced = ` ${tokensOf(text).join(" ")} `;
  for (const [first, seconds] of Object.entries(RISKY_PAIRS)) {
    const after = spaced.split(` ${first} `)[1]?.split(" ", 2) ?? [];
    const second = listOf(seconds).find((word) => after.includes(word));
    if (second) return `${first} ${second}`;
  }
  return undefined;
}

/** A word that is risky wherever it stands. */
function plainWordIn(text: string): string | undefined {
  const rest = text.replace(/\bremove filters?\b/gi, "");
  const glued = tokensOf(rest).map((token) => GLUED.exec(token)?.slice(1).join(""));
  return findWord(rest, isAboutSearch(text) ? RISKY_IN_SEARCH : RISKY) ?? pairIn(rest) ?? glued.find(Boolean);
}

function isAboutSearch(text: string): boolean {
  return tokensOf(text).some((token) => /^(search|filter|query)$/.test(token));
}

export function namesSearch(text: string): boolean {
  return findWord(text, byLetters(listOf(SEARCHING))) !== undefined || /^search/i.test(text);
}

export function riskyWordInLabel(label: string): string | undefined {
  if (lengthInWords(label) > MAX_LABEL_WORDS) return findWord(label, RISKY, true);
  return plainWordIn(label) ?? leadingVerbIn(label);
}

/** Ids often begin with their screen's name, as `order_total` does. So a verb counts only where no label says more. */
export function riskyWordInId(id: string, { hasLabel }: { hasLabel: boolean }): string | undefined {
  const first = tokensOf(id).find((token) => !FILLER.test(token)) ?? "";
  if (hasLabel && listOf(OPENING).includes(first)) return undefined;
  return plainWordIn(id) ?? (hasLabel ? undefined : leadingVerbIn(id));
}

export function riskyWordInQuestion(text: string): string | undefined {
  const tokens = tokensOf(text);
  const verbs = tokens.map(
    (_, at) => (at === 0 || BEFORE_VERB.test(tokens[at - 1] ?? "")) && riskyVerbOf(tokens.slice(at, at + 4)),
  );
  // "Confirm" is the title of many a dialog, whatever it asks.
  const asked = text.replace(/\bconfirm\b/gi, "");
  return plainWordIn(asked) ?? (verbs.find(Boolean) || findWord(text, byLetters(listOf(CONSEQUENCES))));
}

/** A project's own words count wherever they stand. One without letters, such as an icon, is looked for as it is. */
export function ownWordIn(text: string, ownWords: readonly string[]): string | undefined {
  return ownWords.find((word) =>
    tokensOf(word).length === 0 ? text.includes(word) : findWord(text, byLetters([word])),
  );
}

function isOneOf(label: string, labels: string): boolean {
  return byLetters(listOf(labels)).has(tokensOf(label).join(""));
}

export function onlySaysSignIn(label: string): boolean {
  return isOneOf(label, SIGNING_IN);
}

export function agrees(label: string): boolean {
  return isOneOf(label, AGREEING) || tokensOf(label)[0] === "yes";
}

/** Whether the label backs out, or changes only what the screen shows. A bare "Clear" does if its id speaks of a search. */
export function isHarmless(label: string, ids: readonly string[]): boolean {
  if (isOneOf(label, DECLINING) || tokensOf(label)[0] === "backspace") return true;
  const { verb, object } = splitVerb(tokensOf(label));
  if (verb !== "submit" && !listOf(WIPING_VERBS).includes(verb)) return false;
  return object.length === 0
    ? ids.some((id) => isAboutSearch(id) && !/history/i.test(id))
    : verb !== "submit" && isScreenState(object);
}
