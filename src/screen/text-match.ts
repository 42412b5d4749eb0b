import { compilePattern } from "../platform/pattern.ts";
import type { Locator, TextField } from "./locator-schema.ts";
import { remembered } from "./memo.ts";
import { labelChildren, normalize, shortClass, shortId } from "./node.ts";
import type { UiNode } from "./tree.ts";

/** `labelledText` is `text` beside a resource id, where a label child's text counts too. */
export type Source = TextField | "labelledText" | "shortId" | "fullId" | "idTail";

export function sourceOf(locator: Locator, field: TextField): Source {
  if (field === "text" && locator.resourceId) return "labelledText";
  if (field === "resourceId" && locator.anyPrefix) return "idTail";
  if (field !== "resourceId" || locator.match === "regex") return field;
  return locator.resourceId?.includes(":id/") ? "fullId" : "shortId";
}

/** The values of a node that a locator's field is compared with. */
export function valuesOf(node: UiNode, source: Source): (string | undefined)[] {
  const { resourceId: id, className } = node;
  switch (source) {
    case "resourceId":
      return [id, id && shortId(id)];
    case "idTail":
      return [id, id && shortId(id), id?.slice(id.lastIndexOf("/") + 1)];
    case "shortId":
      return [id && shortId(id)];
    case "fullId":
      return [id && (id.includes(":id/") ? id : `${node.window.packageName}:id/${id}`)];
    case "className":
      return [className ?? "", className && shortClass(className)];
    case "label":
      return [node.text, node.hint, node.contentDescription];
    case "labelledText":
      return node.text ? [node.text] : labelChildren(node).map((label) => label.text);
    default:
      return [node[source]];
  }
}

const MAX_KEPT_PATTERNS = 256;
const patterns = new Map<string, (text: string) => boolean>();

/** Tests a value against one field of a locator. */
export function textTest(wanted: string, { match, ignoreCase }: Locator): (value: string) => boolean {
  if (match === "regex") {
    if (patterns.size > MAX_KEPT_PATTERNS) patterns.clear();
    const test = remembered(patterns, `${ignoreCase}:${wanted}`, () =>
      compilePattern(wanted.normalize("NFC"), { ignoreCase, whole: true }),
    );
    const answers = new Map<string, boolean>();
    return (value) =>
      remembered(answers, value, () => {
        const plain = normalize(value);
        return test(plain) || (plain !== value && test(value));
      });
  }
  const fold = (text: string): string => (ignoreCase ? normalize(text).toLowerCase() : normalize(text));
  const folded = fold(wanted);
  // A variable with no value must not turn into a locator that matches everything.
  if (folded === "") return () => false;
  if (match === "contains") return (value) => fold(value).includes(folded);
  if (match === "startsWith") return (value) => fold(value).startsWith(folded);
  return (value) => fold(value) === folded;
}
