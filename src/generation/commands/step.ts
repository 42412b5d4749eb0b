import type { Step } from "../../journey/step-schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import type { ErrorAnswer } from "../../platform/failure.ts";
import { errorAnswer } from "../../platform/failure.ts";
import type { Succeeded } from "../proposal/attempt.ts";
import { type Envelope, parseEnvelope, parseProposals, readInput } from "../proposal/parse.ts";
import { type StepAnswer, stepOnce } from "../proposal/propose.ts";
import type { ViewFlags } from "../proposal/snapshot.ts";
import type { HeldSession } from "../session/store.ts";
import { holdSession, rootOf, type SessionFlags } from "../session/with-session.ts";

export interface StepFlags extends SessionFlags, ViewFlags {
  input: string;
  revision?: number;
}

/** A later step of a list was refused. The screen is the one that the step before it left. */
export interface Stopped
  extends ErrorAnswer,
    Pick<Succeeded, "generationId" | "revision" | "nextBinding" | "nextSnapshotRef" | "outline"> {}

/** What a list adds to the answer of the last step that was tried. */
export interface Progress {
  /** The steps that were added before that one. */
  earlier?: Pick<Succeeded, "stepIndex" | "step" | "heldBefore" | "secretVariables" | "warnings">[];
  /** How many steps after it were left. */
  notTried?: number;
}

export type SequenceAnswer = (StepAnswer | Stopped) & Progress;

/** Takes an envelope; or, with a revision, steps that each begin where the one before ended, until one does not succeed. */
export async function step(
  flags: StepFlags,
  host: CommandContext & { readStdin?: () => Promise<string> },
): Promise<SequenceAnswer> {
  const input = await readInput(flags.input, rootOf(flags, host), host.readStdin);
  if (flags.revision === undefined) {
    const envelope = parseEnvelope(input);
    using held = await holdSession(flags, host, "step");
    return await stepOnce(held, envelope, flags, host);
  }
  const steps = parseProposals(input);
  using held = await holdSession(flags, host, "step");
  const added: Succeeded[] = [];
  for (;;) {
    const previous = added.at(-1);
    const notTried = steps.length - added.length - 1;
    const envelope = envelopeAt(held, previous?.revision ?? flags.revision, steps[added.length] as Step);
    const view = { ...flags, screenshot: flags.screenshot && notTried === 0 };
    const answer = await stepOnce(held, envelope, view, host).catch((error) => {
      if (!previous) throw error;
      return stoppedAfter(previous, error);
    });
    if (answer.status !== "succeeded" || !answer.nextBinding || notTried === 0) {
      return { ...answer, earlier: previous && added.map(briefly), notTried: notTried || undefined };
    }
    added.push(answer);
  }
}

/** A revision has one snapshot at most, so it binds a step as closely as the snapshot's hash does. */
function envelopeAt(held: HeldSession, baseRevision: number, step: Step): Envelope {
  const { id, bindings, snapshotFile } = held.session;
  const binding = { generationId: id, baseRevision, snapshotHash: bindings.snapshotHash ?? "" };
  return { step, binding, snapshot: held.ref(snapshotFile?.path ?? "") };
}

function stoppedAfter(
  { generationId, revision, nextBinding, nextSnapshotRef, outline }: Succeeded,
  error: unknown,
): Stopped {
  const screen = { generationId, revision, nextBinding, nextSnapshotRef, outline };
  return { ...errorAnswer(error), ...screen };
}

function briefly({
  stepIndex,
  step,
  heldBefore,
  secretVariables,
  warnings,
}: Succeeded): NonNullable<Progress["earlier"]>[number] {
  return { stepIndex, step, heldBefore, secretVariables, warnings };
}
