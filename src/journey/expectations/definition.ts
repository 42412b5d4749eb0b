import type * as v from "valibot";
import type { FailureCode } from "../../platform/failure.ts";
import type { Finding } from "../audit/finding.ts";
import type { KeyTables, LocatorKeys, TextKeys } from "../keys.ts";

/** All that is known about a type of expectation without a device. Its runner is in replay/expectations/. */
interface Behaviour<E> {
  failureCode: FailureCode;
  /** What is wrong between its keys, if anything. */
  rule?(expectation: E): string | undefined;
  describe(expectation: E): string;
  /** Whether it says that something is not there. */
  isNegative?(expectation: E): boolean;
  /**
   * It is about the elements on the screen. Only such an expectation shows, by turning true, that the app has redrawn;
   * and only such an absence may then end before its time-out.
   */
  onScreen?: true;
  /** Whether a toast can decide it. */
  hearsToasts?(expectation: E): boolean;
  /** What makes `now` weaker than `was`, in its own keys. Both are positive, or both negative. */
  audit(path: string, was: E, now: E): Finding[];
}

/** A definition as code that handles any expectation sees it. */
export interface ExpectationDefinition<E> extends Behaviour<E>, KeyTables<E> {}

type Output<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;

/** Defines a type of expectation. `entries` are the schemas of its own keys, and the row in index.ts gives it its name. */
export function defineExpectation<const Entries extends v.ObjectEntries>(
  definition: { entries: Entries } & NoInfer<
    Behaviour<Output<Entries>> & LocatorKeys<Output<Entries>> & TextKeys<Output<Entries>>
  >,
): { entries: Entries; failureCode: FailureCode } {
  return definition;
}
