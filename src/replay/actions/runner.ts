import type { Action, Step, StepOf } from "../../journey/step-schema.ts";
import type { Ending } from "../rules/step-end.ts";
import type { StepRun } from "../step/step-run.ts";

/** What an action tells the wait that follows it. Most have nothing to tell. */
export interface Performed extends Partial<Pick<Ending, "readBack" | "settle" | "giveUpAfterMs">> {
  /** The step only wraps others, so the Journey goes on from wherever the last step that ran has led. */
  carriesOn?: boolean;
  /** The step did not look at the screen. Unless it expects something there, it ends at once, whatever is in front. */
  needsNoScreen?: boolean;
}

/** Runs steps inside the present one, in the app or in `externalPackage`. Throws if one of them fails. */
export type RunInnerSteps = (steps: readonly Step[], externalPackage?: string) => Promise<void>;

/** Ready and Act for one action. The executor then proves the step. */
export type Runner<A extends Action> = (
  run: StepRun<StepOf<A>>,
  runInnerSteps: RunInnerSteps,
  // biome-ignore lint/suspicious/noConfusingVoidType: a runner with nothing to tell need not return.
) => Promise<Performed | void>;
