import type { Progress } from "../platform/ask.ts";
import { Failure, orFailure } from "../platform/failure.ts";
import { portablePath } from "../platform/files.ts";
import { count, firstOf, nearest, quote } from "../platform/text.ts";
import { byPath } from "../report/suite-report.ts";
import { loadCurrentJourney } from "../workspace/flows/stale.ts";
import type { JourneyFile } from "../workspace/journeys/file.ts";
import { requireJourneyFiles } from "../workspace/journeys/list.ts";
import { estimateLength } from "./shard.ts";

const MAX_PROBLEMS = 10;
const MAX_TAGS = 20;

export interface SelectionFlags {
  paths?: string[];
  tag?: string[];
  excludeTag?: string[];
}

export interface Selected {
  /** From the project, and spelled the same on every system. */
  path: string;
  length: number;
  order?: number;
  file: JourneyFile;
}

/** Loads every Journey under the paths, and picks those that the tags select, sorted by path. */
export function selectJourneys(
  root: string,
  flags: SelectionFlags,
  progress: Progress,
): { all: JourneyFile[]; selected: Selected[] } {
  const { tag: wanted = [], excludeTag: unwanted = [] } = flags;
  const paths = requireJourneyFiles(root, flags.paths, progress);
  const files = mapOrFailForAll(paths, (path) => loadCurrentJourney(root, path));
  const hasAny = ({ journey }: JourneyFile, tags: string[]): boolean => tags.some((tag) => journey.tags?.includes(tag));
  const selected = files.filter((file) => (!wanted.length || hasAny(file, wanted)) && !hasAny(file, unwanted));
  const known = new Set(files.flatMap(({ journey }) => journey.tags ?? []));
  const unknown = [...wanted, ...unwanted].flatMap((tag) => {
    if (known.has(tag)) return [];
    const meant = nearest(tag, known);
    return `No Journey has the tag ${quote(tag)}${meant ? `; did you mean ${quote(meant)}?` : "."}`;
  });
  if (selected.length === 0) {
    const tags = [...known].sort();
    throw new Failure("CONFIG_INVALID", `The tags select none of ${count(files.length, "Journey")}.`, {
      hint: `${unknown[0] ?? "Change --tag or --exclude-tag."} The tags here: ${firstOf(tags, MAX_TAGS).join(", ") || "none"}.`,
      details: { tags },
    });
  }
  for (const warning of unknown) progress(warning, "warn");
  const describe = (file: JourneyFile): Selected => ({
    path: portablePath(root, file.path).normalize(),
    length: estimateLength(file.journey),
    order: file.journey.order,
    file,
  });
  return { all: files, selected: selected.map(describe).sort(byPath) };
}

/** Goes on past a bad file, so that one run of the command names them all. */
export function mapOrFailForAll<Item, Result>(items: readonly Item[], convert: (item: Item) => Result): Result[] {
  const results = items.map((item) => orFailure(() => convert(item)));
  const failures = results.filter((result) => result instanceof Failure);
  const [first] = failures;
  if (!first) return results as Result[];
  const messages = [...new Set(failures.map(({ message }) => message))];
  if (messages.length === 1) throw first;
  const lines = [`${count(failures.length, "Journey")} cannot run, so none did:`, ...firstOf(messages, MAX_PROBLEMS)];
  const hints = [...new Set(failures.map(({ hint }) => hint))];
  throw new Failure(first.code, lines.join("\n"), { hint: firstOf(hints, MAX_PROBLEMS).join(" ") });
}
