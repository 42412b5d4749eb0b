import type { Failure } from "../../platform/failure.ts";
import { now } from "../../platform/time.ts";
import type { ExpectationReport, StepReport } from "../../report/report.ts";
import { comparesPixels, type ExpectationWatch } from "../expectations/index.ts";
import { type NotYet, type Reasons, timedOut, withReason } from "../rules/not-yet.ts";
import { advance, beginProof, type Goal, overdue, type Proof } from "../rules/prove.ts";
import { notSettled } from "../rules/settle.ts";
import { type Ending, isProven, type StepEnd, stepEnd } from "../rules/step-end.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { ScreenWatch } from "../watch/screen-watch.ts";
import type { StepRun } from "./step-run.ts";

/** Where the wait stands after one sample. */
export interface Standing {
  proof: Proof;
  seen: Timeline;
  /** Set once the step is over, one way or the other. */
  end?: StepEnd;
  overdue?: NotYet;
}

const IDLE_STATUS: Record<StepEnd, NonNullable<StepReport["idle"]>["status"]> = {
  arrived: "notRun",
  unchanged: "notRun",
  settled: "stable",
  gaveUp: "timeout",
  neverSettled: "timeout",
};

/** Feeds samples to the rules until they end the step, and keeps its report up to date. Throws if the step fails. */
export async function awaitProof(run: StepRun, goal: Goal, ending: Ending): Promise<Standing> {
  let reasons: Reasons = [];
  let polls = 0;
  const standings = follow(run.app.watch, goal, ending, run.expectations);
  for (;;) {
    const { value: standing } = await standings.next();
    const { proof, seen, end } = standing;
    const waitingFor = standing.overdue ?? firstProblem(proof) ?? (end === "neverSettled" ? notSettled() : undefined);
    if (waitingFor) reasons = withReason(reasons, waitingFor);
    const failed = standing.overdue || end === "neverSettled";
    const failure = failed && waitingFor ? timedOut(waitingFor, now() - proof.begunAt, reasons) : undefined;
    record(run, goal, standing, ++polls, failure);
    if (failure) throw failure;
    if (!end) continue;
    if (end === "gaveUp") run.note("The screen did not settle, so the step was judged on a moving one.");
    for (const doubt of goal.checks.map((check) => check.doubt?.(seen.latest))) if (doubt) run.note(doubt);
    return standing;
  }
}

async function* follow(
  watch: ScreenWatch,
  goal: Goal,
  ending: Ending,
  expectations: readonly ExpectationWatch[],
): AsyncGenerator<Standing, never> {
  // After proof, an author waits only for a layout to hand out. Frames that change no layout, as a slide's, do not delay that.
  const needsOnlyLayout = (): boolean =>
    ending.settle === "wanted" && !comparesPixels(expectations) && isProven(ending, proof);
  const samples = watch.follow(() => !!proof.allHoldingSince && !needsOnlyLayout());
  let { value: seen } = await samples.next();
  let proof = beginProof(goal, seen.latest.readUntil);
  const judge = (): Standing => {
    const next = advance(goal, proof, seen);
    return { proof: next, seen, overdue: overdue(goal, next, seen.latest), end: stepEnd(goal, ending, next, seen) };
  };
  for (; ; seen = (await samples.next()).value) {
    let standing = judge();
    // The log can lag behind the screen, so the lack of a line decides nothing until the log has caught up.
    if ((standing.end || standing.overdue) && expectations.some(({ catchUp }) => catchUp)) {
      await Promise.all(expectations.map(({ catchUp }) => catchUp?.()));
      standing = judge();
    }
    proof = standing.proof;
    yield standing;
  }
}

function firstProblem({ foregroundProblem, expectations }: Proof): NotYet | undefined {
  return foregroundProblem ?? expectations.find(({ problem }) => problem)?.problem;
}

function record(run: StepRun, goal: Goal, standing: Standing, polls: number, failure: Failure | undefined): void {
  const { report, step } = run;
  const { proof, seen, end } = standing;
  report.activity = {
    before: report.activity?.before ?? { status: "notRun" },
    after: {
      status: proof.foregroundProblem ? "failed" : "passed",
      expected: goal.foreground.activity,
      actual: seen.latest.foreground.activity,
    },
  };
  if (end) {
    const durationMs = seen.latest.readUntil - (proof.allHoldingSince ?? seen.latest).readUntil;
    report.idle = { status: IDLE_STATUS[end], polls, durationMs, strategy: seen.idle.strategy };
  }
  const reports = run.expectations.map(({ type, description }, at): ExpectationReport => {
    const { check, heldBefore, holdingSince, problem } = proof.expectations[at] ?? {};
    const known = { type, description, ...(report.acted && heldBefore && { heldBefore }) };
    if (failure && problem && problem === standing.overdue) {
      return { ...known, status: "failed", code: failure.code, message: failure.message };
    }
    // Until the step is over, an absence or a count that holds may still turn out not to.
    const isSure = (end && !failure) || (holdingSince && !check?.isAbsence && !check?.needsSettle);
    return { ...known, status: isSure ? "passed" : "notRun" };
  });
  if (reports.length > 0) report.expectation = reports.find(({ status }) => status === "failed") ?? reports[0];
  if (Array.isArray(step.expect)) report.expectations = reports;
}
