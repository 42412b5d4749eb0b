import { COMPUTED, type Value } from "../facts.ts";
import type { Token } from "./tokens.ts";

/** Tokens that one expression may take, which keeps a file's reading linear however its expressions nest. */
const MAX_OPERANDS = 100;
const MAX_CHOICES = 16;

const CHOICES = new Set(["??", "||", "?:", "else"]);
const CONDITIONS = new Set(["?", "&&", "==", "===", "!=", "!==", ">"]);
const PREFIXES = new Set(["!", "const", "await"]);

/** Calls whose first argument is a text, or the key of one. */
export const TRANSLATES = /^(t|tr|_|__|translate|localize|msg|getString|stringResource)$/;

/** Every value that the expression at `start` may have: one, or one for each branch of a condition. */
export function valuesAt(tokens: readonly Token[], start: number): Value[] {
  let at = start;
  let budget = MAX_OPERANDS;
  const text = (): string => tokens[at]?.text ?? "";
  const skipGroup = (): void => {
    at = (tokens[at]?.closer ?? tokens.length) + 1;
  };
  const inGroup = (read: () => Value[]): Value[] => {
    const opener = at++;
    const values = read();
    at = opener;
    skipGroup();
    return values;
  };

  function choices(): Value[] {
    const values: Value[] = [];
    for (let conditions = 0; budget > 0; at++) {
      const found = sum();
      const next = text();
      // After a string, `>` ends a JSX tag.
      if (CONDITIONS.has(next) && !(next === ">" && tokens[at - 1]?.kind !== "word")) {
        if (next === "?") conditions++;
        continue;
      }
      values.push(...found);
      if (!CHOICES.has(next) && !(next === ":" && conditions-- > 0)) break;
    }
    return values.slice(0, MAX_CHOICES);
  }

  function sum(): Value[] {
    let values = operand();
    // Dart joins strings that follow each other.
    while (budget > 0 && (text() === "+" || (tokens[at]?.value && tokens[at - 1]?.value))) {
      if (text() === "+") at++;
      const ends = operand();
      values = values.flatMap((value) => ends.map((end) => [...value, ...end])).slice(0, MAX_CHOICES);
    }
    return values;
  }

  function operand(): Value[] {
    while (PREFIXES.has(text())) at++;
    const token = tokens[at];
    if (!token || budget-- <= 0) return [];
    if (token.value) {
      at++;
      return [token.value];
    }
    if (token.text === "(" || token.text === "{") return inGroup(choices);
    if (token.kind !== "word") return [[COMPUTED]];
    if (token.text !== "if" && token.text !== "when") return chain();
    at++;
    if (text() === "(") skipGroup();
    const end = tokens[at]?.closer ?? at;
    return token.text === "if" ? operand() : inGroup(() => branches(end));
  }

  function branches(end: number): Value[] {
    const values: Value[] = [];
    while (at < end && budget > 0) {
      if (tokens[at]?.closer) skipGroup();
      else if (tokens[at++]?.text === "->") values.push(...choices());
    }
    return values;
  }

  /** `Tags.BUY`, `t("cart.title")` or `S.of(context)!.title`. A name leaves out the arguments of its calls. */
  function chain(): Value[] {
    const words = [tokens[at++]?.text ?? ""];
    while (budget-- > 0) {
      if (text() === "(" && TRANSLATES.test(words.at(-1) ?? "")) return inGroup(choices);
      if ((text() === "(" || text() === "[") && !tokens[at]?.startsLine) skipGroup();
      else if (text() === "!") at++;
      else if (text() === "." || text() === "?.") {
        words.push(tokens[at + 1]?.text ?? "");
        at += 2;
      } else break;
    }
    return [[{ name: words.join(".") }]];
  }

  return choices();
}
