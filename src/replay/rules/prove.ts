import type { ScreenSample } from "../../device/screen/sample.ts";
import { expectationsOf } from "../../journey/expectation-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { now } from "../../platform/time.ts";
import type { ExpectationReport } from "../../report/report.ts";
import { locate } from "../../screen/locate.ts";
import { Judge } from "../expectations/index.ts";
import type { StepRun } from "../step/step-run.ts";
import { type NotYet, restless, SETTLE_PATIENCE_MS, waitFor } from "../step/wait.ts";
import { misplaced } from "./foreground-check.ts";

export interface ProofOptions {
  /** The screen must come to rest, or the step fails. */
  mustRest?: boolean;
  /** Settle even if the tree shows that the screen has arrived. */
  alwaysSettle?: boolean;
  /** Settle, and go on after this long if the screen does not rest. */
  patienceMs?: number;
}

/**
 * Reads until the step's `after` and then its expectations hold in one sample. That sample must be a settled one, unless
 * the tree itself shows that the screen has arrived.
 */
export async function prove(
  run: StepRun,
  { mustRest, patienceMs, alwaysSettle = !!patienceMs }: ProofOptions = {},
): Promise<ScreenSample> {
  const { app, step, options, report } = run;
  const { watch } = app;
  const before = app.beforeLastAction;
  const judges = expectationsOf(step).map((expectation) => new Judge(expectation, before, run.logs));
  const place = {
    packageName: placeOf(run),
    activity: step.activity?.after,
    mismatch: "ACTIVITY_AFTER_MISMATCH",
  } as const;
  const { nextTarget } = options;
  const awaitsNextTarget = !!nextTarget && (!before || locate(before.screen, nextTarget).status === "missing");
  const needsRest = mustRest || judges.some((judge) => judge.needsRest);
  const maySkipSettle =
    !needsRest &&
    !alwaysSettle &&
    !judges.some(({ negative, expectation }) => negative && expectation.type === "element");
  const hasArrived = ({ screen }: ScreenSample): boolean =>
    (run.readBack && judges.length === 0) ||
    judges.some((judge) => judge.showsArrival) ||
    (awaitsNextTarget && locate(screen, nextTarget).status === "found");

  const begun = now();
  const readsBefore = watch.reads;
  let first: ScreenSample | undefined;
  let holdingSince: number | undefined;
  let problems = new Map<Judge, NotYet | undefined>();
  const recordIdle = (status: "stable" | "timeout" | "notRun"): void => {
    const { strategy } = app.options.project.config.idle;
    report.idle = { status, polls: watch.reads - readsBefore, durationMs: now() - (holdingSince ?? now()), strategy };
  };

  const look = async (sample: ScreenSample): Promise<ScreenSample | NotYet> => {
    const wrongPlace = misplaced(sample, place);
    const after = {
      status: wrongPlace ? "failed" : "passed",
      expected: place.activity,
      actual: sample.foreground.activity,
    } as const;
    report.activity = { before: report.activity?.before ?? { status: "notRun" }, after };
    problems = new Map();
    if (wrongPlace) {
      holdingSince = undefined;
      const hurried = wrongPlace.code === "PACKAGE_ESCAPE" && options.escapeTimeoutMs !== undefined;
      return hurried ? wrongPlace.with({ deadline: begun + (options.escapeTimeoutMs ?? 0) }) : wrongPlace;
    }
    first ??= sample;
    problems = await judgeAll(judges, sample, first);
    const [soonest] = [...problems.values()].filter((unmet) => !!unmet).sort((a, b) => dueAt(a) - dueAt(b));
    if (soonest) {
      holdingSince = undefined;
      return soonest;
    }
    holdingSince ??= now();
    const arrived = maySkipSettle && hasArrived(sample);
    // A log line can come before the redraw, so the stillness before it does not count.
    const settled = !arrived && watch.rests(sample) && sample.readUntil - run.logs.matchedAt >= watch.settleMs;
    recordIdle(arrived ? "notRun" : settled ? "stable" : "timeout");
    if (arrived || settled) return sample;
    if (needsRest) return restless("").with({ deadline: first.readUntil + app.timeoutMs, graceMs: 0 });
    if (now() - holdingSince < (patienceMs ?? SETTLE_PATIENCE_MS + watch.settleMs))
      return restless("").with({ deadline: Number.POSITIVE_INFINITY });
    run.note("The screen did not come to rest, so the step was judged on a moving one.");
    return sample;
  };

  try {
    const sample = await waitFor(watch, app.timeoutMs, look);
    recordExpectations(run, judges, () => ({ status: "passed" }));
    return sample;
  } catch (error) {
    recordExpectations(run, judges, (judge) => {
      const problem = problems.get(judge);
      if (!problem) return { status: problems.has(judge) && !judge.needsRest ? "passed" : "notRun" };
      const failed = error instanceof Failure && error.code === problem.code && error.message.includes(problem.wanted);
      return failed ? { status: "failed", code: problem.code, message: error.message } : { status: "notRun" };
    });
    throw error;
  }
}

/** The package that must be in front afterwards. An external step may end the other app's task, so any will do. */
function placeOf({ app, step, options }: StepRun): string | undefined {
  if (!options.externalPackage) return app.leadsTo.away ? undefined : app.packageName;
  return expectationsOf(step).find(({ packageName }) => packageName)?.packageName;
}

function dueAt({ extra }: NotYet): number {
  return Math.min(extra.deadline ?? 0, Number.MAX_VALUE);
}

async function judgeAll(
  judges: readonly Judge[],
  sample: ScreenSample,
  first: ScreenSample,
): Promise<Map<Judge, NotYet | undefined>> {
  const problems = new Map<Judge, NotYet | undefined>();
  let anchored = false;
  for (const judge of judges.toSorted((a, b) => Number(a.negative) - Number(b.negative))) {
    const problem = await judge.problem({ sample, first, anchored });
    anchored ||= !judge.negative && !problem;
    problems.set(judge, problem);
  }
  return problems;
}

function recordExpectations(
  { report, step, acted }: StepRun,
  judges: readonly Judge[],
  outcomeOf: (judge: Judge) => Pick<ExpectationReport, "status" | "code" | "message">,
): void {
  const reports = judges.map(
    (judge): ExpectationReport => ({
      type: judge.expectation.type,
      description: judge.description,
      ...outcomeOf(judge),
      ...(acted && judge.heldBefore && { heldBefore: true }),
    }),
  );
  if (reports.length > 0) report.expectation = reports.find(({ status }) => status === "failed") ?? reports[0];
  if (Array.isArray(step.expect)) report.expectations = reports;
}
