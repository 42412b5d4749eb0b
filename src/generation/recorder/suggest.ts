import type { ElementExpectation } from "../../journey/expectation-schema.ts";
import { dependsOnOrder, locate } from "../../screen/locate.ts";
import { sameText, stateOf, textOf } from "../../screen/node.ts";
import { type OutlineEntry, outlineEntries } from "../../screen/outline.ts";
import type { Screen } from "../../screen/screen.ts";

const MAX_SUGGESTIONS = 8;

/** Expectations that are false before an action and true after it: changed texts and states, then what came, then what went. */
export function suggestExpectations(before: Screen, after: Screen): ElementExpectation[] {
  const sturdy = ({ locator }: OutlineEntry): boolean => !dependsOnOrder(locator);
  const changed: ElementExpectation[] = [];
  const came: ElementExpectation[] = [];
  for (const { locator, node } of outlineEntries(after).filter(sturdy)) {
    const then = locate(before, locator);
    const text = node.password || locator.text ? undefined : textOf(node);
    if (then.status === "missing") came.push({ type: "element", locator, ...(text && { text }) });
    if (then.status !== "found") continue;
    if (text && !sameText(text, textOf(then.node) ?? "")) changed.push({ type: "element", locator, text });
    for (const state of ["checked", "selected", "enabled"] as const) {
      const value = stateOf(node, state);
      if (value !== undefined && value !== stateOf(then.node, state))
        changed.push({ type: "element", locator, [state]: value });
    }
  }
  const went = outlineEntries(before)
    .filter((entry) => sturdy(entry) && locate(after, entry.locator).status === "missing")
    .map(({ locator }): ElementExpectation => ({ type: "element", locator, absent: true }));
  const present = [...changed, ...came].slice(0, MAX_SUGGESTIONS - Math.min(went.length, 2));
  return [...present, ...went].slice(0, MAX_SUGGESTIONS);
}
