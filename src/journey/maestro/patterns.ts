/** Maestro's `text` and `id` are Java patterns for the whole value, in any case. */
import { compilePattern, patternProblem } from "../../platform/pattern.ts";
import { escapePattern, quote } from "../../platform/text.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { mapLiterals, namesIn, placeholder } from "../template.ts";
import { PLACEHOLDER } from "../variables.ts";
import { unsupported } from "./problem.ts";
import type { Selector, SelectorContext } from "./selector.ts";

/** What Java's engine reads one way and ours another, or not at all. */
const JAVA_ONLY = /\\[hHRXGZ]|\\p\{(?:java|Is|In|Alpha|Digit|Alnum|Upper|Lower|Punct|Space)|\[[^\]]*&&|\(\?>/;
/** Maestro has these on already. */
const USUAL_FLAGS = /\(\?[ismu]+\)/g;
const POSSESSIVE = /(?<=[^\\(][*+?])\+/g;

/** Plain words stay plain. */
export function patternsOf(selector: Selector, context: SelectorContext): Locator {
  if (selector.text?.trim() === "" || selector.id?.trim() === "")
    unsupported("a selector's text or id is only white space");
  const [text, id] = [selector.text, selector.id].map((each) => each && withPatternValues(each, context));
  if (text === undefined && id === undefined) return {};
  // Maestro also compares what follows an id's last slash.
  const options = { ignoreCase: true, ...(id && !id.includes("/") && { anyPrefix: true as const }) };
  // A dot between the words of an id is the dot of a package name.
  const idIsPlain = id === undefined || isPlain(id.replace(/(?<=[\w}])\.(?=\w)/g, ""));
  if (idIsPlain && (text === undefined || isPlain(text))) {
    return { ...(id && { resourceId: id }), ...(text && { label: text }), ...options };
  }
  return {
    ...(id && { resourceId: isPlain(id) ? escaped(id) : ours(id) }),
    ...(text && { label: textPattern(text, context) }),
    match: "regex",
    ...options,
  };
}

/** In a Journey a variable's value stands for itself, so a default that is a pattern is written in. */
function withPatternValues(template: string, { inputs, note }: SelectorContext): string {
  if (namesIn(template).some((name) => inputs.isSetByStep(name)))
    note("a value from a script is matched as plain text, not as a pattern");
  return template.replace(PLACEHOLDER, (whole, name: string) => {
    const value = inputs.withDefaults(whole);
    if (value === whole || !/\.[*+]|[|\\[]/.test(value)) return whole;
    note(`${placeholder(name)} holds a pattern, so it is fixed at ${quote(value)}`);
    return value;
  });
}

function ours(pattern: string): string {
  return pattern.replace(USUAL_FLAGS, "").replace(POSSESSIVE, "");
}

/** Maestro takes a pattern that Java cannot compile as plain text. */
function isPlain(pattern: string): boolean {
  const bare = pattern.replace(PLACEHOLDER, "x");
  if (escapePattern(bare) === bare) return true;
  const syntax = bare.replace(/\\./gs, "x").replace(/\[[^\]]+\]/g, "x");
  const opened = (bracket: string): number => syntax.split(bracket).length;
  const breaksJava =
    opened("(") !== opened(")") ||
    /\[|\\|(^|[(|])[*+]|(^|\|)\?|\*\*|[+?]\*|\?\?\?|\{(?!\d)/.test(syntax.replace(/x\{\w+\}/g, "x"));
  if (breaksJava) return true;
  if (JAVA_ONLY.test(bare) || patternProblem(ours(bare)))
    unsupported(`the pattern ${quote(pattern)} uses syntax that only Java has`);
  return false;
}

/** In Maestro a text that equals the pattern matches too, so `Total (2)` must find the text "Total (2)". */
function textPattern(written: string, { note }: SelectorContext): string {
  if (isPlain(written)) return escaped(written);
  if (written.slice(0, -1).search(POSSESSIVE) >= 0) note("a possessive repeat is read as a greedy one");
  const pattern = ours(written);
  const bare = written.replace(PLACEHOLDER, "x");
  const isMeantAsPattern = /\.[*+]|\\|^\^|\(\?/.test(bare);
  // A pattern with repeat counts is slow to compile, and adding its own text to it is never wrong.
  if (isMeantAsPattern || (!/\{\d/.test(bare) && compilePattern(ours(bare), { whole: true })(bare))) return pattern;
  return `${pattern}|${escaped(written)}`;
}

function escaped(text: string): string {
  return mapLiterals(text, escapePattern);
}
