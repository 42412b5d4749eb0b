import { describeStep } from "../../journey/describe.ts";
import { count } from "../../platform/text.ts";
import type { Detached } from "../finalize/detached.ts";
import type { Verified } from "../finalize/finalize.ts";
import type { Succeeded } from "../proposal/attempt.ts";
import type { Recorded } from "../recorder/record.ts";
import { confirmHint, recoveryHint, type Session } from "../session/schema.ts";
import type { Archived } from "./archive.ts";
import type { Declined } from "./confirm.ts";
import type { Observed, View } from "./observe.ts";
import type { Recovered } from "./recover.ts";
import type { Started } from "./start.ts";
import type { Inspected, Listed } from "./status.ts";
import type { Progress, SequenceAnswer } from "./step.ts";
import type { Undone } from "./undo.ts";

export type GenerationAnswer =
  | (Started | Observed | SequenceAnswer | Declined | Undone | Verified | Detached)
  | (Inspected | Listed | Recovered | Archived | Recorded);

type Line = string | false | null | undefined;

/** An answer as text for a person. */
export function render(answer: GenerationAnswer): string {
  const { warnings = [], outline = [], screenshotPath } = answer as Partial<View>;
  const { earlier = [], notTried } = answer as Progress;
  return [
    ...earlier.flatMap((added) => [addedLine(added), ...(added.warnings ?? []).map(warningLine)]),
    ...linesOf(answer),
    notTried && `Not tried: the last ${count(notTried, "step")} of the list`,
    ...outline,
    ...warnings.map(warningLine),
    screenshotPath && `Screenshot: ${screenshotPath}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function addedLine({ stepIndex, step }: Pick<Succeeded, "stepIndex" | "step">): string {
  return `Added step index ${stepIndex}: ${describeStep(step)}`;
}

function warningLine(warning: string): string {
  return `Warning: ${warning}`;
}

function linesOf(answer: GenerationAnswer): Line[] {
  switch (answer.status) {
    case "started":
      return [`Session ${answer.generationId} on ${answer.target.deviceSerial}`, ...viewLines(answer)];
    case "observed":
      return viewLines(answer);
    case "succeeded":
      return [
        addedLine(answer),
        answer.nextObservationFailure && `The next screen could not be read: ${answer.nextObservationFailure.message}`,
        ...viewLines({
          activity: answer.step.activity?.after,
          binding: answer.nextBinding,
        }),
      ];
    case "confirmationRequired":
      return [`Needs confirmation: ${answer.challenge.actionSummary}`, answer.hint];
    case "recoveryRequired":
      return [`Needs recovery. ${answer.failure.code}: ${answer.failure.message}`, answer.failure.hint];
    case "error":
      return [
        `Refused the next step. ${answer.failure.code}: ${answer.failure.message}`,
        answer.failure.hint,
        ...viewLines({ binding: answer.nextBinding }),
      ];
    case "declined":
      return ["Declined. Nothing was done."];
    case "undone":
      return [
        ...answer.dropped.map((step) => `Dropped ${describeStep(step)}`),
        `Replayed ${count(answer.candidateStepCount, "step")}`,
        ...viewLines(answer),
      ];
    case "verified":
      return [`Published ${answer.journeyPath}`, `Report: ${answer.reportPath}`];
    case "finalizationStarted":
      return [
        `Finalizing in process ${answer.ownerPid}; progress is in ${answer.progressPath}`,
        `Wait with \`taphound generation status --session ${answer.generationId} --wait\`.`,
      ];
    case "inspected":
      return statusLines(answer);
    case "listed":
      return [
        ...answer.sessions.map(
          (session) =>
            `${session.id}  ${session.variables.timestamp}  ${count(session.candidateSteps.length, "step")}, ${stageOf(session)}`,
        ),
        ...(answer.invalid ?? []).map(({ id, failure }) => `${id}  ${failure.message}`),
        answer.sessions.length === 0 && !answer.invalid && "There is no generation session.",
      ];
    case "recovered":
      return [
        answer.actionMayHaveExecuted
          ? "Recovered. The action may have run: observe before you repeat it."
          : "Recovered.",
      ];
    case "archived":
      return [`Archived ${answer.generationId}`];
    default:
      return [
        answer.failure && `${answer.failure.code}: ${answer.failure.message}\n${answer.failure.hint}`,
        answer.journeyPath
          ? `Saved ${count(answer.stepsRecorded, "step")}. Replay it: taphound verify ${answer.journeyPath}`
          : "Nothing was saved.",
      ];
  }
}

function viewLines({ activity, binding }: Partial<View>): Line[] {
  return [binding && `Revision ${binding.baseRevision}${activity ? `, on ${activity}` : ""}`];
}

function stageOf(session: Pick<Session, "state" | "publication" | "verification" | "pendingConfirmation">): string {
  const { state, publication, verification, pendingConfirmation } = session;
  if (publication.status === "published") return `published as ${publication.journeyPath}`;
  if (state !== "active") return state;
  if (pendingConfirmation) return "waiting for confirmation";
  return verification.status === "running" ? "finalizing" : state;
}

function statusLines(answer: Inspected): Line[] {
  const { generationId: id, inFlight, pendingConfirmation: challenge, verification, publication } = answer;
  const failures = [inFlight?.ended, verification, publication].flatMap((part) =>
    part && "failure" in part ? part.failure : [],
  );
  return [
    `${count(answer.candidateStepCount, "step")}, revision ${answer.revision}, ${stageOf(answer)}`,
    ...failures.map(({ code, message }) => `${code}: ${message}`),
    challenge && `${challenge.actionSummary}\n${confirmHint(id, challenge)}`,
    answer.recovery.available ? recoveryHint({ id, inFlight }) : failures[0]?.hint,
  ];
}
