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
import { activity } from "./activity.ts";
import { element } from "./element.ts";
import { logcat } from "./logcat.ts";
import type { ExpectationRunner, Listener, Surroundings } from "./runner.ts";
import { screenshot } from "./screenshot.ts";
import { toast } from "./toast.ts";

/** One row for each definition in journey/expectations/. */
const RUNNERS: { [Type in ExpectationType]: ExpectationRunner<Type> } = {
  activity,
  element,
  logcat,
  toast,
  screenshot,
};

/** One expectation of a running step. */
export interface ExpectationWatch extends Check, Partial<Listener> {
  type: ExpectationType;
  description: string;
}

export function watchExpectation(expectation: Expectation, around: Surroundings): ExpectationWatch {
  const { type, timeoutMs } = expectation;
  const { problem, listener, ...rest } = (RUNNERS[type] as ExpectationRunner<ExpectationType>)(expectation, around);
  const description = describeExpectation(expectation);
  return {
    ...rest,
    ...listener,
    type,
    description,
    timeoutMs,
    showsIn: isOnScreen(expectation) ? "tree" : listener ? "events" : "foreground",
    isAbsence: isNegative(expectation),
    problem(seen) {
      const found = problem(seen);
      if (!found) return undefined;
      const { code = failureCodeOf(expectation), seen: instead, ...extra } = found;
      return new NotYet(code, description, instead, extra);
    },
  };
}

export function comparesPixels(expectations: readonly ExpectationWatch[]): boolean {
  return expectations.some(({ type }) => type === "screenshot");
}
