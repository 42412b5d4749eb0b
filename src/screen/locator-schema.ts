import * as v from "valibot";
import { Sha256Schema } from "../platform/fields.ts";
import { patternProblem } from "../platform/pattern.ts";
import { strict } from "../platform/validate.ts";

export const TEXT_FIELDS = ["resourceId", "text", "contentDescription", "label", "className"] as const;
export const DIRECTIONS = ["below", "above", "leftOf", "rightOf"] as const;
export const RELATIONS = ["within", "has", ...DIRECTIONS] as const;
export const STATES = ["enabled", "clickable", "checked", "selected", "focused"] as const;

export type TextField = (typeof TEXT_FIELDS)[number];
export type State = (typeof STATES)[number];

export type Locator = { [Field in TextField]?: string } & {
  [Relation in (typeof RELATIONS)[number]]?: Locator;
} & { [Name in State]?: boolean } & {
  match?: "exact" | "contains" | "startsWith" | "regex";
  ignoreCase?: boolean;
  /** From 0; a negative one counts from the end. */
  index?: number;
  /** `index` counts the innermost matches by top edge, then left edge, in place of document order. */
  order?: "position";
  /** Of the innermost matches, the first clickable one, or else the first. */
  pick?: "first";
  /** `below` and its kin compare top-left corners on one axis, with any match of the anchor. */
  compare?: "corners";
  /** `resourceId` may also be what follows the id's last `/`, as `save` is in `form/save`. */
  anyPrefix?: true;
  /** The element that `within` finds counts as within itself. */
  orSelf?: true;
  evidence?: { version: 1 | 2 | 3; semanticSha256: string };
};

/** Whether it says something of the element itself, and not only where that is. */
export function namesItself(locator: Locator): boolean {
  return TEXT_FIELDS.some((field) => locator[field]) || locator.has !== undefined;
}

export const WordsSchema = v.pipe(v.string(), v.trim(), v.nonEmpty("must not be empty"));

export const MatchSchema = v.picklist(["exact", "contains", "startsWith", "regex"]);

const Nested = v.optional(v.lazy((): v.GenericSchema<Locator> => LocatorSchema));

export const LocatorSchema: v.GenericSchema<Locator> = v.pipe(
  strict({
    ...v.entriesFromList(TEXT_FIELDS, v.optional(WordsSchema)),
    match: v.optional(MatchSchema),
    ignoreCase: v.optional(v.boolean()),
    index: v.optional(v.pipe(v.number(), v.integer("must be a whole number"))),
    order: v.optional(v.literal("position")),
    pick: v.optional(v.literal("first")),
    compare: v.optional(v.literal("corners")),
    anyPrefix: v.optional(v.literal(true)),
    orSelf: v.optional(v.literal(true)),
    ...v.entriesFromList(RELATIONS, Nested),
    ...v.entriesFromList(STATES, v.optional(v.boolean())),
    evidence: v.optional(strict({ version: v.picklist([1, 2, 3]), semanticSha256: Sha256Schema })),
  }),
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const locator = dataset.value;
    const isPlaced = locator.compare ? DIRECTIONS.some((side) => locator[side]) : locator.within && locator.order;
    if (!namesItself(locator) && !isPlaced) {
      addIssue({ message: `needs one of ${TEXT_FIELDS.join(", ")} or has` });
    }
    if (locator.evidence && locator.index === undefined) addIssue({ message: "evidence needs an index" });
    if (locator.order && locator.index === undefined) addIssue({ message: "order needs an index" });
    if (locator.pick && locator.index !== undefined) addIssue({ message: "takes pick or index, not both" });
    for (const field of locator.match === "regex" ? TEXT_FIELDS : []) {
      const problem = patternProblem(locator[field] ?? "");
      if (problem) addIssue({ message: `${field}: ${problem}` });
    }
  }),
);
