// What a seed stands for: a Journey with features mixed in, a device, its faults and perhaps a bug.
import { BUGS, FAULTS, LAUNCH_FAULTS, TOUCH_FAULTS } from "../../src/virtual/options.ts";
import { EVERY_ADB_BACKEND } from "../support/journeys.ts";
import { combine, STEP_FEATURES } from "./combine.ts";
import { OWN_FAULTS } from "./faults.ts";
import { JOURNEYS } from "./journeys.ts";
import { launchFaultsOf } from "./launching.ts";
import { FILE_FEATURES, projectOf } from "./project.ts";
import { randomOf } from "./random.ts";
import { scriptOf } from "./steps.ts";
import { VARIABLE_FEATURES } from "./variables.ts";

export const FEATURES = [...STEP_FEATURES, ...FILE_FEATURES, ...VARIABLE_FEATURES];
export const BACKENDS = ["auto", ...EVERY_ADB_BACKEND];
/** `auto` takes the driver, which so gets more than half of the runs. */
const BACKEND_DRAW = [...BACKENDS, "auto", "auto", "system-uiautomator"];
const PROFILE_DRAW = ["instant", "instant", "emulator", "emulator", "slow"];

/** With these the driver cannot be used, and `auto` must do without it. */
export const NO_DRIVER = ["driver-broken", "driver-misreads", "push-refused"];
export const DRIVER_LOST = ["driver-death", "driver-hang"];

export const DEVICE_LOST = ["offline", "unplugged", "unauthorized", "adb-hang", "device-hang"];
const STRIKE_ANY_TIME = [...DEVICE_LOST, "screen-off", "locked", "dying-dumps", "foreign-anr", "foreign-crash"];
const SURVIVABLE = [
  ...["heads-up", "old-target-warning", "page-size-warning", "second-display", "vendor-prompt", "one-time-prompt"],
  ...[...DRIVER_LOST, "vendor-noise"],
  ...["stale-dump", "null-root", "half-dump", "helper-death", "foreign-crash", "foreign-anr", "old-crash", "old-log"],
  ...["wrong-clock", "log-flood", "slow-nav", "late-redraw", "stalls", "log-lag", "slow-command"],
  ...["unseen-slide", "cutout", "logcat-ends", "slow-keyboard"],
];
const FATAL = [...FAULTS, ...OWN_FAULTS].filter(
  (name) => ![...SURVIVABLE, ...LAUNCH_FAULTS].includes(name) && name !== "rating-prompt",
);

/** Few Journeys have a bridge, and only those can have an External Flow, so they are drawn three times as often. */
const BRIDGING = JOURNEYS.filter(({ steps }) => steps.some(({ fields }) => fields.action === "bridge"));
const WEIGHTED = [...JOURNEYS, ...BRIDGING, ...BRIDGING];

const CAUGHT_BUGS = BUGS.filter((bug) => JOURNEYS.some(({ catches }) => bug in catches));

export function planOf(seed) {
  const random = randomOf(seed);
  const bug = seed % 3 === 0 ? random.pick(CAUGHT_BUGS) : undefined;
  const journey = random.pick(bug ? JOURNEYS.filter(({ catches }) => bug in catches) : WEIGHTED);
  const features = new Set();
  const combined = combine(journey, { bug, random, features });
  const backend = journey.backend ?? random.pick(BACKEND_DRAW);
  return {
    name: `seed ${seed}`,
    seed,
    journey,
    steps: combined.steps,
    project: projectOf(journey, combined, random, features),
    features: [...features],
    backend,
    profile: random.pick(backend === "auto" || backend === "driver" ? [...PROFILE_DRAW, "remote"] : PROFILE_DRAW),
    phone: random.chance(0.5),
    api: random.between(26, 36),
    bug,
    pauses: random.chance(0.6),
    faults: [...faultsOf(journey, combined.steps, bug, random), ...[...launchFaultsOf(seed)].map((name) => ({ name }))],
  };
}

function faultsOf(journey, steps, bug, random) {
  const names = new Set(journey.faults);
  if (journey.favours.length > 0 && random.chance(0.6)) names.add(random.pick(journey.favours));
  for (let left = random.below(3); left > 0; left--) names.add(random.pick(SURVIVABLE));
  if (random.chance(bug ? 0.1 : 0.25)) names.add(random.pick(FATAL));
  for (const name of journey.avoids) names.delete(name);
  const touches = scriptOf(steps).filter(({ name }) => /^a (tap|long|drag)/.test(name)).length;
  return [...names].map((name) => {
    const touch = 1 + random.below(touches);
    if (DRIVER_LOST.includes(name))
      return random.pick([
        { name, touch },
        { name, touch, delayMs: random.between(1, 400) },
      ]);
    if (TOUCH_FAULTS.includes(name)) return { name, touch };
    if (!STRIKE_ANY_TIME.includes(name)) return { name };
    return random.pick([{ name }, { name, touch }, { name, touch, delayMs: random.between(1, 400) }]);
  });
}
