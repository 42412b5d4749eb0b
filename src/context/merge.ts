import { crc32 } from "node:zlib";
import type { Shard, Summary } from "./store/schema.ts";

/** A module's shard, with the one part of its index entry that people may also edit. */
export interface ModuleRecord {
  shard: Shard;
  dependsOn: string[];
}

type Lists = Required<Summary> & { dependsOn: string[] };

/** Entries with the same key describe the same thing, so a written one replaces the generated one. */
const KEYS: { [Name in keyof Lists]: (item: Lists[Name][number]) => string } = {
  features: (name) => name,
  activities: ({ name }) => name,
  elements: ({ screen, resourceId, text, contentDescription }) =>
    `${screen} ${resourceId ?? text ?? contentDescription}`,
  screens: ({ name, kind, file }) => `${kind} ${name} ${file}`,
  strings: ({ name, text }) => `${name} ${text}`,
  transitions: (transition) => JSON.stringify(transition),
  logcat: ({ tag, pattern }) => `${tag} ${pattern}`,
  dependsOn: (id) => id,
};

/** Loading puts an entry's keys in the schema's order, so its JSON does not depend on how the file was laid out. */
function fingerprint(item: unknown): string {
  return crc32(JSON.stringify(item)).toString(36);
}

function listsOf({ shard, dependsOn }: ModuleRecord): Lists {
  return { screens: [], strings: [], ...shard.summary, dependsOn };
}

/** How many of the summary's entries `context generate` did not write. */
export function writtenCount({ summary, generated = "" }: Shard): number {
  const ours = new Set(generated.split(" "));
  return Object.values(summary)
    .flat()
    .filter((item) => !ours.has(fingerprint(item))).length;
}

/** A fresh reading with every addition, edit and deletion that was made to the earlier record. */
export function mergeRecords(fresh: ModuleRecord, earlier: ModuleRecord | undefined): ModuleRecord {
  const wasGenerated = new Set(earlier?.shard.generated?.split(" "));
  const generated: string[] = [];
  const merge = <Name extends keyof Lists>(name: Name): Lists[Name][number][] => {
    const keyOf = KEYS[name];
    const old: Lists[Name][number][] = earlier ? listsOf(earlier)[name] : [];
    const stillThere = new Set(old.map(fingerprint));
    const written = old.filter((item) => !wasGenerated.has(fingerprint(item)));
    const writtenKeys = new Set(written.map(keyOf));
    const seen = new Set<string>();
    const items: Lists[Name][number][] = listsOf(fresh)[name];
    const kept = items.filter((item) => {
      const print = fingerprint(item);
      if (seen.size === seen.add(keyOf(item)).size) return false;
      // What someone wrote first stays theirs, even where it is what would be generated.
      if (wasGenerated.has(print) || !stillThere.has(print)) generated.push(print);
      return !writtenKeys.has(keyOf(item)) && (stillThere.has(print) || !wasGenerated.has(print));
    });
    return [...kept, ...written];
  };
  const [screens, strings] = [merge("screens"), merge("strings")];
  const summary: Summary = {
    features: merge("features"),
    activities: merge("activities"),
    ...(screens.length > 0 && { screens }),
    elements: merge("elements"),
    ...(strings.length > 0 && { strings }),
    transitions: merge("transitions"),
    logcat: merge("logcat"),
  };
  const dependsOn = merge("dependsOn");
  const status =
    fresh.shard.status === "complete" && earlier?.shard.status === "partial" ? "partial" : fresh.shard.status;
  const editor = earlier?.shard.$schema && { $schema: earlier.shard.$schema };
  return { shard: { ...editor, ...fresh.shard, status, summary, generated: generated.join(" ") }, dependsOn };
}
