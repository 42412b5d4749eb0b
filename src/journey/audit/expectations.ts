import {
  DEFAULT_EXPECT_TIMEOUT_MS,
  describeExpectation,
  type Expectation,
  expectationDefinitionOf,
  expectationsOf,
  isNegative,
  isOnScreen,
  timeoutOf,
} from "../expectation-schema.ts";
import { type AnyStep, definitionOf } from "../step-schema.ts";
import { placedSteps } from "../steps.ts";
import { type Finding, isSame, mayArrive, mayGrow, mayShrink } from "./finding.ts";

/** For each step, how many expectations could turn true after its action, and so end the wait for an absence early. */
export type ProofCounts = ReadonlyMap<AnyStep, number>;

export function countProofs(...documents: (readonly AnyStep[])[]): ProofCounts {
  const counts = new Map<AnyStep, number>();
  for (const steps of documents) {
    let count = 0;
    for (const { step } of placedSteps(steps)) {
      if (!definitionOf(step).onlyLooks) count = 0;
      count += expectationsOf(step).filter((expectation) => isOnScreen(expectation) && !isNegative(expectation)).length;
      counts.set(step, count);
    }
  }
  return counts;
}

/** Each expectation that a step had must follow from one that it has now, in any order. */
export function auditExpectations(stepPath: string, was: AnyStep, now: AnyStep, proofs: ProofCounts): Finding[] {
  const [before, after] = [expectationsOf(was), expectationsOf(now)];
  const fresh = after.filter((expectation) => !before.some((old) => isSame(old, expectation)));
  const hasNewProof = (proofs.get(now) ?? 0) > (proofs.get(was) ?? 0);
  return before.flatMap((old, at): Finding[] => {
    const path = `${stepPath}.expect${Array.isArray(was.expect) ? `.${at}` : ""}`;
    const against = (expectation: Expectation): Finding[] => auditExpectation(path, old, expectation);
    const alike = (list: Expectation[]): Expectation[] => list.filter(({ type }) => type === old.type);
    if (!alike(after).some((expectation) => against(expectation).length === 0)) {
      const [closest] = alike(fresh)
        .map(against)
        .sort((a, b) => a.length - b.length);
      return closest ?? [{ kind: "removed", path, message: `the expectation ${describeExpectation(old)} was removed` }];
    }
    if (!hasNewProof || !isNegative(old) || !isOnScreen(old)) return [];
    const message = `it had to hold for ${timeoutOf(old)} ms, and a new element expectation can now end that wait early`;
    return [{ kind: "loosened", path, message }];
  });
}

function auditExpectation(path: string, was: Expectation, now: Expectation): Finding[] {
  if (isNegative(was) !== isNegative(now)) {
    return [{ kind: "changed", path, message: `${describeExpectation(was)} became ${describeExpectation(now)}` }];
  }
  return [
    ...expectationDefinitionOf(was).audit(path, was, now),
    ...mayArrive(`${path}.packageName`, was.packageName, now.packageName),
    ...auditTimeout(`${path}.timeoutMs`, was, now),
  ];
}

/**
 * A longer time-out weakens a positive check, and a shorter one weakens an absence. An absent element's is also how
 * long the element may take to go, so either change weakens that.
 */
function auditTimeout(path: string, was: Expectation, now: Expectation): Finding[] {
  const longer = mayShrink(
    path,
    was.timeoutMs ?? DEFAULT_EXPECT_TIMEOUT_MS,
    now.timeoutMs ?? DEFAULT_EXPECT_TIMEOUT_MS,
  );
  if (!isNegative(was)) return longer;
  return isOnScreen(was) && longer.length > 0 ? longer : mayGrow(path, timeoutOf(was), timeoutOf(now));
}
