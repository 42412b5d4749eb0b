import type { Locator } from "../../screen/locator-schema.ts";
import { describeStep } from "../describe.ts";
import { type AnyStep, definitionOf, holdsSteps } from "../step-schema.ts";
import { innerStepsOf } from "../steps.ts";
import { auditExpectations, countProofs, type ProofCounts } from "./expectations.ts";
import { type Finding, mayArrive, mustStay } from "./finding.ts";
import { auditLocator } from "./locators.ts";

type Fields = Record<string, unknown>;
type Comparison = (path: string, was: unknown, now: unknown, step: AnyStep) => Finding[];

/** The steps that were there must all still be, in their order and no weaker. Others may lie between them. */
export function auditSteps(
  path: string,
  was: readonly AnyStep[],
  now: readonly AnyStep[],
  proofs: ProofCounts = countProofs(was, now),
): Finding[] {
  return survive(was, now, proofs, true) ? [] : explain(path, was, now, proofs);
}

function survive(was: readonly AnyStep[], now: readonly AnyStep[], proofs: ProofCounts, mayUngroup: boolean): boolean {
  let next = 0;
  const find = (step: AnyStep): boolean => {
    for (let at = next; at < now.length; at++) {
      if (!keeps(step, now[at] as AnyStep, proofs)) continue;
      next = at + 1;
      return true;
    }
    return (
      mayUngroup && step.action === "group" && !step.app && !step.expect && !step.activity && step.steps.every(find)
    );
  };
  return was.every(find);
}

function keeps(was: AnyStep, now: AnyStep, proofs: ProofCounts): boolean {
  if (was.action !== now.action || auditOwnFields("", was, now, proofs).length > 0) return false;
  return survive(innerStepsOf(was), innerStepsOf(now), proofs, false);
}

function explain(path: string, was: readonly AnyStep[], now: readonly AnyStep[], proofs: ProofCounts): Finding[] {
  const partners = align(was, now);
  const taken = new Set(partners);
  const unpaired = now.filter((step) => !taken.has(step));
  const below = (steps: readonly AnyStep[]): AnyStep[] =>
    steps.flatMap((step) => (holdsSteps(step) ? [...step.steps, ...below(step.steps)] : []));
  const grouped = new Set(below(now).map(describeStep));
  const moved = new Set(unpaired.map(describeStep));
  return was.flatMap((step, at): Finding[] => {
    const here = `${path}.${at}`;
    const partner = partners[at];
    if (partner) {
      const inner = `${here}.${definitionOf(step).inner}`;
      return [
        ...auditOwnFields(here, step, partner, proofs),
        ...auditSteps(inner, innerStepsOf(step), innerStepsOf(partner), proofs),
      ];
    }
    const name = describeStep(step);
    if (moved.has(name)) return [{ kind: "moved", path: here, message: `the step ${name} has changed places` }];
    if (grouped.has(name))
      return [{ kind: "conditional", path: here, message: `the step ${name} is now in a group, which may be skipped` }];
    return [{ kind: "removed", path: here, message: `the step ${name} was removed` }];
  });
}

/** Pairs each old step with the new one most like it, keeping their order. */
function align(was: readonly AnyStep[], now: readonly AnyStep[]): (AnyStep | undefined)[] {
  const ids = new Map<string, number>();
  const idOf = (text: string): number => ids.get(text) ?? ids.set(text, ids.size).size - 1;
  const traitsOf = (step: AnyStep): number[] => [step.action, describeStep(step), JSON.stringify(step)].map(idOf);
  const [before, after] = [was.map(traitsOf), now.map(traitsOf)];
  const likeness = (i: number, j: number): number => {
    const [a, b] = [before[i] as number[], after[j] as number[]];
    return a[0] !== b[0] ? 0 : a[1] !== b[1] ? 1 : a[2] !== b[2] ? 4 : 5;
  };
  const width = now.length + 1;
  const best = new Uint32Array((was.length + 1) * width);
  const from = (i: number, j: number): number => best[i * width + j] as number;
  for (let i = was.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      best[i * width + j] = Math.max(from(i + 1, j), from(i, j + 1), likeness(i, j) + from(i + 1, j + 1));
    }
  }
  const partners: (AnyStep | undefined)[] = [];
  for (let i = 0, j = 0; i < was.length && j < now.length; ) {
    if (likeness(i, j) > 0 && from(i, j) === likeness(i, j) + from(i + 1, j + 1)) partners[i++] = now[j++];
    else if (from(i, j) === from(i + 1, j)) i++;
    else j++;
  }
  return partners;
}

function auditOwnFields(path: string, was: AnyStep, now: AnyStep, proofs: ProofCounts): Finding[] {
  const keys = [...new Set([...Object.keys(was), ...Object.keys(now)])];
  return [
    ...keys.flatMap((key) =>
      comparisonFor(was, key)(`${path}.${key}`, (was as Fields)[key], (now as Fields)[key], was),
    ),
    ...auditExpectations(path, was, now, proofs),
  ];
}

/** How the keys that every action has are compared. */
const COMMON_KEYS: Record<string, Comparison> = {
  description: () => [],
  expect: () => [],
  activity: (path, was, now) =>
    ["before", "after"].flatMap((end) => mayArrive(`${path}.${end}`, (was as Fields)?.[end], (now as Fields)?.[end])),
  expectedActivity: mayArrive,
  replayMode: (path, was, now) => (now === "manual" ? mustStay(path, was, now) : []),
};

const mayNarrow: Comparison = (path, was, now) => auditLocator(path, was as Locator, now as Locator, "narrower");

/** A key with no rule of its own must stay as it is, so a new one is never overlooked. */
function comparisonFor(step: AnyStep, key: string): Comparison {
  const { audit = {}, locators = {} } = definitionOf(step);
  return (audit as Record<string, Comparison>)[key] ?? COMMON_KEYS[key] ?? (key in locators ? mayNarrow : mustStay);
}
