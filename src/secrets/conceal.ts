import { mapLiterals } from "../journey/template.ts";
import { mapTexts, type TextHolder } from "../journey/texts.ts";
import { escapePattern } from "../platform/text.ts";
import type { Secrets } from "./secrets.ts";

/** A copy of a step, or of any part of a Journey, with `${NAME}` in place of each variable's value in all its text. */
export function conceal<T extends TextHolder>(holder: T, variables: ReadonlyMap<string, string>): T {
  const longestFirst = [...variables].filter(([, value]) => value).sort(([, a], [, b]) => b.length - a.length);
  return mapTexts(holder, (text, kind) => {
    let concealed = text;
    for (const [name, value] of longestFirst) {
      for (const written of kind === "pattern" ? [escapePattern(value), value] : [value]) {
        concealed = mapLiterals(concealed, (literal) =>
          literal.split(written).flatMap((piece, at) => (at === 0 ? [piece] : [{ name }, piece])),
        );
      }
    }
    return concealed;
  });
}

/**
 * Whether a secret is still in it after `conceal`: escaped, in capitals, as a number, or only its token. No variable
 * can stand for such a spelling, so the step must not be stored.
 */
export function holdsSecret(holder: TextHolder, secrets: Secrets): boolean {
  const texts: string[] = [];
  const note = (text: string): string => {
    texts.push(text);
    return text;
  };
  mapTexts(holder, (text) => mapLiterals(text, note));
  JSON.stringify(holder, (key, value) => {
    if (key !== "extras" || typeof value !== "object") return value;
    for (const extra of Object.values(value)) if (typeof extra === "number") note(String(extra));
  });
  return texts.some((text) => secrets.appearsIn(text));
}
