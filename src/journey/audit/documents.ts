import { quote } from "../../platform/text.ts";
import type { ExternalFlow, Flow, JourneySource } from "../flows/schema.ts";
import type { Journey, Launch } from "../schema.ts";
import { type AnyStep, definitionOf } from "../step-schema.ts";
import { placedSteps } from "../steps.ts";
import { everyStepOf, type Script, variablesIn } from "../variable-uses.ts";
import { type Finding, mayArrive, mustStay } from "./finding.ts";
import { auditSteps } from "./steps.ts";

export type Document = Journey | Flow | JourneySource | ExternalFlow;

/** Tags that suites commonly leave out. */
const SIDELINING_TAG =
  /^(skip|flak|wip$|ignore|disable|quarantine|broken|manual|todo|known|pending|exclude|unstable|slow)/i;

/** What makes `now` prove less than `was`. Adding one of `excludedTags` takes a Journey out of the suite. */
export function auditDocument(was: Document, now: Document, excludedTags: readonly string[] = []): Finding[] {
  const [before, after] = [was, now] as [AnyDocument, AnyDocument];
  return [
    ...mustStay("kind", before.kind, after.kind),
    ...mustStay("escapedPackageName", before.escapedPackageName, after.escapedPackageName),
    ...mayArrive("expectedEscapeActivity", before.expectedEscapeActivity, after.expectedEscapeActivity),
    ...auditTags(before.tags ?? [], after.tags ?? [], excludedTags),
    ...auditIncludes(before.includes ?? [], after.includes ?? []),
    ...auditLaunch(before.launch ?? {}, after.launch ?? {}),
    ...auditVariables(before, after),
    ...auditSteps("setup", before.setup ?? [], after.setup ?? []),
    ...auditSteps("steps", was.steps, now.steps),
    ...auditSteps("teardown", before.teardown ?? [], after.teardown ?? []),
    ...auditSetters(was, now),
  ];
}

type AnyDocument = Partial<Omit<Flow, "kind" | "steps"> & Omit<ExternalFlow, "kind" | "steps">> & { kind?: string };

function auditTags(was: string[], now: string[], excluded: readonly string[]): Finding[] {
  const sidelines = (tag: string): boolean =>
    !was.includes(tag) && (excluded.includes(tag) || SIDELINING_TAG.test(tag));
  return [
    ...was
      .filter((tag) => !now.includes(tag) && !excluded.includes(tag) && !SIDELINING_TAG.test(tag))
      .map(
        (tag): Finding => ({
          kind: "removed",
          path: "tags",
          message: `the tag ${quote(tag)} was removed, so --tag no longer selects it`,
        }),
      ),
    ...now.filter(sidelines).map(
      (tag): Finding => ({
        kind: "loosened",
        path: "tags",
        message: `the tag ${quote(tag)} was added, which suites leave out`,
      }),
    ),
  ];
}

function auditIncludes(was: string[], now: string[]): Finding[] {
  return mustStay(
    "includes",
    was,
    now.filter((name) => was.includes(name)),
  );
}

/** An extra, a link or a permission can each steer the app around what was being tested. */
function auditLaunch(was: Launch, now: Launch): Finding[] {
  return [
    ...mayArrive("launch.clearState", was.clearState || undefined, now.clearState || undefined),
    ...(["permissions", "extras", "url", "intent", "activity", "files", "device"] as const).flatMap((key) =>
      mustStay(`launch.${key}`, was[key], now[key]),
    ),
  ];
}

/**
 * New steps are no loosening in themselves. But one that sets a variable that was in use can change what is expected,
 * as when it reads the expected text off the screen, or make a group's condition fail.
 */
function auditSetters(was: Document, now: Document): Finding[] {
  const [before, after] = [was, now].map((document) =>
    placedSteps(everyStepOf(document as Script)).map(({ step }) => step),
  ) as [AnyStep[], AnyStep[]];
  const setters = (steps: readonly AnyStep[]): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const name of steps.flatMap((step) => definitionOf(step).sets?.(step) ?? []))
      counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts;
  };
  const used = new Set([
    ...variablesIn(was as Script),
    ...before.flatMap((step) => definitionOf(step).tests?.(step) ?? []),
  ]);
  const earlier = setters(before);
  return [...setters(after)]
    .filter(([name, times]) => used.has(name) && times > (earlier.get(name) ?? 0))
    .map(([name]) => ({ kind: "changed", path: `variables.${name}`, message: "a new step sets it" }));
}

function auditVariables(was: AnyDocument, now: AnyDocument): Finding[] {
  const [before, after] = [was, now].map((document) => JSON.stringify(document)) as [string, string];
  const names = Object.keys({ ...was.variables, ...now.variables });
  return names.flatMap((name): Finding[] => {
    const path = `variables.${name}`;
    const [old, current] = [was, now].map(({ variables = {} }) =>
      Object.hasOwn(variables, name) ? variables[name] : undefined,
    );
    const isUsed = before.includes(`\${${name}}`) && after.includes(`\${${name}}`);
    if ((!old || !current) && !isUsed) return [];
    if (!old || !current)
      return [
        { kind: "changed", path, message: old ? "it is no longer declared" : "it now replaces what was plain text" },
      ];
    const secrecy = mayArrive(`${path}.secret`, old.secret || undefined, current.secret || undefined);
    if (old.default === current.default) return secrecy;
    const isSecret = old.secret || current.secret;
    const change: Finding[] = isSecret
      ? [{ kind: "changed", path: `${path}.default`, message: "it changed" }]
      : mustStay(`${path}.default`, old.default, current.default);
    return [...change, ...secrecy];
  });
}
