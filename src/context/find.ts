import { Failure } from "../platform/failure.ts";
import { quote, shorten } from "../platform/text.ts";
import { checkContext, notesOn } from "./check/check.ts";
import type { Screen, Summary } from "./store/schema.ts";
import type { SelectedModule } from "./store/selection.ts";
import { fits, piecesOf } from "./templates.ts";

type InModule<Entry> = Entry & { module: string };
type FoundScreen = Omit<Screen, "kind"> & { kind: Screen["kind"] | "activity" };

export interface Matches {
  screens: InModule<FoundScreen>[];
  elements: InModule<Summary["elements"][number]>[];
  /** With the screens that show each. */
  strings: InModule<{ name: string; text: string; screens: string[] }>[];
  logcat: InModule<Summary["logcat"][number]>[];
}

export interface Found extends Matches {
  /** How many more of each kind matched. */
  more: Partial<Record<keyof Matches, number>>;
  notes: string[];
}

const DEFAULT_LIMIT = 6;
const MAX_TEXT = 160;
const MAX_SCREENS_OF_STRING = 3;

/** The entries of the Context that best match some words. */
export async function findInContext(
  root: string,
  options: { words: readonly string[]; context?: string; limit?: number },
  signal: AbortSignal,
): Promise<Found> {
  const { limit = DEFAULT_LIMIT } = options;
  const query = options.words.join(" ");
  const words = [...new Set(wordsOf(query))];
  if (words.length === 0) {
    throw new Failure("CONFIG_INVALID", `${quote(shorten(query, 200))} holds no word to look for.`, {
      hint: "Give words of a screen's name, an id or a text, as in `taphound context find sign in`.",
    });
  }
  const { reason, loaded } = await checkContext(root, { contextPath: options.context, allowIncomplete: true, signal });
  if (!loaded) throw new Failure("CONTEXT_INVALID", reason?.message ?? "", { hint: reason?.hint });

  const all = entriesOf(loaded.modules);
  const rate = rater(query, words);
  const rated = {
    screens: all.screens.map((entry) => rate(entry, [entry.name, entry.title], [entry.className, entry.module])),
    elements: all.elements.map((entry) =>
      rate(entry, [entry.resourceId, entry.text, entry.contentDescription], [entry.screen, entry.module]),
    ),
    strings: all.strings.map((entry) => rate(entry, [entry.text, entry.name], [...entry.screens, entry.module])),
    logcat: all.logcat.map((entry) => rate(entry, [entry.tag, entry.pattern], [])),
  };
  const most = Object.values(rated)
    .flat()
    .reduce((most, { matched }) => Math.max(most, matched), 1);
  const more: Found["more"] = {};
  const best = <Entry extends object>(kind: keyof Matches, entries: Rated<Entry>[]): Entry[] => {
    const matching = entries.filter(({ matched }) => matched === most).sort((a, b) => b.score - a.score);
    if (matching.length > limit) more[kind] = matching.length - limit;
    return matching
      .slice(0, limit)
      .map(({ entry }) => ("text" in entry ? { ...entry, text: shorten(String(entry.text), MAX_TEXT) } : entry));
  };
  const matches: Matches = {
    screens: best("screens", rated.screens),
    elements: best("elements", rated.elements),
    strings: best("strings", rated.strings),
    logcat: best("logcat", rated.logcat),
  };
  const isPartial = most < words.length && Object.values(matches).flat().length > 0;
  const notes = [
    ...(isPartial ? [`Nothing has all ${words.length} words; these have ${most}.`] : []),
    ...(reason ? [`The Project Context is out of date. ${reason.message} ${reason.hint}`] : []),
    ...notesOn(loaded),
  ];
  return { ...matches, more, notes };
}

/** An element that is only a string's text is given with that string, as one of its screens. */
function entriesOf(modules: readonly SelectedModule[]): Matches {
  const each = <Entry>(pick: (summary: Summary) => Entry[] | undefined): InModule<Entry>[] =>
    modules.flatMap(({ entry, shard }) => (pick(shard.summary) ?? []).map((item) => ({ ...item, module: entry.id })));
  const elements = each(({ elements }) => elements);
  const strings = each(({ strings }) => strings);
  const texts = new Set(strings.map(({ text }) => text));
  const showing = Map.groupBy(elements, ({ text, contentDescription }) => text ?? contentDescription);
  const screensByText = new Map(
    [...showing].map(([text, all]) => [
      text,
      [...new Set(all.map(({ screen }) => screen))].slice(0, MAX_SCREENS_OF_STRING),
    ]),
  );
  return {
    screens: each(({ activities, screens = [] }): FoundScreen[] => [
      ...activities.map(({ name, screens }) => ({
        name,
        kind: "activity" as const,
        layouts: screens.length > 0 ? screens : undefined,
      })),
      ...screens,
    ]),
    elements: elements.filter(({ resourceId, text = "" }) => resourceId || !texts.has(text)),
    strings: strings.map((entry) => ({ ...entry, screens: screensByText.get(entry.text) ?? [] })),
    logcat: each(({ logcat }) => logcat),
  };
}

/** `openCart`, `open_cart` and "Open cart" have the same words. Accents do not count. */
function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/(?<=[a-z])\p{M}+/giu, "");
  return (
    plain
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

interface Rated<Entry> {
  entry: Entry;
  /** How many of the words it has. */
  matched: number;
  score: number;
}

type Texts = (string | undefined)[];

/** At least one word must be in the entry's `own` texts; the others may be in those `around` it, such as its screen. */
function rater(
  query: string,
  words: readonly string[],
): <Entry>(entry: Entry, own: Texts, around: Texts) => Rated<Entry> {
  const stems = words.map((word) => word.replace(/(?<=[a-z]{3})s$/, ""));
  const has = (all: readonly string[], stem: string): boolean =>
    // Chinese, Japanese and Thai put no spaces between words, and "login" is also written "log in".
    all.some((word, at) =>
      /^[a-z\d]/.test(stem) ? word.startsWith(stem) || word + all[at + 1] === stem : word.includes(stem),
    );
  return (entry, own, around) => {
    const texts = own.filter((text) => text !== undefined);
    const fields = texts.map(wordsOf);
    const hits = fields.map((field) => stems.filter((stem) => has(field, stem)));
    const inOwn = new Set(hits.flat());
    if (inOwn.size === 0) return { entry, matched: 0, score: 0 };
    // An id or a text copied from the screen finds the template that made it.
    const isWhole = texts.some((text) => fits(piecesOf(text), query));
    const outer = around.flatMap((text) => wordsOf(text ?? ""));
    const matched = isWhole ? stems.length : stems.filter((stem) => inOwn.has(stem) || has(outer, stem)).length;
    const share = Math.max(...hits.map(({ length }, at) => length / (fields[at]?.length || 1)));
    return { entry, matched, score: inOwn.size + share + Number(isWhole) };
  };
}
