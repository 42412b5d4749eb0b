/** A step that failed after its action has left the app past the place where another step would have to begin. */
import { expectationsOf, isOnScreen } from "../../journey/expectation-schema.ts";
import { holdsSteps, type Step } from "../../journey/step-schema.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { replayFirst } from "../commands/undo.ts";
import type { Repair, Session } from "../session/schema.ts";
import type { OpenSession } from "../session/with-session.ts";
import { FLOW_STEP } from "./play.ts";

export function requireRepair({ id, repair }: Session): Repair {
  if (repair) return repair;
  throw new Failure("INVALID_TRANSITION", `The session ${id} repairs no Journey.`, {
    hint: "`taphound generation start --from JOURNEY` begins a repair.",
  });
}

/** The Journey's next step, if the session may replace it, drop it or put another before it. */
export function requireOwnNextStep(session: Session): Step {
  const { steps, next, flowStepCount } = requireRepair(session);
  if (next < flowStepCount)
    throw new Failure("INVALID_TRANSITION", `Step ${next + 1} is not the Journey's own.`, { hint: FLOW_STEP });
  const step = steps[next];
  if (step) return step;
  throw new Failure("INVALID_TRANSITION", "Every step of the Journey has been played or replaced.", {
    hint: "Finalize, or go back with `taphound generation undo`.",
  });
}

/** If `step` has the action that has just run and only expects something else, the `wait` that checks that. */
export function checkInPlaceOf(step: Step, { steps, next, isPastNext }: Repair): Step | undefined {
  const actionOf = ({ expect: _, description: __, activity: ___, ...action }: Step): string => canonicalHash(action);
  const failed = steps[next];
  if (!isPastNext || !failed || holdsSteps(step) || actionOf(failed) !== actionOf(step)) return undefined;
  // A log line or a toast has come and gone.
  if (!expectationsOf(step).every((each) => isOnScreen(each) || each.type === "activity")) return undefined;
  return {
    action: "wait",
    expect: step.expect,
    activity: step.activity?.after ? { after: step.activity.after } : undefined,
  };
}

/** Replays the session's steps, if the app is past them. Gives whether it did. */
export async function rewind(open: OpenSession): Promise<boolean> {
  const { id, repair, candidateSteps, confirmedSteps } = open.session;
  if (!repair?.isPastNext) return false;
  const undo = `Run \`taphound generation undo --session ${id} --steps 0\`.`;
  if (confirmedSteps.length > 0) {
    const message = "The failed step has acted, and to go back would repeat a step that needed approval.";
    throw new Failure("RECOVERY_REQUIRED", message, { hint: undo });
  }
  open.context.progress("The failed step has acted, so the steps before it are replayed");
  const answer = await replayFirst(open, candidateSteps.length, {});
  if (answer.status === "undone") return true;
  throw new Failure(answer.failure.code, answer.failure.message, answer.failure);
}
