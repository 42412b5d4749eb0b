import { escapeCodePoint, printable, quote } from "../platform/text.ts";
import type { Locator } from "./locator-schema.ts";
import { remembered } from "./memo.ts";
import {
  controlOf,
  isEnabled,
  isGlyph,
  isList,
  labelChildren,
  maskedText,
  normalize,
  stateOf,
  takesTaps,
} from "./node.ts";
import { touchPoint } from "./reach.ts";
import { isShown, type Screen } from "./screen.ts";
import { isGenerated, uniqueLocator } from "./suggest.ts";
import type { UiNode } from "./tree.ts";

export interface OutlineEntry {
  node: UiNode;
  /** Finds `node` and no other on this screen. */
  locator: Locator;
  /** The locator as JSON, then the labels that it does not show, then what can be done and the state. */
  line: string;
}

const LONG_TEXT = 120;
const OPENING = 40;

export function outlineOf(screen: Screen): string[] {
  return outlineEntries(screen).map(({ line }) => line);
}

/** An entry for each element that has a label or can be acted on. A control and its label child share one. */
export function outlineEntries(screen: Screen): OutlineEntry[] {
  const shorter = openingLocators(screen);
  const merged = new Set<UiNode>();
  const entries: OutlineEntry[] = [];
  for (const node of screen.nodes) {
    if (merged.has(node)) continue;
    let labels = labelsOf(node);
    if (labels.length === 0) {
      if (!canBeActedOn(node)) continue;
      const child = labelChildOf(screen, node);
      // With no id of its own, the control is best found by its label, whose line carries its state.
      if (child && (!node.resourceId || isGenerated(node.resourceId))) continue;
      if (child) {
        merged.add(child);
        labels = labelsOf(child);
      }
    }
    const locator = shorter(uniqueLocator(screen, node));
    const named = [locator.text, locator.contentDescription, locator.label];
    const isNamed = (label: string): boolean =>
      named.some((name) => name && (locator.match === "startsWith" ? label.startsWith(name) : label === name));
    const unnamed = labels.filter((label) => !isNamed(label)).map((label) => quote(abridged(label)));
    const glyph = labels.some(isGlyph) ? ["glyph"] : [];
    const words = [printable(JSON.stringify(locator)), ...unnamed, ...glyph, ...traitsOf(screen, node)];
    entries.push({ node, locator, line: escapeGlyphs(words.join(" ")) });
  }
  return entries;
}

function labelsOf(node: UiNode): string[] {
  const labels = [maskedText(node), node.contentDescription, node.text ? undefined : node.hint];
  return [...new Set(labels.map((label) => normalize(label ?? "")))].filter(Boolean);
}

function canBeActedOn(node: UiNode): boolean {
  return takesTaps(node) || node.longClickable || node.editable || node.scrollable || node.checked !== undefined;
}

function labelChildOf(screen: Screen, node: UiNode): UiNode | undefined {
  const icons = node.editable || node.scrollable ? [] : node.children;
  return [...labelChildren(node), ...icons].find(
    (child) => isShown(screen, child) && ownerOf(child) === node && labelsOf(child).length > 0,
  );
}

/** The control that a node is the label of. A ListView's row and a long-click target count as controls here. */
function ownerOf(node: UiNode): UiNode {
  return controlOf(node, (at) => takesTaps(at) || (at.longClickable && !at.scrollable));
}

/** The touches that the element takes. One that a step would refuse is not offered. */
function touchesOf(screen: Screen, node: UiNode): string[] {
  const owner = ownerOf(node);
  const touches = [...(takesTaps(owner) ? ["click"] : []), ...(owner.longClickable ? ["longClick"] : [])];
  // A ListView says that it is clickable, and means its rows.
  if (touches.length === 0 || !isEnabled(node) || (isList(node) && node.children.length > 0)) return [];
  return "point" in touchPoint(screen, node) ? touches : ["covered"];
}

/** A terminal shows a private-use character as a blank or a box. Its JSON escape can be read and copied. */
function escapeGlyphs(line: string): string {
  return line.replace(/\p{Co}/gu, escapeCodePoint);
}

function traitsOf(screen: Screen, node: UiNode): string[] {
  const checked = stateOf(node, "checked");
  const traits = [
    ...(node.editable ? [node.password ? "password" : "field"] : touchesOf(screen, node)),
    node.editable && !node.text && "empty",
    node.scrollable && isList(node) && "scroll",
    checked !== undefined && (checked ? "checked" : "unchecked"),
    stateOf(node, "selected") && "selected",
    node.focused && "focused",
    !isEnabled(node) && "disabled",
  ];
  return traits.filter((trait) => typeof trait === "string");
}

/** The start of a long text. It never ends inside an ASCII word, where half a secret would escape redaction. */
function openingOf(text: string, atLeast = OPENING): string {
  const rest = text.length > LONG_TEXT ? text.slice(atLeast).search(/(?<=\S)[^!-~\udc00-\udfff]/) : -1;
  return rest < 0 ? text : text.slice(0, atLeast + rest);
}

function abridged(text: string): string {
  const opening = openingOf(text);
  return opening === text ? text : `${opening}…`;
}

/** Turns a locator that is one long text into the shortest opening that no other text has. */
function openingLocators(screen: Screen): (locator: Locator) => Locator {
  const shared = new Map<string, Map<string, number>>();
  return (locator) => {
    const field = locator.text ? "text" : "contentDescription";
    const value = locator[field] ?? "";
    if (value.length <= LONG_TEXT || Object.keys(locator).length > 1) return locator;
    const lengths = remembered(shared, field, () =>
      sharedStarts(screen.nodes.map((node) => normalize(node[field] ?? ""))),
    );
    const opening = openingOf(value, Math.max(OPENING, (lengths.get(value) ?? 0) + 1));
    return opening === value ? locator : { [field]: opening, match: "startsWith" };
  };
}

/** For each text, the length of the longest start that it shares with another: with a neighbour, once they are sorted. */
function sharedStarts(texts: string[]): Map<string, number> {
  const common = (a: string, b = ""): number => {
    let length = 0;
    while (length < a.length && a[length] === b[length]) length++;
    return length;
  };
  const sorted = texts.toSorted();
  return new Map(
    sorted.map((text, at) => [text, Math.max(common(text, sorted[at - 1]), common(text, sorted[at + 1]))]),
  );
}
