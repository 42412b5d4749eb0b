import { apart, type ScreenSample, seenAt } from "../../device/screen/sample.ts";
import { locate } from "../../screen/locate.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { hasChanged } from "./change.ts";
import { type Goal, type Progress, type Proof, turnedTrue, watchTime } from "./prove.ts";
import { leavesToRecheck } from "./ready.ts";
import { givesUpSettling, isSettled, settleTime } from "./settle.ts";
import type { Timeline } from "./timeline.ts";

/** An app may take most of a second to react. So where nothing proves that it has, it is given this long. */
const NO_PROOF_MS = 1_000;

/** Whether the latest sample was seen at least that long after the last action. */
export function hadTimeToReact({ latest, actedAt }: Timeline): boolean {
  return seenAt(latest) >= actedAt + NO_PROOF_MS;
}

/** What, besides its expectations, decides when a step ends. */
export interface Ending {
  /** False for a step that sent nothing. It goes on from the last action, whose own step has waited already. */
  acted: boolean;
  /** An earlier step had proof of the last action. */
  provenEarlier: boolean;
  /** The field showed the typed text. */
  readBack: boolean;
  /** What the next step looks for. */
  nextTarget: Locator | undefined;
  /** `required`: the step fails on a screen that never settles. `wanted`: it settles even after proof, but may give up. */
  settle: "required" | "wanted" | undefined;
  /** Replaces the time after which a settle gives up. */
  giveUpAfterMs: number | undefined;
}

/**
 * - `arrived`: the screen shows the action's result, and need not settle.
 * - `unchanged`: nothing but a clock has changed, and that keeps the screen from settling.
 * - `gaveUp` and `neverSettled`: it keeps changing, which is a note or a failure.
 */
export type StepEnd = "arrived" | "unchanged" | "settled" | "gaveUp" | "neverSettled";

/** How the step ends with the latest sample, or undefined if it goes on. Proof is fast, and no proof is slow. */
export function stepEnd(goal: Goal, ending: Ending, proof: Proof, seen: Timeline): StepEnd | undefined {
  const { allHoldingSince, arrival, expectations } = proof;
  if (!allHoldingSince || !arrival) return undefined;
  const sample = seen.latest;
  if (!expectations.every((progress) => hasHeldLongEnough(progress, ending, proof, sample))) return undefined;

  const required = ending.settle === "required" || goal.checks.some(({ needsSettle }) => needsSettle);
  const arrived = isProven(ending, proof) || showsArrival(goal, ending, proof, sample);
  const mayYetReact = !arrived && (!proof.screenChanged || wasChanging(goal.before));
  if (mayYetReact && !hadTimeToReact(seen)) return undefined;
  if (!arrived && mayYetRedraw(goal, seen)) return undefined;
  if (arrived && !required && !ending.settle) return "arrived";

  if (isSettled(seen)) return "settled";
  if (!proof.screenChanged && !required && !ending.settle) return "unchanged";
  // Reads may have failed up to the deadline, so the screen gets one more chance from the first sample after it.
  if (required) return proof.firstLate && givesUpSettling(proof.firstLate, seen) ? "neverSettled" : undefined;
  const { giveUpAfterMs } = ending;
  const givesUp = giveUpAfterMs
    ? apart(allHoldingSince, sample) >= giveUpAfterMs
    : givesUpSettling(allHoldingSince, seen);
  return givesUp ? "gaveUp" : undefined;
}

/** If this step had to wait for something, the app was still at work after an earlier step's proof, so that does not count. */
export function isProven({ provenEarlier }: Ending, { expectations, hadToWait }: Proof): boolean {
  return expectations.some(turnedTrue) || (provenEarlier && !hadToWait);
}

function hasHeldLongEnough(progress: Progress, ending: Ending, proof: Proof, sample: ScreenSample): boolean {
  const { check, holdingSince = sample, hasFailed } = progress;
  const watchedFor = apart(proof.arrival ?? sample, sample);
  if (check.showsIn !== "tree") return !check.isAbsence || watchedFor >= watchTime(check);
  if (proof.expectations.some(turnedTrue)) return true;
  const neverSeen = check.isAbsence && !hasFailed;
  // A `wait` that gives an absence a time of its own asks for just that watch, whatever was proven before it.
  if (isProven(ending, proof) && !(neverSeen && check.timeoutMs !== undefined)) return true;
  return heldFor(holdingSince, sample) >= NO_PROOF_MS && (!neverSeen || watchedFor >= watchTime(check));
}

/** The quiet that a dump waited for before the first sample counts too. */
function heldFor(first: ScreenSample, last: ScreenSample): number {
  return apart(first, last) + Math.min(first.quietMs, first.readUntil - first.readFrom);
}

function showsArrival({ before }: Goal, ending: Ending, proof: Proof, { screen }: ScreenSample): boolean {
  const { acted, readBack, nextTarget } = ending;
  const awaitsEvents = proof.expectations.some(({ check }) => check.showsIn === "events" && !check.isAbsence);
  if (readBack || (!acted && !proof.hadToWait && !awaitsEvents)) return true;
  if (!nextTarget || locate(screen, nextTarget).status !== "found") return false;
  return !before || ["missing", "hidden"].includes(locate(before.latest.screen, nextTarget).status);
}

/** If the screen was still changing when the action was sent, what changes next may be only the rest of that. */
function wasChanging(before: Timeline | undefined): boolean {
  const earlier = before?.recent.at(-2);
  if (!before || isSettled(before)) return false;
  return earlier ? hasChanged(earlier, before.latest, before.ticks) : leavesToRecheck(before);
}

/** An app often logs that it is done just before it redraws, so the settle time counts from such a line. */
function mayYetRedraw({ checks }: Goal, { latest, idle }: Timeline): boolean {
  return checks.some(({ cameAt }) => {
    const at = cameAt?.();
    return at !== undefined && seenAt(latest) - at < settleTime(idle);
  });
}
