import { quote, shorten } from "../platform/text.ts";
import type { State } from "./locator-schema.ts";
import { formatRect } from "./rect.ts";
import { toolkitIn } from "./toolkit.ts";
import type { UiNode } from "./tree.ts";

/** How far below a control its label may lie. Compose and React Native wrap it once or twice. */
const LABEL_DEPTH = 3;

/** Direction marks, soft hyphens and the like. A joiner between emoji and the tags of a flag change the picture, and stay. */
const INVISIBLE = /(?![\u{e0020}-\u{e007f}]|\u200d\p{Extended_Pictographic})\p{Default_Ignorable_Code_Point}/gu;

const ADAPTER_VIEW = /^android\.widget\.(ListView|ExpandableListView|GridView)$/;
const LIST_CLASS = /(RecyclerView|ListView|GridView|ScrollView)$/;

/** The form in which texts are compared: as they look, without the characters that draw nothing. */
export function normalize(text: string): string {
  return /[^ -~]|^ | $| {2}/.test(text) ? evenSpacing(text.replace(INVISIBLE, "")) : text;
}

/** NFC, with each run of white space as one space and none at the ends. */
export function evenSpacing(text: string): string {
  return text
    .normalize("NFC")
    .replace(/[\s\u0085]+/g, " ")
    .trim();
}

/** An icon font draws private-use characters, which mean nothing in any other font. */
export function isGlyph(text: string): boolean {
  return /^[\p{Co} ]+$/u.test(text);
}

export function sameText(a: string, b: string): boolean {
  return normalize(a) === normalize(b);
}

/** `ok` for `com.x:id/ok`. A Compose tag stays whole. */
export function shortId(resourceId: string): string {
  const at = resourceId.lastIndexOf(":id/");
  return at < 0 ? resourceId : resourceId.slice(at + 4);
}

export function shortClass(className: string): string {
  return className.slice(className.lastIndexOf(".") + 1);
}

/** The text as it may be written out: a password shows only its length. */
export function maskedText(node: UiNode): string | undefined {
  return node.password && node.text ? "•".repeat(node.text.length) : node.text;
}

/** The descendants whose text labels a node that has none. A text field has none: they would be its hint. */
export function labelChildren(node: UiNode): UiNode[] {
  const labels: UiNode[] = [];
  const collect = (parent: UiNode, depth: number): void => {
    for (const child of parent.children) {
      if (child.clickable || child.editable || child.scrollable || (node.visible && !child.visible)) continue;
      if (child.text) labels.push(child);
      else if (depth < LABEL_DEPTH) collect(child, depth + 1);
    }
  };
  if (!node.text && !node.editable && !node.scrollable) collect(node, 1);
  return labels;
}

/** Its own text, or else that of its first label child. */
export function textOf(node: UiNode): string | undefined {
  return node.text ?? labelChildren(node)[0]?.text;
}

/** A list says that it is scrollable only when its rows do not all fit. */
export function isList(node: UiNode): boolean {
  // A Spinner says that it scrolls, for the sake of screen readers. A finger only opens it.
  if (node.className?.endsWith("Spinner")) return false;
  return node.scrollable || (LIST_CLASS.test(node.className ?? "") && toolkitIn(node) !== "web");
}

/** A ListView or a GridView takes the taps on its rows, which need not say that they are clickable. */
export function takesTaps({ clickable, parent }: UiNode): boolean {
  return (
    clickable || (parent !== undefined && ADAPTER_VIEW.test(parent.className ?? "") && toolkitIn(parent) === "views")
  );
}

/** The node that takes a tap on this one: itself, or its nearest ancestor that takes taps. */
export function clickableOf(node: UiNode): UiNode | undefined {
  let at: UiNode | undefined = node;
  while (at && !takesTaps(at)) at = at.parent;
  return at;
}

export function isEnabled(node: UiNode): boolean {
  return node.enabled && clickableOf(node)?.enabled !== false;
}

/** The control that a node is the label of, or else the node itself. */
export function controlOf(node: UiNode, takesTouch = (at: UiNode): boolean => at.clickable): UiNode {
  let at: UiNode | undefined = node;
  for (let depth = 0; at && depth <= LABEL_DEPTH && (at === node || !at.scrollable); depth++, at = at.parent) {
    // Compose reports the selected tab as not clickable, and leaves its label unselected.
    if (takesTouch(at) || at.editable || at.checked !== undefined || (at.selected && !node.selected)) return at;
  }
  return node;
}

/** A label has the state of its control. `checked` is undefined for what cannot be checked. */
export function stateOf(node: UiNode, state: State): boolean | undefined {
  return state === "enabled" ? isEnabled(node) : node[state] || controlOf(node)[state];
}

/** A few words that tell a person which element is meant. */
export function describeNode(node: UiNode): string {
  const label = (node.password ? maskedText(node) : textOf(node)) ?? node.contentDescription;
  const name = node.resourceId ? shortId(node.resourceId) : shortClass(node.className ?? "element");
  return `${name}${label ? ` ${quote(shorten(label, 400))}` : ""} at ${formatRect(node.bounds)}`;
}
