import type { ExpectationOf, ExpectationType } from "../../journey/expectation-schema.ts";
import type { Check } from "../rules/check.ts";
import type { NotYet } from "../rules/not-yet.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { ToastWindow } from "../rules/toasts.ts";
import type { AppSession } from "../step/app-session.ts";

/** Why an expectation does not hold. It ends the sentence "Waited 10 s for the expectation: ". */
export type Problem = Pick<NotYet, "seen"> &
  Pick<NotYet["extra"], "hint" | "candidates" | "details" | "isFinal"> & {
    /** Replaces the expectation's own code, where the app is not to blame. */
    code?: NotYet["code"];
  };

/** What an expectation may use besides the samples. */
export interface Surroundings {
  app: Pick<AppSession, "log" | "fail" | "device" | "secrets">;
  toastWindow(): ToastWindow;
}

/** For an expectation about things that happen, such as log lines, and not about what a sample shows. */
export interface Listener {
  /** Forgets what has come so far. What comes after this resolves counts. */
  listen(): Promise<void>;
  /** Resolves once everything that has happened up to now has been heard. */
  catchUp?(): Promise<void>;
  stop?(): void;
}

/** How one expectation is checked during one step. */
export interface Checker extends Pick<Check, "needsSettle" | "cameAt" | "doubt" | "isContradicted"> {
  problem(seen: Timeline): Problem | undefined;
  listener?: Listener;
}

export type ExpectationRunner<Type extends ExpectationType> = (
  expectation: ExpectationOf<Type>,
  around: Surroundings,
) => Checker;
