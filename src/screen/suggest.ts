import { distance } from "fastest-levenshtein";
import { type Locator, TEXT_FIELDS } from "./locator-schema.ts";
import { memo, remembered } from "./memo.ts";
import { isGlyph, labelChildren, maskedText, normalize, shortClass, shortId, stateOf } from "./node.ts";
import { isShown, type Screen } from "./screen.ts";
import { lastOrderIn, rankOf, type Search, searchIn } from "./search.ts";
import { valuesOf } from "./text-match.ts";
import type { Rect, UiNode } from "./tree.ts";

export interface Candidate {
  /** Finds this element and no other on that screen. */
  locator: Locator;
  resourceId?: string;
  text?: string;
  contentDescription?: string;
  className?: string;
  bounds: Rect;
}

/** How many ancestors, and how many descendants, are tried as landmarks for one node. */
const LANDMARKS = 6;
const DESCENDANTS_SEEN = 24;

/** A locator that finds this visible node and no other. It has an index only if nothing nearby tells them apart. */
export function uniqueLocator(screen: Screen, node: UiNode): Locator {
  return suggesterOf(screen).locatorFor(node);
}

const suggesterOf = memo((screen: Screen) => new Suggester(screen));

class Suggester {
  readonly #screen: Screen;
  readonly #search: Search;
  readonly #named = new Map<UiNode, Locator | null>();
  readonly #landmarks = new Map<UiNode, Locator | null>();

  constructor(screen: Screen) {
    this.#screen = screen;
    this.#search = searchIn(screen.nodes);
  }

  locatorFor(node: UiNode): Locator {
    const own = this.#landmark(node);
    if (own) return own;
    const traits = [...namesOf(node), ...kindOf(node)];
    let nearest: Locator | undefined;
    let above = node.parent;
    for (let tries = 0; above && tries < LANDMARKS; tries++, above = above.parent) {
      const within = isShown(this.#screen, above) && this.#landmark(above);
      if (!within) continue;
      nearest ??= within;
      const inside = this.#firstUnique(
        node,
        traits.map((trait) => ({ ...trait, within })),
      );
      if (inside) return inside;
    }
    const base = traits[0] ?? { className: ".*", match: "regex" };
    const scoped = nearest ? { ...base, within: nearest } : base;
    const matches = this.#search.matches(scoped);
    return matches.length === 1 ? scoped : { ...scoped, index: rankOf(matches, node.order) };
  }

  /** A locator made of the node's own names. */
  #byName(node: UiNode): Locator | null {
    return remembered(this.#named, node, () => this.#firstUnique(node, namesOf(node)));
  }

  /** A locator made of the node's own names, or of something that it holds. */
  #landmark(node: UiNode): Locator | null {
    return remembered(this.#landmarks, node, () => {
      const named = this.#byName(node);
      if (named) return named;
      const { nodes } = this.#screen;
      const first = rankOf(nodes, node.order + 1);
      const end = Math.min(rankOf(nodes, lastOrderIn(node) + 1), first + DESCENDANTS_SEEN);
      const base = namesOf(node)[0] ?? kindOf(node)[0];
      // What a list shows changes as it scrolls.
      for (const descendant of node.scrollable ? [] : nodes.slice(first, end)) {
        const has = this.#byName(descendant);
        const holding = has && this.#firstUnique(node, [{ ...base, has }]);
        if (holding) return holding;
      }
      return node.editable || node.scrollable ? this.#firstUnique(node, kindOf(node)) : null;
    });
  }

  #firstUnique(node: UiNode, locators: Locator[]): Locator | null {
    const finds = (locator: Locator): boolean => {
      const matches = this.#search.matches(locator);
      return matches.length === 1 && matches[0] === node;
    };
    return locators.find(finds) ?? null;
  }
}

/** Locators that match the node by what it is called, the sturdiest first. What a user typed is no name. */
function namesOf(node: UiNode): Locator[] {
  const clean = (value: string | undefined): string => normalize(value ?? "");
  const resourceId = clean(node.resourceId && shortId(node.resourceId));
  const text = node.editable || node.password ? "" : clean(node.text);
  const contentDescription = clean(node.contentDescription);
  const label = clean(node.hint);
  const labels: Locator[] = [];
  if (text) labels.push({ text });
  if (contentDescription) labels.push({ contentDescription });
  if (label) labels.push({ label });
  if (text && isGlyph(text)) labels.push(labels.shift() as Locator);
  const byId = resourceId ? [{ resourceId }] : [];
  const names = isGenerated(resourceId) ? [...labels, ...byId] : [...byId, ...labels];
  if (resourceId) names.push(...labels.map((name) => ({ resourceId, ...name })));
  const childText = resourceId && clean(labelChildren(node).find((child) => !child.password)?.text);
  if (childText) names.push({ resourceId, text: childText });
  const [name] = labels;
  if (!name) return names;
  const clickable = stateOf(node, "clickable");
  return [...names, { ...name, clickable }, ...kindOf(node).map((kind) => ({ ...name, ...kind }))];
}

/** A counter, a hash, React's `useId`, or what resource shrinking leaves of a name. The next build or load changes it. */
const GENERATED_ID =
  /\d{4}|[-_:]\d{3}|(?=[a-f]*\d)[\da-f]{10}|^[:«_][rR].*[:»_]$|autoid|^(mat|mui|ember|radix)\D*\d|obfuscated|^\(name removed\)$/;

export function isGenerated(resourceId: string): boolean {
  return GENERATED_ID.test(shortId(resourceId));
}

function kindOf({ className = "" }: UiNode): Locator[] {
  const name = normalize(shortClass(className)) || normalize(className);
  return name ? [{ className: name }] : [];
}

export function candidateOf(screen: Screen, node: UiNode): Candidate {
  return {
    locator: uniqueLocator(screen, node),
    resourceId: node.resourceId && shortId(node.resourceId),
    text: maskedText(node),
    contentDescription: node.contentDescription,
    className: node.className,
    bounds: node.bounds,
  };
}

const COMPARED_LENGTH = 80;
const MIN_LIKENESS = 0.4;

/** The visible elements most like what the locator asks for, or failing that the first that can be tapped. */
export function nearMisses(screen: Screen, locator: Locator, limit = 5): Candidate[] {
  const alike = alikeIn(screen, locator);
  const nodes = alike.length > 0 ? alike.map(({ node }) => node) : screen.nodes.filter(isNamedControl);
  return nodes.slice(0, limit).map((node) => candidateOf(screen, node));
}

/** How like the locator the screen's best element is. Only the order of these numbers means anything. */
export function nearness(screen: Screen, locator: Locator): number {
  return alikeIn(screen, locator)[0]?.score ?? 0;
}

function alikeIn(screen: Screen, locator: Locator): { node: UiNode; score: number }[] {
  const fold = (text: string): string => normalize(shortId(text)).toLowerCase().slice(0, COMPARED_LENGTH);
  const wanted = wordsOf(locator).map(fold).filter(Boolean);
  const scored = screen.nodes.map((node) => {
    const shown = node.password ? [node.hint] : valuesOf(node, "label");
    const values = [...shown, node.resourceId, locator.className && shortClass(node.className ?? "")];
    const folded = values.flatMap((value) => (value && fold(value)) || []);
    const each = wanted.map((word) => Math.max(0, ...folded.map((value) => likeness(word, value))));
    return { node, score: each.reduce((sum, best) => sum + (best >= MIN_LIKENESS ? best : 0), 0) };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

function wordsOf(locator: Locator): string[] {
  const own = TEXT_FIELDS.flatMap((field) => (field === "className" ? [] : (locator[field] ?? [])));
  if (own.length > 0) return own;
  return locator.has ? wordsOf(locator.has) : [shortClass(locator.className ?? "")];
}

function likeness(a: string, b: string): number {
  const edited = 1 - distance(a, b) / Math.max(a.length, b.length);
  const isPart = Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a));
  return isPart ? Math.max(edited, 0.7) : edited;
}

function isNamedControl(node: UiNode): boolean {
  return Boolean(node.text ?? node.contentDescription ?? node.hint) && stateOf(node, "clickable") === true;
}
