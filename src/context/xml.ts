import { XMLParser, XMLValidator } from "fast-xml-parser";

export interface XmlElement {
  name: string;
  /** Android's own attributes are `android:x` and `tools:x`, whatever prefix the file gives them. */
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** All the text inside it, without markup. */
  text: string;
}

type ParsedNode = Record<string, ParsedNode[]> & { ":@"?: Record<string, string> };

const PREFIXES = new Map([
  ["http://schemas.android.com/apk/res/android", "android"],
  ["http://schemas.android.com/tools", "tools"],
]);

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  ignorePiTags: true,
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
});

/** A manifest's or a resource's root element, or what is wrong with the text, as `line: why`. */
export function parseXml(text: string): XmlElement | string {
  const verdict = XMLValidator.validate(text.trimStart());
  if (verdict !== true) return `${verdict.err.line}: is not well-formed XML`;
  try {
    return elementsOf(parser.parse(text), new Map())[0] ?? "1: holds no element";
  } catch (error) {
    return `1: ${(error as Error).message}`;
  }
}

function elementsOf(nodes: readonly ParsedNode[], renamed: Map<string, string>): XmlElement[] {
  return nodes.flatMap((node) => {
    const name = Object.keys(node).find((key) => key !== ":@") ?? "#text";
    if (name === "#text") return [];
    let attributes = node[":@"] ?? {};
    for (const key in attributes) {
      const usual = key.startsWith("xmlns:") && PREFIXES.get(attributes[key] ?? "");
      if (usual && key !== `xmlns:${usual}`) renamed.set(key.slice("xmlns:".length), usual);
    }
    if (renamed.size > 0) {
      const usualKey = (key: string): string => key.replace(/^[^:]+(?=:)/, (prefix) => renamed.get(prefix) ?? prefix);
      attributes = Object.fromEntries(Object.entries(attributes).map(([key, value]) => [usualKey(key), value]));
    }
    const inner = node[name] ?? [];
    const children = elementsOf(inner, renamed);
    let next = 0;
    const text = inner.map((part) => ("#text" in part ? String(part["#text"]) : children[next++]?.text)).join("");
    return { name, attributes, children, text };
  });
}

export function childrenNamed(element: XmlElement, ...names: string[]): XmlElement[] {
  return element.children.filter(({ name }) => names.includes(name));
}
