import { childrenNamed, type XmlElement } from "../xml.ts";
import { actionsOf, type FileFacts, noFacts, type Value } from "./facts.ts";

const TEXT_ATTRIBUTES = ["android:text", "android:title", "app:title", "android:hint"];
const OTHER_TEXT = /^(android|app):(summary\w*|\w*([tT]ext|[tT]itle|[lL]abel|[hH]int))$/;
const DESTINATIONS = new Set(["fragment", "dialog", "activity", "composable"]);

function descendantsOf(root: XmlElement): XmlElement[] {
  const all: XmlElement[] = [];
  for (const pending = [root]; pending.length > 0; ) {
    const element = pending.pop() as XmlElement;
    all.push(element);
    for (const child of element.children.toReversed()) pending.push(child);
  }
  return all;
}

function idIn(attribute = ""): string | undefined {
  return /^@\+?(?:android:)?id\/([\w.]+)$/.exec(attribute)?.[1];
}

/** An attribute's own text, or the string that it names. */
function textIn(attribute = ""): Value | undefined {
  const name = /^@string\/([\w.]+)$/.exec(attribute)?.[1];
  if (name) return [{ name: `string.${name.replaceAll(".", "_")}` }];
  return /^[^@?]/.test(attribute) && !/^(true|false)$/.test(attribute) ? [shownText(attribute)] : undefined;
}

/** What the resource compiler makes of a string: quotes go, unless they are escaped. */
function shownText(written: string): string {
  return written.replace(/\\u([\da-fA-F]{4})|\\(.)|"/g, (_, code?: string, escaped = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : /[nt]/.test(escaped) ? " " : escaped,
  );
}

/** The Views of a layout, the items of a menu or the rows of a preference screen that have an id or a text. */
export function layoutFacts(root: XmlElement): FileFacts {
  const elements = descendantsOf(root).flatMap(({ name, attributes }): FileFacts["elements"] => {
    const id = idIn(attributes["android:id"]);
    const main = TEXT_ATTRIBUTES.find((key) => attributes[key]);
    const text = textIn(main && attributes[main]);
    const contentDescription = textIn(attributes["android:contentDescription"]);
    const clickable = name === "item" || attributes["android:clickable"] === "true" || "android:onClick" in attributes;
    const others = Object.keys(attributes).filter((key) => key !== main && OTHER_TEXT.test(key));
    return [
      { resourceId: id ? [id] : undefined, text, contentDescription, actions: actionsOf(name, clickable) },
      ...others.map((key) => ({ text: textIn(attributes[key]), actions: actionsOf("") })),
    ];
  });
  return { ...noFacts(), elements };
}

/** The strings, plurals, string arrays and ids of a file in `res/values`. */
export function valuesFacts(root: XmlElement): FileFacts {
  const facts = noFacts();
  for (const element of root.children) {
    const { name = "", type = element.name } = element.attributes;
    if (!name) continue;
    if (type === "id") facts.elements.push({ resourceId: [name], actions: actionsOf("") });
    const isList = ["plurals", "plural", "string-array"].includes(type);
    for (const { text } of isList ? childrenNamed(element, "item") : type === "string" ? [element] : []) {
      if (!/^\s*[@?]/.test(text)) facts.strings.push({ name: name.replaceAll(".", "_"), text: shownText(text) });
    }
  }
  return facts;
}

/** The destinations of a navigation graph. */
export function navigationFacts(root: XmlElement): FileFacts {
  const screens = descendantsOf(root).flatMap((element): FileFacts["screens"] => {
    const { attributes } = element;
    const name = idIn(attributes["android:id"]) ?? attributes["app:route"];
    if (!name || !DESTINATIONS.has(element.name)) return [];
    const leadsTo = childrenNamed(element, "action").flatMap((to) => idIn(to.attributes["app:destination"]) ?? []);
    return [
      {
        name: [name],
        kind: "destination",
        title: textIn(attributes["android:label"]),
        className: attributes["android:name"] || undefined,
        leadsTo: leadsTo.length > 0 ? [...new Set(leadsTo)] : undefined,
      },
    ];
  });
  return { ...noFacts(), screens };
}
