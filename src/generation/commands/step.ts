import { describeStep } from "../../journey/describe.ts";
import type { Step } from "../../journey/step-schema.ts";
import { variablesSetBy } from "../../journey/variable-uses.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { type ErrorAnswer, errorAnswer, Failure } from "../../platform/failure.ts";
import { count, quote } from "../../platform/text.ts";
import { withApp } from "../engine/attach.ts";
import type { Succeeded } from "../proposal/attempt.ts";
import { type Envelope, parseEnvelope, parseProposals, readInput } from "../proposal/parse.ts";
import { checkAgainstSnapshot, prepareStep } from "../proposal/prepare.ts";
import { propose, type StepAnswer } from "../proposal/propose.ts";
import { boundSnapshot } from "../proposal/snapshot.ts";
import type { ViewFlags } from "../proposal/view.ts";
import { checkInPlaceOf, requireOwnNextStep, rewind } from "../repair/rewind.ts";
import { rootOf } from "../session/store.ts";
import { type OpenSession, type SessionFlags, withSession } from "../session/with-session.ts";
import { type Line, revisionLine, textOf, warningLine } from "./text.ts";

export interface StepFlags extends SessionFlags, ViewFlags {
  input: string;
  revision?: number;
  secret?: string[];
  replace?: boolean;
}

/** A later step of a list was refused. The screen is the one that the step before it left. */
type Stopped = ErrorAnswer &
  Pick<Succeeded, "generationId" | "revision" | "nextBinding" | "nextSnapshotRef" | "outline">;

type Added = Pick<Succeeded, "stepIndex" | "step" | "heldBefore" | "secretVariables" | "warnings">;

/** The answer of the last step that was tried. */
export type ListAnswer = (StepAnswer | Stopped) & {
  /** The steps that were added before it. */
  earlier?: Added[];
  /** How many steps after it were left. */
  notTried?: number;
};

const DROPPED_CHECK =
  "The old step had an `expect`, and this one has none. To keep the check, run `generation undo` and send this step again with it. Otherwise `finalize` will ask the user.";

/** Takes an envelope, or with `--revision` a list of steps. */
export async function step(flags: StepFlags, context: CommandContext): Promise<ListAnswer> {
  const { revision } = flags;
  const input = await readInput(flags.input, rootOf(flags, context), context.readStdin);
  const opening = { command: "step", accepts: ["idle"] } as const;
  if (revision === undefined) {
    const envelope = parseEnvelope(input);
    requireSetBy([envelope.step], flags);
    return await withSession(flags, context, opening, (open) => takeStep(open, envelope, flags));
  }
  const steps = parseProposals(input);
  requireSetBy(steps, flags);
  return await withSession(flags, context, opening, (open) => takeList(open, steps, revision, flags));
}

function requireSetBy(steps: readonly Step[], { secret = [] }: StepFlags): void {
  const set = variablesSetBy(steps);
  const stray = secret.find((name) => !set.has(name));
  if (stray === undefined) return;
  throw new Failure("CONTEXT_INVALID", `--secret ${quote(stray)}: no \`read\` or \`run\` step of the input sets it.`);
}

async function takeStep(open: OpenSession, given: Envelope, flags: StepFlags): Promise<StepAnswer> {
  const { repair } = open.session;
  const isBeforeNext = !!repair && repair.next < repair.steps.length;
  if (flags.replace || isBeforeNext) requireOwnNextStep(open.session);
  const check = flags.replace && repair ? checkInPlaceOf(given.step, repair) : undefined;
  // An app that has died has no screen to bind a step to.
  if (repair?.isPastNext && open.session.snapshotFile) boundSnapshot(open, given);
  const isRewound = !(check && open.session.snapshotFile) && (await rewind(open));
  const envelope = isRewound ? envelopeAt(open, open.session.revision, given.step) : given;
  const snapshot = boundSnapshot(open, envelope);
  const variables = open.loadVariables();
  for (const name of variablesSetBy([envelope.step])) if (flags.secret?.includes(name)) variables.expectSecret(name);
  const step = prepareStep(open, envelope.step, variables);
  const steps = check && !isRewound ? { step: variables.conceal(check), standsFor: step } : { step };
  checkAgainstSnapshot(steps.step, snapshot);
  const source = flags.replace ? "replacement" : "planner";
  const answer = await withApp(open, { variables, pid: snapshot.pid }, (attached) =>
    propose(attached, { ...steps, binding: envelope.binding, snapshot, source }, flags),
  );
  const dropsCheck = flags.replace && repair?.steps[repair.next]?.expect && !step.expect;
  return dropsCheck ? { ...answer, warnings: [...(answer.warnings ?? []), DROPPED_CHECK] } : answer;
}

/** Each step is bound to the snapshot that the one before it left. The list stops at one that does not succeed. */
async function takeList(
  open: OpenSession,
  [first, ...rest]: [Step, ...Step[]],
  revision: number,
  flags: StepFlags,
): Promise<ListAnswer> {
  const take = (step: Step, baseRevision: number): Promise<StepAnswer> =>
    takeStep(open, envelopeAt(open, baseRevision, step), {
      ...flags,
      replace: flags.replace && step === first,
      screenshot: flags.screenshot && !rest.length,
    });
  const earlier: Added[] = [];
  let answer: StepAnswer | Stopped = await take(first, revision);
  while (answer.status === "succeeded" && answer.nextBinding) {
    const next = rest.shift();
    if (!next) break;
    const previous: Succeeded = answer;
    const { stepIndex, step, heldBefore, secretVariables, warnings } = previous;
    earlier.push({ stepIndex, step, heldBefore, secretVariables, warnings });
    answer = await take(next, previous.revision).catch((error) => stoppedAfter(previous, error));
  }
  return { ...answer, earlier: earlier.length > 0 ? earlier : undefined, notTried: rest.length || undefined };
}

/** A revision has one snapshot at most, so it binds a step as closely as the snapshot's hash does. */
function envelopeAt(open: OpenSession, baseRevision: number, step: Step): Envelope {
  const { id, bindings, snapshotFile } = open.session;
  const binding = { generationId: id, baseRevision, snapshotHash: bindings.snapshotHash ?? "" };
  return { step, binding, snapshot: open.ref(snapshotFile?.path ?? "") };
}

function stoppedAfter(previous: Succeeded, error: unknown): Stopped {
  const { generationId, revision, nextBinding, nextSnapshotRef, outline } = previous;
  return { ...errorAnswer(error), generationId, revision, nextBinding, nextSnapshotRef, outline };
}

export function render(answer: ListAnswer): string {
  const { earlier = [], notTried } = answer;
  const lines = [
    ...earlier.flatMap((added) => [addedLine(added), ...(added.warnings ?? []).map(warningLine)]),
    ...outcomeLines(answer),
    !!notTried && `Not tried: the last ${count(notTried, "step")} of the list`,
  ];
  return textOf(lines, answer);
}

function addedLine({ stepIndex, step }: Added): string {
  return `Kept as step ${stepIndex + 1}: ${describeStep(step)}`;
}

function outcomeLines(answer: StepAnswer | Stopped): Line[] {
  switch (answer.status) {
    case "succeeded":
      return [
        addedLine(answer),
        answer.nextObservationFailure && `The next screen could not be read: ${answer.nextObservationFailure.message}`,
        revisionLine({ activity: answer.step.activity?.after, binding: answer.nextBinding }),
      ];
    case "confirmationRequired":
      return [`Needs confirmation: ${answer.challenge.actionSummary}`, answer.hint];
    case "recoveryRequired":
      return [`Needs recovery. ${answer.failure.code}: ${answer.failure.message}`, answer.failure.hint];
    case "error":
      return [
        `Refused the next step. ${answer.failure.code}: ${answer.failure.message}`,
        answer.failure.hint,
        revisionLine({ binding: answer.nextBinding }),
      ];
  }
}
