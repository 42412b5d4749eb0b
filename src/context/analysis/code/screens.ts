import type { FileFacts, Value } from "../facts.ts";
import type { Language, Token } from "./tokens.ts";
import { valuesAt } from "./values.ts";

type Found = FileFacts["screens"];

const HEADER_TOKENS = 60;
const DECLARES = new Set(["fun", "function", "const", "class", "object"]);
const DESTINATION = /^(composable|dialog|bottomSheet|entry|\w+Composable|composableWith\w+)$/;
const ROUTE = /^(GoRoute|GetPage|AutoRoute|TypedGoRoute)$/;

/** The screen that the word at `at` declares or registers, if any. */
export function screensAt(tokens: readonly Token[], at: number, language: Language): Found {
  const text = (offset: number): string => tokens[at + offset]?.text ?? "";
  const word = text(0);
  const destinations = (names: Value[]): Found => names.map((name) => ({ name, kind: "destination" }));

  if (DECLARES.has(word) && /^[A-Z]/.test(text(1)) && text(-1) !== "abstract" && text(-1) !== "::") {
    const name = text(1);
    if (word === "class" && language !== "script" && /Fragment(Compat)?$/.test(parentAt(tokens, at + 2))) {
      return [{ name: [name], kind: "fragment" }];
    }
    const isComponent = language !== "dart" || /Widget$/.test(parentAt(tokens, at + 2));
    return isComponent && /.(Screen|Page)$/.test(name) && !/Preview/.test(name)
      ? [{ name: [name], kind: "component" }]
      : [];
  }
  if (language === "kotlin" && DESTINATION.test(word) && text(-1) !== "fun") {
    if (text(1) === "<") return destinations([[nameUntil(tokens, at + 2, ">")]]);
    if (text(1) === "(" && word !== "entry") return destinations(valuesAt(tokens, at + (text(3) === "=" ? 4 : 2)));
  }
  if (language === "dart" && ROUTE.test(word) && text(1) === "(")
    return destinations(named(tokens, at + 2, /^(path|name)$/));
  if (language !== "script") return [];
  if (word === "Screen" && text(-1) === "." && text(-3) === "<") return destinations(named(tokens, at + 1, /^name$/));
  if (word === "registerComponent" && text(-2) === "Navigation") return destinations(valuesAt(tokens, at + 2));
  // React Navigation's static form: `createStackNavigator({ screens: { Home: … } })`.
  if (word !== "screens" || text(1) !== ":" || text(2) !== "{") return [];
  return destinations(keysOf(tokens, at + 2).flatMap((key) => (/^[A-Z]/.test(key) ? [[key]] : [])));
}

/** The class after `:` or `extends` in a declaration. */
function parentAt(tokens: readonly Token[], from: number): string {
  for (let [at, left] = [from, HEADER_TOKENS]; left > 0; left--) {
    const token = tokens[at];
    if (!token || token.text === "{" || token.text === "class") break;
    if (token.text === ":" || token.text === "extends") {
      for (at++; tokens[at + 1]?.text === "."; ) at += 2;
      return tokens[at]?.text ?? "";
    }
    at = (token.closer ?? at) + 1;
  }
  return "";
}

function nameUntil(tokens: readonly Token[], from: number, end: string): string {
  const words = tokens.slice(from, from + HEADER_TOKENS).map(({ text }) => text);
  return words.slice(0, Math.max(0, words.indexOf(end))).join("");
}

/** The value of the first argument or attribute with such a name. */
function named(tokens: readonly Token[], from: number, name: RegExp): Value[] {
  for (let [at, left] = [from, HEADER_TOKENS]; left > 0; left--) {
    const token = tokens[at];
    if (!token || token.text === ">" || token.text === ")") break;
    if (name.test(token.text) && /^[=:]$/.test(tokens[at + 1]?.text ?? "")) return valuesAt(tokens, at + 2);
    at = (token.closer ?? at) + 1;
  }
  return [];
}

function keysOf(tokens: readonly Token[], opener: number): string[] {
  const keys: string[] = [];
  for (let at = opener + 1; at < (tokens[opener]?.closer ?? 0); at = (tokens[at]?.closer ?? at) + 1) {
    if (at === opener + 1 || tokens[at - 1]?.text === ",") keys.push(tokens[at]?.text ?? "");
  }
  return keys;
}
