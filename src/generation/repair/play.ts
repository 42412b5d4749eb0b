/** Plays a Journey's own steps on the running app, as `verify` would, up to the first that fails. */
import type { Step } from "../../journey/step-schema.ts";
import type { ExitCode, Failure, FailureData } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { count } from "../../platform/text.ts";
import { seconds } from "../../platform/time.ts";
import { checkPlanTools, executeStep, firstHandover, placeOf } from "../../replay/index.ts";
import type { StepReport } from "../../report/report.ts";
import { describeFailure } from "../../report/summary.ts";
import { type Line, revisionLine, textOf } from "../commands/text.ts";
import type { Attached } from "../engine/attach.ts";
import { planReplay } from "../engine/replay.ts";
import { observeOrWarn, type View, type ViewFlags } from "../proposal/view.ts";
import { deviceStateAfter, deviceStateOf } from "../session/device-state.ts";
import { journeyOf } from "../session/journey.ts";
import { newAttempt } from "../session/owner.ts";
import type { Repair, Session } from "../session/schema.ts";
import { played, stepBegun } from "../session/transitions.ts";

export interface Played extends Partial<View> {
  /** `played`: no step is left, and the session can be finalized. */
  status: "played" | "stopped";
  exitCode: ExitCode;
  generationId: string;
  revision: number;
  stepsPlayed: number;
  /** The step that failed, by its index in the Journey's file. `acted`: the screen is the one after its action. */
  stoppedAt?: { stepIndex: number; step: Step; acted: boolean; failure: FailureData };
  hint: string;
}

export async function play(attached: Attached, repair: Repair, flags: ViewFlags): Promise<Played> {
  const { open, app, variables } = attached;
  const { id, candidateSteps } = open.session;
  const rest = repair.steps.slice(repair.next);
  const whole = journeyOf(
    { ...open.session, candidateSteps: [...candidateSteps, ...rest] },
    repair.name,
    repair.journeyPath,
  );
  const plan = planReplay(open.project(), whole, variables);
  await checkPlanTools(plan, open.context.tools);
  for (const password of plan.passwords) app.secrets.add(password);
  const runnable = plan.journey.steps.slice(candidateSteps.length);

  open.apply(
    stepBegun(newAttempt({ stepIndex: candidateSteps.length, snapshotHash: null, proposalHash: canonicalHash(rest) })),
  );
  const passed: StepReport[] = [];
  let stop: { failure: Failure; acted: boolean } | undefined;
  let handover = firstHandover({ leftApp: deviceStateOf(open.session).outsideApp });
  for (const [at, step] of runnable.entries()) {
    const outcome = await executeStep(app, step, handover, { ...placeOf(runnable, at), index: repair.next + at });
    const { report, failure } = outcome;
    open.context.progress(
      `${report.index + 1}/${repair.steps.length} ${report.description} (${seconds(report.durationMs)})`,
      failure ? "fail" : "pass",
    );
    // An app that has died is no longer where the step began, even if the step sent nothing.
    stop = failure && { failure, acted: outcome.acted || app.signal.aborted };
    if (stop) break;
    passed.push(report);
    handover = outcome.handover;
  }
  const deviceState = deviceStateAfter(deviceStateOf(open.session), rest.slice(0, passed.length), passed);
  open.apply(played({ count: passed.length, deviceState, isPastNext: stop?.acted ?? false }));

  const stepIndex = repair.next + passed.length;
  const view = app.signal.aborted ? {} : await observeOrWarn(attached, flags);
  return {
    status: stop ? "stopped" : "played",
    exitCode: stop?.failure.exitCode ?? 0,
    generationId: id,
    revision: open.session.revision,
    stepsPlayed: passed.length,
    stoppedAt: stop && {
      stepIndex,
      step: app.secrets.maskData(repair.steps[stepIndex] as Step),
      acted: stop.acted,
      failure: stop.failure.toJSON(),
    },
    hint: nextMove(open.session, stop?.failure),
    ...view,
  };
}

function nextMove({ id, revision, repair }: Session, failure: Failure | undefined): string {
  const command = (words: string): string => `\`taphound generation ${words.replace(/^\w+/, `$& --session ${id}`)}\``;
  if (!failure) return `Publish it with ${command("finalize")}.`;
  if (failure.exitCode !== 1) return `Then run ${command("continue")}.`;
  if (repair && repair.next < repair.flowStepCount) return FLOW_STEP;
  const replace = command(`step --revision ${revision} --replace --input STEP`);
  return `If the app is at fault, report that. If the step is out of date, run ${replace} and ${command("continue")}.`;
}

export const FLOW_STEP =
  "The step belongs to a Flow, which other Journeys share. Correct it there, run `taphound journey resolve`, and begin the repair again.";

export function playedLines({ stepsPlayed, stoppedAt: stop, hint, ...view }: Played): Line[] {
  // The engine's hints are about editing a Journey's file.
  const failure =
    stop && describeFailure({ ...stop.failure, hint: view.exitCode === 1 ? hint : `${stop.failure.hint} ${hint}` });
  return [
    `Played ${count(stepsPlayed, "step")}`,
    stop && `Stopped ${stop.acted ? "in" : "before"} step ${stop.stepIndex + 1}: ${JSON.stringify(stop.step)}`,
    failure ?? hint,
    revisionLine(view),
  ];
}

export function render(answer: Played): string {
  return textOf(playedLines(answer), answer);
}
