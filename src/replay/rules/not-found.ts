import { count } from "../../platform/text.ts";
import { describeLocator, type Located } from "../../screen/locate.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { hintFor, type Screen } from "../../screen/screen.ts";
import { candidateOf, nearMisses } from "../../screen/suggest.ts";
import { NotYet } from "./not-yet.ts";

/** How many of an ambiguous locator's matches a failure lists. */
export const MAX_CANDIDATES = 8;

/** Says why a locator does not have exactly one visible match. */
export function notFound(screen: Screen, locator: Locator, located: Exclude<Located, { status: "found" }>): NotYet {
  const wanted = describeLocator(locator);
  switch (located.status) {
    case "missing":
      return new NotYet("LOCATOR_NOT_FOUND", wanted, located.message, {
        candidates: () => nearMisses(screen, locator),
      });
    case "changed":
      return new NotYet("LOCATOR_NOT_FOUND", wanted, "the element at that index is not the one that was recorded", {
        candidates: () => [candidateOf(screen, located.node)],
        details: { evidenceMismatch: true },
      });
    case "ambiguous":
      return new NotYet("LOCATOR_AMBIGUOUS", wanted, `${count(located.nodes.length, "element")} match`, {
        candidates: () => located.nodes.slice(0, MAX_CANDIDATES).map((node) => candidateOf(screen, node)),
      });
    case "hidden":
      return new NotYet("ACTION_FAILED", wanted, `it exists, but is ${located.why}`, {
        hint: hintFor(located.why),
        details: located.why === "under the keyboard" ? { underKeyboard: true } : undefined,
      });
  }
}
