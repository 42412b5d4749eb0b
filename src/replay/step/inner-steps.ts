import { appsAhead } from "../../journey/apps.ts";
import { expectationsOf, isNegative, isOnScreen } from "../../journey/expectation-schema.ts";
import { locatorOf, type Step } from "../../journey/step-schema.ts";
import { locatorsOf } from "../../journey/steps.ts";
import type { Failure } from "../../platform/failure.ts";
import type { StepReport } from "../../report/report.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import type { RunInnerSteps } from "../actions/runner.ts";
import type { AppSession } from "./app-session.ts";
import type { runStep } from "./execute.ts";
import { blankReport, type StepPlace, type StepRun, stepNumber } from "./step-run.ts";

/** An inner step has failed. Its cause is already known, and is the outer step's too. */
export class InnerFailure extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** What the step after `steps[index]` looks for first. */
function targetAfter(steps: readonly Step[], index: number): Locator | undefined {
  const next = steps[index + 1];
  if (next?.action !== "wait") return next && locatorOf(next);
  const awaited = expectationsOf(next).find((expectation) => isOnScreen(expectation) && !isNegative(expectation));
  return awaited && locatorsOf({ ...next, expect: awaited })[0]?.locator;
}

/** Where `steps[index]` stands among a Journey's own steps. */
export function placeOf(steps: readonly Step[], index: number): StepPlace {
  return { index, nextTarget: targetAfter(steps, index), nextApps: appsAhead(steps.slice(index + 1)) };
}

export function skippedReports(app: AppSession, steps: readonly Step[]): StepReport[] {
  return steps.map((step, index) => blankReport(app, app.values.preview(step), index, "skipped"));
}

/** Runs steps as part of `outer`, which takes over their reports and what the last of them hands on. */
export function innerStepRunner(outer: StepRun, execute: typeof runStep): RunInnerSteps {
  const { app, options, report } = outer;
  const reports: StepReport[] = [];
  return async (steps, externalPackage) => {
    await outer.approval();
    const beforeInner = externalPackage ? undefined : options.beforeInner;
    report.steps = reports;
    const groupApp = outer.otherApp;
    const nextRound = outer.step.action === "repeat" ? appsAhead(steps, groupApp) : [];
    const beyond = [...nextRound, ...(options.nextApps ?? [])];
    for (const [at, step] of steps.entries()) {
      const index = reports.length;
      // What follows a round of a loop may be another round.
      const endsGroup = at === steps.length - 1 && !externalPackage && outer.step.action !== "repeat";
      const outcome = await execute(app, step, outer.handover, {
        index,
        id: `${outer.id}${externalPackage ? "-external" : ""}-${stepNumber(index)}`,
        externalPackage,
        groupApp,
        nextApps: appsAhead(steps.slice(at + 1), groupApp, beyond),
        nextTarget: endsGroup ? options.nextTarget : targetAfter(steps, at),
        beforeInner,
        beforeAct: beforeInner && ((sample) => beforeInner(app.values.preview(step), sample)),
      });
      reports.push(outcome.report);
      if (outcome.acted) report.acted = true;
      outer.handOn(outcome.handover);
      if (outcome.failure) throw new InnerFailure(outcome.failure);
    }
  };
}
