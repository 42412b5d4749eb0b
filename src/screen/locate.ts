import { count, quote, shorten } from "../platform/text.ts";
import { evidenceOf } from "./evidence.ts";
import { type Locator, RELATIONS, STATES, TEXT_FIELDS } from "./locator-schema.ts";
import { memo } from "./memo.ts";
import { textOf } from "./node.ts";
import { asListed, belongsTo, type HiddenReason, isMerelyCovered, isShown, type Screen, whyHidden } from "./screen.ts";
import { searchIn } from "./search.ts";
import type { UiNode } from "./tree.ts";

export type Located =
  | { status: "found"; node: UiNode; matchedBy: string }
  | { status: "missing"; message: string }
  | { status: "hidden"; node: UiNode; why: HiddenReason }
  /** `nodes` are the matches of the locator, or of a `within` or an anchor that must be one element. */
  | { status: "ambiguous"; nodes: UiNode[] }
  /** The element at that index is not the one that the evidence describes. */
  | { status: "changed"; node: UiNode };

/** The visible matches that are left once `index` or `pick` has chosen. Evidence is not checked. */
export function findAll(screen: Screen, locator: Locator): UiNode[] {
  return searchIn(screen.nodes).find(locator);
}

export function locate(screen: Screen, locator: Locator): Located {
  const listed = countsCovered(locator) ? locateAmong(asListed(screen), locator) : undefined;
  if (listed?.status !== "found") return locateAmong(screen, locator);
  const { node } = listed;
  return isShown(screen, node) ? listed : { status: "hidden", node, why: whyHidden(screen, node) };
}

/** Evidence before version 3 goes with an index that also counts what a drawer, a sheet or a page hides. */
function countsCovered(locator: Locator): boolean {
  return (locator.evidence?.version ?? 3) < 3 || nestedLocators(locator).some(([, nested]) => countsCovered(nested));
}

function locateAmong(screen: Screen, locator: Locator): Located {
  const nodes = findAll(screen, locator);
  const [node] = nodes;
  if (!node) return findHidden(screen, locator) ?? { status: "missing", message: whyMissing(screen, locator) };
  const doubt = doubtAboutRelations(screen, locator);
  if (doubt) return doubt;
  if (nodes.length > 1) return { status: "ambiguous", nodes };
  const { evidence } = locator;
  if (evidence && evidenceOf(screen, node, evidence.version).semanticSha256 !== evidence.semanticSha256) {
    return { status: "changed", node };
  }
  const matchedBy = TEXT_FIELDS.findLast((field) => locator[field] !== undefined) ?? (locator.has ? "has" : "position");
  return { status: "found", node, matchedBy };
}

function doubtAboutRelations(screen: Screen, locator: Locator): Located | undefined {
  for (const [relation, nested] of nestedLocators(locator)) {
    const located = locateAmong(screen, nested);
    const anyWillDo = relation === "has" || (relation !== "within" && locator.compare);
    if (located.status === "changed" || (located.status === "ambiguous" && !anyWillDo)) return located;
  }
  return undefined;
}

const allNodes = memo(({ tree, packageName }: Screen) =>
  tree.windows.flatMap((window) => (belongsTo(window, packageName) ? window.nodes : [])),
);

function findHidden(screen: Screen, locator: Locator): Located | undefined {
  const nodes = allNodes(screen);
  if (nodes.length === screen.nodes.length) return undefined;
  const matches = searchIn(nodes).find(locator);
  const hidden = matches.filter((node) => !isShown(screen, node));
  // The keyboard can be closed, so a match under it is the one to name.
  const node =
    hidden.find((match) => whyHidden(screen, match) === "under the keyboard") ??
    hidden.find((match) => isMerelyCovered(whyHidden(screen, match))) ??
    hidden[0];
  if (node) return { status: "hidden", node, why: whyHidden(screen, node) };
  if (matches.length === 0) return undefined;
  const lost = nestedLocators(locator).find(([, nested]) => findAll(screen, nested).length === 0);
  return lost && findHidden(screen, lost[1]);
}

function whyMissing(screen: Screen, locator: Locator): string {
  const search = searchIn(screen.nodes);
  const matches = search.matches(locator).length;
  if (matches > 0) return `index ${locator.index} is out of range: ${count(matches, "element")} matched`;
  for (const [relation, nested] of nestedLocators(locator)) {
    if (search.find(nested).length === 0) return `nothing matches its "${relation}", ${describeLocator(nested)}`;
  }
  const { text, ...rest } = locator;
  const labelled = text === undefined || locator.label ? [] : search.matches({ ...rest, label: text });
  if (labelled.length === 0) {
    const [only, ...others] = text !== undefined && rest.resourceId ? search.matches(rest) : [];
    if (!only || others.length > 0 || only.password) return "no element matches";
    return `the element with that id has the text ${quote(shorten(textOf(only) ?? "", 200))}`;
  }
  return `no element has that text, but it is the ${labelled[0]?.hint ? "hint" : "description"} of one: use "label"`;
}

export function nestedLocators(locator: Locator): [(typeof RELATIONS)[number], Locator][] {
  return RELATIONS.flatMap((relation) => {
    const nested = locator[relation];
    return nested ? [[relation, nested]] : [];
  });
}

/** Whether the element that it finds can change while a list is still filling. */
export function dependsOnOrder(locator: Locator): boolean {
  if (locator.index !== undefined || locator.pick) return true;
  return nestedLocators(locator).some(([, nested]) => dependsOnOrder(nested));
}

const OPERATORS = { exact: "=", contains: " contains ", startsWith: " starts with ", regex: " matches " };

/** One line for people, such as `text="Save" within (resourceId="form")`. */
export function describeLocator(locator: Locator): string {
  const operator = OPERATORS[locator.match ?? "exact"];
  const parts = [
    ...TEXT_FIELDS.map((field) => locator[field] !== undefined && `${field}${operator}${quote(locator[field])}`),
    locator.ignoreCase && "in any case",
    ...STATES.map((state) => locator[state] !== undefined && `${state}=${locator[state]}`),
    ...nestedLocators(locator).map(([relation, nested]) => `${relation} (${describeLocator(nested)})`),
    locator.index !== undefined && `index=${locator.index}`,
    locator.order && "by position",
    locator.pick && "(first match)",
  ];
  return parts.filter(Boolean).join(" ");
}
