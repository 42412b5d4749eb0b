import { describeLocator } from "../../screen/locate.ts";
import { type Locator, RELATIONS, STATES, TEXT_FIELDS, type TextField } from "../../screen/locator-schema.ts";
import { normalize, shortId } from "../../screen/node.ts";
import { textTest } from "../../screen/text-match.ts";
import { type Finding, isSame } from "./finding.ts";

/**
 * Which change keeps a check as strong. Something that must be found may be described more closely; something that
 * must be absent, more widely; something that is counted, or that decides a condition, only the same.
 */
export type Safe = "narrower" | "wider" | "same";

export function auditLocator(path: string, was: Locator | undefined, now: Locator | undefined, safe: Safe): Finding[] {
  if (!was) return [];
  if (!now) return [{ kind: "removed", path, message: `${describeLocator(was)} was removed` }];
  const [narrower, wider] = [implies(now, was), implies(was, now)];
  // What is absent is looked for in every match of a container or an anchor, so picking one of them hides the rest.
  const looksEverywhere = RELATIONS.every((relation) => !now[relation] || isSame(was[relation], now[relation]));
  if (safe === "same" ? narrower && wider : safe === "narrower" ? narrower : wider && looksEverywhere) return [];
  const [before, after] = [describeLocator(was), describeLocator(now)];
  const message = before === after ? `the evidence or the options of ${before} changed` : `${before} became ${after}`;
  return [{ kind: safe !== "same" && (narrower || wider) ? "loosened" : "changed", path, message }];
}

/** Whether what `narrow` finds is surely something that `wide` finds. When in doubt, it is not. */
function implies(narrow: Locator, wide: Locator): boolean {
  if (isSame(narrow, wide)) return true;
  if (wide.evidence && !isSame(narrow.evidence, wide.evidence)) return false;
  if (!filters(narrow, wide)) return false;
  // A locator with no index must match exactly one element, which is then also the one at index 0.
  if (narrow.index === undefined && !narrow.pick) return (wide.index ?? 0) === 0;
  if (narrow.pick) return wide.pick !== undefined;
  // An index counts among the matches, so it picks the same element only from the same matches.
  return narrow.index === wide.index && narrow.order === wide.order && filters(wide, narrow);
}

function filters(narrow: Locator, wide: Locator): boolean {
  const keeps = (relation: (typeof RELATIONS)[number]): boolean => {
    const [inner, outer] = [narrow[relation], wide[relation]];
    if (!outer) return true;
    const isPlaced = relation !== "within" && relation !== "has";
    return inner !== undefined && (!isPlaced || narrow.compare === wide.compare) && implies(inner, outer);
  };
  return (
    (["anyPrefix", "orSelf"] as const).every((key) => !narrow[key] || wide[key]) &&
    TEXT_FIELDS.every((field) => fieldImplied(narrow, wide, field)) &&
    STATES.every((state) => wide[state] === undefined || wide[state] === narrow[state]) &&
    RELATIONS.every(keeps)
  );
}

const STRICTNESS = { contains: 0, startsWith: 1, exact: 2 };

function fieldImplied(narrow: Locator, wide: Locator, field: TextField): boolean {
  const wanted = wide[field];
  if (wanted === undefined) return true;
  if (narrow.ignoreCase && !wide.ignoreCase) return false;
  const [mode, wideMode] = [narrow.match ?? "exact", wide.match ?? "exact"];
  const given = field === "label" ? [narrow.label, narrow.text, narrow.contentDescription] : [narrow[field]];
  return given.some((value) => {
    if (value === undefined) return false;
    if (mode === "regex") return wideMode === "regex" && value === wanted;
    if (wideMode === "regex" ? mode !== "exact" : STRICTNESS[mode] < STRICTNESS[wideMode]) return false;
    // A variable's value is not known here, so a text that holds one implies only the same text.
    if (`${value}${wanted}`.includes("${")) return wideMode !== "regex" && normalize(value) === normalize(wanted);
    const isShortened = field === "resourceId" && mode === "exact" && !wanted.includes(":id/");
    return textTest(wanted, wide)(isShortened ? shortId(value) : value);
  });
}
