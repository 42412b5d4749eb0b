import type { PolicyAction, Screen, Summary } from "../store/schema.ts";

/** Stands for the part of an id or a text that is computed at run time. */
export const COMPUTED = "*";

/** Text as a file spells it: literal pieces, and names that another file may define, such as `Tags.BUY`. */
export type Value = (string | { name: string })[];

export type Field = "resourceId" | "text" | "contentDescription";

export interface Constant {
  name: string;
  /** The class, object or package through which other files reach it. A local variable has none. */
  owner: string | undefined;
  value: Value;
}

/** What one file says by itself, before its names are looked up in the others. */
export interface FileFacts {
  elements: ({ [Key in Field]?: Value } & { actions: PolicyAction[] })[];
  screens: (Omit<Screen, "name" | "file" | "title"> & { name: Value; title?: Value })[];
  strings: NonNullable<Summary["strings"]>;
  logcat: Summary["logcat"];
  constants: Constant[];
  /** For each imported name, its owner. */
  imports?: Map<string, string>;
  /** Why the file could not be read, as `line: why`. */
  problem?: string;
}

export function noFacts(): FileFacts {
  return { elements: [], screens: [], strings: [], logcat: [], constants: [] };
}

export function hasFacts({ elements, screens, strings, logcat, constants }: FileFacts): boolean {
  return [elements, screens, strings, logcat, constants].some(({ length }) => length > 0);
}

const ACTIONS_BY_WIDGET: [RegExp, PolicyAction[]][] = [
  [/(EditText|AutoCompleteTextView|Text(Form)?Field|Input)$/, ["click", "inputText"]],
  [
    /(Button|Check[Bb]ox|Switch(Compat|Material)?|Chip|Spinner|Tab|MenuItem|Pressable|Preference\w*)$|^Touchable/,
    ["click"],
  ],
  [
    /((Recycler|List|Grid|Scroll)View|Pager2?|Lazy(Column|Row|\w+Grid)|(Flat|Flash|Section)List)$/,
    ["swipe", "scrollTo"],
  ],
];

/** What a View class or a component takes, by its name and by whether it has a click handler. */
export function actionsOf(widget: string, clickable = false): PolicyAction[] {
  return ACTIONS_BY_WIDGET.find(([pattern]) => pattern.test(widget))?.[1] ?? [clickable ? "click" : "wait"];
}
