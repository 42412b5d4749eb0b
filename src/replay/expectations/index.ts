import {
  describeExpectation,
  type Expectation,
  type ExpectationType,
  failureCodeOf,
  isNegative,
  isOnScreen,
} from "../../journey/expectation-schema.ts";
import type { Check } from "../rules/check.ts";
import { NotYet } from "../rules/not-yet.ts";
import type { AppSession } from "../step/app-session.ts";
import { activity } from "./activity.ts";
import { element } from "./element.ts";
import { logcat } from "./logcat.ts";
import type { ExpectationRunner, Listener } from "./runner.ts";
import { screenshot } from "./screenshot.ts";

/** One row for each definition in journey/expectations/. */
const RUNNERS: { [Type in ExpectationType]: ExpectationRunner<Type> } = {
  activity,
  element,
  logcat,
  screenshot,
};

/** One expectation of a running step. */
export interface ExpectationWatch extends Check, Partial<Listener> {
  type: ExpectationType;
  description: string;
}

export function watchExpectation(expectation: Expectation, app: Pick<AppSession, "log" | "fail">): ExpectationWatch {
  const { type, timeoutMs } = expectation;
  const { problem, listener, ...rest } = (RUNNERS[type] as ExpectationRunner<ExpectationType>)(expectation, app);
  const description = describeExpectation(expectation);
  return {
    ...rest,
    ...listener,
    type,
    description,
    timeoutMs,
    showsIn: listener ? "events" : isOnScreen(expectation) ? "tree" : "foreground",
    isAbsence: isNegative(expectation),
    problem(seen) {
      const found = problem(seen);
      if (!found) return undefined;
      const { hint, candidates } = found;
      return new NotYet(failureCodeOf(expectation), description, found.seen, { hint, candidates });
    },
  };
}
