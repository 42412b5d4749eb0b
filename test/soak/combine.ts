// Mixes features into a Journey's steps, in ways that must leave its verdict as it is.
import { id } from "../support/journeys.ts";
import { JOURNEYS } from "./journeys.ts";
import { group, leavesOf, pausing, press, step } from "./steps.ts";

const NO_SUCH_VIEW = id("no_such_view");
const MAX_GROUP_DEPTH = 3;

const home = press("home");
const bringBack = step({ action: "relaunch", keepRunning: true });
const turn = (orientation) => step({ action: "rotate", orientation });
const skipped = step({ action: "group", when: { locator: NO_SUCH_VIEW }, steps: [{ action: "back" }] });

/** Runs of steps that leave the app as they found it. */
const DETOURS = {
  "Home and back": [home, bringBack],
  "relaunch with keepRunning": [bringBack],
  rotation: [turn("landscape"), turn("portrait")],
  "Home while turned": [turn("landscape"), home, bringBack, turn("portrait")],
  "skipped group": [skipped],
};
export const STEP_FEATURES = [...Object.keys(DETOURS), "no expectation", "relaunch", "group", "nested group"];

const keepsTheDevicePlain = ({ app, faults }) => !app && faults.length === 0;
const OPENERS = JOURNEYS.filter((journey) => journey.isTrue && !journey.alone && keepsTheDevicePlain(journey));

export const launchOf = ({ launch }, random) => (typeof launch === "function" ? launch(random) : launch);

/** The `launch` and `steps` to run for `journey`. Each feature that is used is added to `features`. */
export function combine(journey, { bug, random, features }) {
  let launch = launchOf(journey, random);
  let steps = withDetours(bug ? journey : withFewerExpectations(journey, random, features), random, features);
  // A planted bug could show in the first Journey, which would not catch it.
  if (!bug && keepsTheDevicePlain(journey) && random.chance(0.25)) {
    const opener = random.pick(OPENERS);
    steps = [
      ...withDetours(withFewerExpectations(opener, random, features), random, features),
      step({ action: "relaunch", ...launch, clearState: true }),
      ...steps,
    ];
    launch = launchOf(opener, random);
    features.add("relaunch");
  }
  return { launch, steps: random.chance(0.5) ? withGroups(steps, 1, random, features) : steps };
}

/** A click that expects nothing leaves it to the client to know when the app has reacted. */
function withFewerExpectations(journey, random, features) {
  const steps = journey.steps.map((each) => {
    const { expect, ...fields } = each.fields;
    if (!journey.prompt || !expect || fields.action !== "click" || random.chance(0.5)) return each;
    features.add("no expectation");
    return pausing("before", { ...each, fields });
  });
  return { ...journey, steps };
}

function withDetours({ steps, endsHere }, random, features) {
  return steps.flatMap((each, at) => {
    const next = steps[at + 1];
    if ((next ? next.attached : endsHere) || !random.chance(0.15)) return [each];
    const name = random.pick(Object.keys(DETOURS));
    features.add(name);
    return [each, ...DETOURS[name]];
  });
}

function withGroups(steps, depth, random, features) {
  // After Home, and under a system dialog, the app has no screen on which a condition could be judged.
  const starts = [...steps.keys()].filter(
    (at) => at === 0 || (leavesOf([steps[at - 1]]).at(-1) !== home && !steps[at].underDialog),
  );
  const start = random.pick(starts);
  const end = random.between(start + 1, steps.length);
  features.add(depth > 1 ? "nested group" : "group");
  const run = steps.slice(start, end);
  const inner = depth < MAX_GROUP_DEPTH && random.chance(0.4) ? withGroups(run, depth + 1, random, features) : run;
  return steps.toSpliced(start, end - start, group({ locator: NO_SUCH_VIEW, absent: true }, inner));
}
