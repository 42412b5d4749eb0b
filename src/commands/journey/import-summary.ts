/** What an import says first: one line in a shared subflow can block every test, so problems are counted by their cause. */

import type { Problem } from "../../journey/maestro/problem.ts";
import { envNameOf } from "../../platform/runtime.ts";
import { count, firstOf } from "../../platform/text.ts";
import type { ImportedFlow } from "../../workspace/journeys/maestro-import.ts";

const MAX_PLACES = 3;

/** A file, and how many tests its problems keep out. */
export interface Cause {
  file: string;
  blocks: number;
  problems: Omit<Problem, "file">[];
}

type Found = Problem & { test: string };

function problemsIn(flows: readonly ImportedFlow[]): Found[] {
  return flows.flatMap(({ source, problems }) => problems.map((problem) => ({ ...problem, test: source })));
}

function testsOf(found: readonly Found[]): number {
  return new Set(found.map(({ test }) => test)).size;
}

export function causesOf(flows: readonly ImportedFlow[]): Cause[] {
  const byFile = Map.groupBy(
    problemsIn(flows).filter(({ kind }) => kind !== "note"),
    ({ file }) => file,
  );
  const causes = Array.from(byFile, ([file, found]) => {
    const problems = new Map(found.map(({ line, kind, message }) => [`${line} ${message}`, { line, kind, message }]));
    return { file, blocks: testsOf(found), problems: [...problems.values()] };
  });
  return causes.sort((a, b) => b.blocks - a.blocks);
}

export function renderImport({
  flows,
  causes,
  skipped,
}: {
  flows: ImportedFlow[];
  causes: Cause[];
  skipped: string[];
}): string {
  const imported = flows.filter(({ journeyPath }) => journeyPath);
  const notes = Map.groupBy(problemsIn(imported), ({ message }) => message);
  const noteLines = [...notes]
    .sort(([, a], [, b]) => testsOf(b) - testsOf(a))
    .map(([message, found]) => {
      const places = [...new Set(found.map(({ file, line }) => `${file}:${line}`))];
      return `  ${count(testsOf(found), "test")}: ${message} (${firstOf(places, MAX_PLACES).join(", ")})`;
    });
  const apps = new Set(imported.flatMap(({ appId }) => appId ?? []));
  const envNames = (key: "needs" | "reads"): string =>
    [...new Set(imported.flatMap((flow) => flow[key] ?? []))].map(envNameOf).join(", ");
  const [needs, reads] = [envNames("needs"), envNames("reads")];
  const others =
    skipped.length > 0 ? ` ${count(skipped.length, "other file")} skipped: subflows, config, or not selected.` : "";
  return [
    `${imported.length} of ${count(flows.length, "test")} imported.${others}`,
    ...causes.flatMap(({ file, blocks, problems }) => [
      `${file} blocks ${count(blocks, "test")}:`,
      ...problems.map(({ line, message }) => `  ${file}:${line}: ${message}`),
    ]),
    ...(noteLines.length > 0 ? ["Where the Journeys differ from Maestro:", ...noteLines] : []),
    ...(apps.size > 0
      ? [`The app is ${[...apps].join(" or ")}. Name it as run.packageName in the config, or with --package.`]
      : []),
    ...(needs ? [`A run needs ${needs}.`] : []),
    ...(reads ? [`Scripts and conditions also read ${reads}. Set those that you gave to \`maestro test\`.`] : []),
  ].join("\n");
}
