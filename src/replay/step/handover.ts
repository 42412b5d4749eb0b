import type { Failure } from "../../platform/failure.ts";
import type { Met } from "../rules/run-end.ts";
import type { Timeline } from "../rules/timeline.ts";

export interface LastAction {
  /** The screen just before it. Undefined if it started the app, since then everything on the screen is new. */
  before: Timeline | undefined;
  sentAt: number;
  /** An element expectation has turned true since. */
  proven: boolean;
  pressedEnter?: boolean;
  /** A reason to doubt that it reached the app as it was meant. */
  doubt?: Failure;
}

/** What one step gives the next, and the last one the end of the run. */
export interface Handover {
  lastAction: LastAction | undefined;
  /** The Activity that the step said it leads to. */
  activity: string | undefined;
  /** It left the app on purpose, as the Home key does. */
  leftApp: boolean;
  /** The apps that it may have led to. Undefined before the first step, when that is the app under test. */
  apps?: readonly string[];
  /** The expectations that have been met since the last action. */
  met: readonly Met[];
  /** What fields showed after this run typed into them. A dump cannot tell a hint from a value, but these are values. */
  typedTexts: ReadonlySet<string>;
}

/** What the first step gets: after a launch, or on an app that was already running. */
export function firstHandover({ leftApp = false }: { leftApp?: boolean } = {}): Handover {
  return { lastAction: undefined, activity: undefined, leftApp, met: [], typedTexts: new Set() };
}
