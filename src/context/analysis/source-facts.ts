import type { Summary } from "../store/schema.ts";
import { actionsOf } from "./layout-facts.ts";

export interface SourceFacts {
  elements: Summary["elements"];
  logcat: Summary["logcat"];
}

const MAY_HOLD_FACTS = /testTag|Log\.|Timber/;

// Patterns in place of a parser: a project has many thousands of sources, and only these few forms matter.
const TEMPLATE = String.raw`\$\{(?:[^{}"\n]|"[^"\n]{0,200}"){0,200}\}`;
const NOT_CODE = String.raw`"""[\s\S]*?(?:"""|$)|"(?:\\.|${TEMPLATE}|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'|//.*|/\*[\s\S]*?(?:\*/|$)`;
const SITES = new RegExp(String.raw`${NOT_CODE}|\b(?:testTag\b|Log\.|Timber\s*\.tag\b)`, "g");
const COMMENTS_AND_STRINGS = new RegExp(NOT_CODE, "g");

const VALUE = String.raw`("[^"\\$\n]*"|[\w.:]{1,200}(?:\(\))?)`;
const LEVEL = "(?:[vdiwe]|wtf)";
/** A message's fixed beginning. */
const MESSAGE = String.raw`\s*(?:"([^"\\$\n]*)(?!"\s*\.)(?=["\\$]))?`;
const END = String.raw`(?=[ \t]*(?:[,;)}]|//|/\*|\r?$(?!\s*[+.])))`;
const TEST_TAG = new RegExp(String.raw`testTag\s*(?:\(\s*(?:tag\s*=\s*)?|=\s*)${VALUE}${END}`, "my");
const LOG = new RegExp(String.raw`Log\.${LEVEL}\(\s*${VALUE}\s*,${MESSAGE}`, "y");
const TIMBER = new RegExp(String.raw`Timber\s*\.tag\(\s*${VALUE}\s*\)\s*\.${LEVEL}\(${MESSAGE}`, "y");
const DECLARATION = new RegExp(
  String.raw`\b(val|var|String)\s+(\w+)(?:\s*:\s*String)?\s*=\s*(?:${VALUE}${END})?`,
  "gm",
);
const SIMPLE_NAME = /^([A-Z]\w*)(?:::class(?:\.java)?\.simpleName|\.class\.getSimpleName\(\))$/;

/** The Compose test tags and the log lines that a Kotlin or Java file spells out. `screen` names where the tags are. */
export function sourceFacts(screen: string, text: string): SourceFacts {
  const facts: SourceFacts = { elements: [], logcat: [] };
  if (!MAY_HOLD_FACTS.test(text)) return facts;
  let constants: Map<string, string | undefined> | undefined;
  const resolved = (value = ""): string | undefined => {
    // A name in lower case may be a parameter that hides the constant.
    if (!/^[A-Z]\w*$/.test(value)) return literalOf(value);
    constants ??= constantsOf(text);
    return constants.get(value);
  };

  for (const { 0: site, index } of text.matchAll(SITES)) {
    const form = site === "testTag" ? TEST_TAG : site === "Log." ? LOG : site.startsWith("Timber") ? TIMBER : undefined;
    if (!form) continue;
    form.lastIndex = index;
    const [, value, message] = form.exec(text) ?? [];
    const name = resolved(value);
    if (!name) continue;
    if (form === TEST_TAG) {
      facts.elements.push({ screen, resourceId: name, actions: actionsOf(enclosingCall(text, index)) });
    } else {
      const pattern = (form === TIMBER ? message?.split("%")[0] : message)?.trim();
      facts.logcat.push({ tag: name, pattern: pattern || ".*", match: pattern ? "literal" : "regex" });
    }
  }
  return facts;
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

const LOOK_BACK = 1000;

/** The composable among whose arguments the position lies. */
function enclosingCall(text: string, position: number): string {
  let depth = 0;
  for (let at = position; at > Math.max(0, position - LOOK_BACK); at--) {
    if (text[at] === ")") depth++;
    else if (text[at] === "(" && depth-- === 0)
      return (
        text
          .slice(Math.max(0, at - 60), at)
          .split(/\W/)
          .at(-1) ?? ""
      );
  }
  return "";
}

/** The layouts that an Activity's source names as its content. */
export function contentLayouts(text: string): string[] {
  const named = [...text.matchAll(/(?:setContentView\([\w\s,]{0,40}|Activity\()R\.layout\.(\w+)/g)].map(
    ([, name]) => name,
  );
  const bound = [...text.matchAll(/\b(Activity\w*)Binding(?:\.|::)inflate/g)].map(([, name]) =>
    name?.replace(/\B[A-Z]/g, "_$&").toLowerCase(),
  );
  return [...new Set([...named, ...bound])].flatMap((name) => name ?? []);
}
