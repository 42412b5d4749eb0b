import { sha256 } from "../platform/hash.ts";
import { type Locator, RELATIONS } from "./locator-schema.ts";
import { evenSpacing, shortId } from "./node.ts";
import { asListed, type Screen, shownChildren } from "./screen.ts";
import { searchIn } from "./search.ts";
import type { UiNode } from "./tree.ts";

type Evidence = NonNullable<Locator["evidence"]>;

/**
 * A hash of what an element is, without where it is. Version 1 hashes it as `uiautomator dump` shows it;
 * versions 2 and 3 take only what every backend agrees on.
 */
export function evidenceOf(screen: Screen, node: UiNode, version: Evidence["version"]): Evidence {
  const asDumped = version === 1;
  const clean = (text: string | undefined): string | undefined => (text && !asDumped ? evenSpacing(text) : text);
  const describe = (element: UiNode): object => ({
    resourceId: element.resourceId && shortId(element.resourceId),
    text: clean(asDumped || !element.password ? (element.hintShowing ? element.hint : element.text) : undefined),
    contentDescription: clean(element.contentDescription),
    clickable: element.clickable || undefined,
    longClickable: (asDumped && element.longClickable) || undefined,
    scrollable: element.scrollable || undefined,
    focusable: element.focusable || undefined,
    enabled: element.enabled,
    children: (asDumped ? element.children : shownChildren(screen, element)).map(describe),
  });
  return { version, semanticSha256: sha256(JSON.stringify(describe(node))) };
}

/**
 * Gives each `index` in the locator the evidence of the element that it picks on this screen. It is version 3 only where
 * the screen's layers make a difference, so that other Journeys still run on an older TapHound.
 */
export function withEvidence(screen: Screen, locator: Locator): Locator {
  const listed = asListed(screen);
  const bound = bind(screen, locator, 2);
  const picks = (on: Screen): UiNode | undefined => searchIn(on.nodes).find(locator)[0];
  const isSame = picks(listed) === picks(screen) && JSON.stringify(bind(listed, locator, 2)) === JSON.stringify(bound);
  return isSame ? bound : bind(screen, locator, 3);
}

function bind(screen: Screen, locator: Locator, version: Evidence["version"]): Locator {
  const bound = { ...locator };
  for (const relation of RELATIONS) {
    const nested = locator[relation];
    if (nested) bound[relation] = bind(screen, nested, version);
  }
  const [node] = locator.index === undefined ? [] : searchIn(screen.nodes).find(locator);
  return node ? { ...bound, evidence: evidenceOf(screen, node, version) } : bound;
}
