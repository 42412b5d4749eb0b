// Usage: bun scripts/measure-context.ts PROJECT
// Prints how many of the ids and strings that a project's own UI tests use are in its Context, and those that are not.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ModuleMap } from "../src/context/module-map.ts";

const UI_TEST = /(^|\/)(androidTest\w*|\.?maestro|e2e|detox|integration_test)\//i;
const ANY_TEST = /(^|\/)(tests?|test[A-Z]\w*|\w+Test\w*|__\w+__)\/|\.(test|spec|snap)\b/;
const USES = {
  id: /\bR\.id\.(\w+)|(?:WithTag|hasTestTag|By\.res|by\.id)\(\s*["']([^"'$]+)["']|^\s*-?\s*id:\s*["']?([\w -]+)["']?\s*$/gm,
  text: /(?:[wW]ith(?:Text|ContentDescription|Hint)|has(?:Text|ContentDescription)|[Bb]y\.(?:text|label|desc))\(\s*["']([^"'$]+)["']|^\s*-?\s*(?:tapOn|assertVisible|visible|text):\s*["']?([\w][\w ,!?'-]+?)["']?\s*$/gm,
  string: /\bR\.string\.(\w+)/g,
};

const root = resolve(process.argv[2] ?? ".");
const paths = [
  ...new Bun.Glob("**/*.{kt,java,xml,js,jsx,ts,tsx,dart,json,arb,yaml,yml}").scanSync({ cwd: root, dot: true }),
];
const textOf = (chosen: string[]): string => chosen.map((path) => readFileSync(join(root, path), "utf8")).join("\n");
const tests = textOf(paths.filter((path) => UI_TEST.test(path)));
const source = textOf(
  paths.filter((path) => !UI_TEST.test(path) && !ANY_TEST.test(path) && !/node_modules|^ios\//.test(path)),
);
const literals = new Set(Array.from(source.matchAll(/(?<=["'`>]|@\+id\/)[^"'`<>\n]+(?=["'`<])/g), ([found]) => found));

const map = await ModuleMap.of(root, new AbortController().signal);
const summaries = map.modules.map(({ shard }) => shard.summary);
const ids = new Set(summaries.flatMap(({ elements }) => elements.map(({ resourceId }) => resourceId)));
const names = new Set(summaries.flatMap(({ strings = [] }) => strings.map(({ name }) => name)));
const has = {
  id: (word: string): boolean => ids.has(word),
  text: (text: string): boolean => Object.values(map.ofLocator({ text })).flat().length > 0,
  string: (word: string): boolean => names.has(word),
};

const used = Object.entries(USES).flatMap(([kind, pattern]) => {
  const words = new Set(Array.from(tests.matchAll(pattern), (match) => match.slice(1).join("")));
  return [...words]
    .filter((word) => literals.has(word))
    .map((word) => ({ kind, word, held: has[kind as keyof typeof has](word) }));
});
const missing = used.filter(({ held }) => !held);
for (const { kind, word } of missing) console.log(`missing ${kind} ${word}`);
console.log(`${used.length - missing.length} of ${used.length}`);
