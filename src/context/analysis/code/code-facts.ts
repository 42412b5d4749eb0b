import { actionsOf, type Field, type FileFacts, noFacts, type Value } from "../facts.ts";
import { screensAt } from "./screens.ts";
import { type Language, type Token, tokenize } from "./tokens.ts";
import { TRANSLATES, valuesAt } from "./values.ts";

/** A composable, a widget or a JSX element. Its click handler may come after its id. */
interface Widget {
  name: string;
  clickable: boolean;
}

/** An open bracket. */
interface Scope {
  end: number;
  widget: Widget;
  /** The class or object whose body it is. */
  owner?: string;
  /** It lies in a class or object that is named for holding test ids. */
  holdsIds: boolean;
}

/** What a parameter, a property or a function sets, by its name. The first match counts. */
const FIELDS: [RegExp, Field][] = [
  [/test_?(tag|id(?!ent|le))(?!sAsResourceId)|^testProp(ertie)?s$|^semantics?Identifier$/i, "resourceId"],
  [/(contentDescription|accessibilityLabel|semantics?Label|tooltip)$/i, "contentDescription"],
  [/(text|title|label|message|placeholder|hint|description|summary|header|heading|caption|i18nKey)$/i, "text"],
];
const SHOWS_TEXT = /^([A-Z]\w*)?(Text|Button)$|^set\w*(Text|Title|Message|Hint|Error|Button|Description)$|^alert$/;
const HOLDS_IDS = /test_?(tag|id)s?$|[a-z]Tags$|^Tags$|semantics?Id(entifier)?s$/i;
const CLICK_HANDLER = /^(on(Click|Press|Pressed|Tap|CheckedChange)|(combinedC|c)lickable|toggleable|selectable)$/;
/** What precedes a string resource's name: `R.string`, `Res.string`, `MR.strings`, or an alias such as `CommonStrings`. */
export const STRING_HOLDER = /^(strings?|plurals|array|[A-Z]\w*Strings?)$/;
const TYPES = new Set(["class", "object", "enum", "interface", "namespace"]);
const CONSTANTS = new Set(["val", "const", "final", "String"]);

/** The ids, texts, screens and constants that a Kotlin, Java, JavaScript, TypeScript or Dart file spells out. */
export function codeFacts(text: string, language: Language): FileFacts {
  const tokens = tokenize(text, language);
  const facts = { ...noFacts(), imports: new Map<string, string>() };
  const shown: { field: Field; value: Value; widget: Widget }[] = [];
  const outer: Scope[] = [];
  let scope: Scope = { end: tokens.length, widget: { name: "", clickable: false }, owner: "", holdsIds: false };
  /** The type whose body the next brace opens. */
  let declared: string | undefined;
  let at = 0;
  const near = (offset: number): string => tokens[at + offset]?.text ?? "";
  const show = (field: Field, values: Value[]): void => {
    for (const value of values) shown.push({ field, value, widget: scope.widget });
  };

  function enter({ text: bracket, closer = tokens.length }: Token): void {
    const isCall = bracket === "(" && /^[A-Z]/.test(near(-1));
    const owner = bracket === "{" ? (declared ?? objectName()) : undefined;
    if (bracket === "{") declared = undefined;
    outer.push(scope);
    scope = {
      end: closer,
      widget: isCall ? { name: near(-1), clickable: false } : scope.widget,
      owner,
      holdsIds: owner !== undefined && (scope.holdsIds || HOLDS_IDS.test(owner)),
    };
  }

  /** `Ids` in `const Ids = {` and `Ids = Object.freeze({`, and `login` in `login: {` inside either. */
  function objectName(): string | undefined {
    if (language !== "script") return undefined;
    if (near(-2) === "freeze") return near(-6);
    return (near(-1) === "=" && near(-3) === "const") || (near(-1) === ":" && scope.owner) ? near(-2) : undefined;
  }

  function readHeaderLine(word: string): void {
    const start = at;
    while (tokens[at + 1] && !tokens[at + 1]?.startsLine && near(1) !== ";") at++;
    if (word === "package") scope.owner = near(0);
    else if (near(-1) === "." && at > start + 2) facts.imports.set(near(0), near(-2));
  }

  function readConstant(name: string, valueAt: number): void {
    const first = tokens[valueAt];
    if (!first?.value && !(/^[A-Z]/.test(name) && /^[A-Z]\w+$/.test(first?.text ?? ""))) return;
    const values = valuesAt(tokens, valueAt);
    for (const value of values) facts.constants.push({ name, owner: scope.owner, value });
    if (scope.holdsIds) show("resourceId", values);
  }

  function readWord(word: string): void {
    const next = near(1);
    const typed = next === ":" && (near(3) === "=" || (near(3) === "?" && near(4) === "="));
    const valueAt = at + (typed ? (near(3) === "=" ? 4 : 5) : 2);
    const assigns = next === "=" || typed || (next === ":" && language !== "kotlin" && near(-1) !== "?");
    if (TYPES.has(word) && near(-1) !== "::" && near(-1) !== ".") {
      declared = near(-1) === "companion" ? scope.owner : tokens[at + 1]?.kind === "word" ? next : undefined;
    } else if (word === "fun") declared = undefined;
    else if (CLICK_HANDLER.test(word)) scope.widget.clickable = true;
    else if (language === "script" && near(-1) === "<" && /^[A-Z]/.test(word)) {
      scope.widget = { name: next === "." ? near(2) : word, clickable: false };
    } else if (next === "." && STRING_HOLDER.test(word)) show("text", [[{ name: `string.${near(2)}` }]]);
    facts.screens.push(...screensAt(tokens, at, language));

    const isMember = Boolean(scope.owner) && (language === "script" ? assigns : next === "(" && /^[A-Z]/.test(word));
    if (isMember || (assigns && CONSTANTS.has(near(-1)))) readConstant(word, valueAt);
    if (!assigns && (next !== "(" || near(-1) === "fun")) return;
    const field = fieldOf(word, assigns, language);
    if (field && !assigns && /^[A-Z]/.test(word)) {
      for (const value of valuesAt(tokens, valueAt))
        shown.push({ field, value, widget: { name: word, clickable: false } });
    } else if (field) show(field, valuesAt(tokens, valueAt));
  }

  for (; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    while (at >= scope.end) scope = outer.pop() as Scope;
    if (token.kind === "symbol" && "([{".includes(token.text)) enter(token);
    else if (token.kind !== "word") {
      // easy_localization and GetX: `'cart.title'.tr`.
      if (token.value && near(1) === "." && near(2) === "tr") show("text", [token.value]);
    } else if (language !== "script" && token.startsLine && /^(import|package)$/.test(token.text)) {
      readHeaderLine(token.text);
    } else if (near(-1) === "@" && /Previews?$|^Preview(?!Parameter)/.test(token.text)) at = endOfPreview(tokens, at);
    else readWord(token.text);
  }
  facts.elements = shown.map(({ field, value, widget }) => ({
    [field]: value,
    actions: actionsOf(widget.name, widget.clickable),
  }));
  return facts;
}

function fieldOf(name: string, assigns: boolean, language: Language): Field | undefined {
  if (language === "dart" && name === "identifier") return "resourceId";
  const field = FIELDS.find(([pattern]) => pattern.test(name))?.[1];
  if (assigns || field === "resourceId") return field;
  return SHOWS_TEXT.test(name) || (language !== "kotlin" && TRANSLATES.test(name)) ? (field ?? "text") : undefined;
}

/** A `@Preview` function shows made-up texts. Gives `from` where the annotation is on something else. */
function endOfPreview(tokens: readonly Token[], from: number): number {
  let isFunction = false;
  for (let [at, left] = [from, 60]; left > 0 && tokens[at]; left--) {
    const { text, closer } = tokens[at] as Token;
    if (text === "class" || (isFunction && text === "fun")) break;
    if (text === "{") return isFunction ? (closer ?? from) : from;
    isFunction ||= text === "fun";
    at = (closer ?? at) + 1;
  }
  return from;
}
