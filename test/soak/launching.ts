// The soak's part for how an app starts and what a device logs: which of those faults a seed has, and what they excuse.
import { LAUNCH_FAULTS } from "../../src/virtual/options.ts";
import { struck } from "./judge-input.ts";
import { randomOf } from "./random.ts";
import { leavesOf } from "./steps.ts";

const NO_LOG = ["logging-off", "logs-restricted"];

/** A fifth of the runs get one or two. They have dice of their own, so that a seed keeps its other faults. */
export function launchFaultsOf(seed) {
  const random = randomOf(seed + 0x5eed);
  const count = random.chance(0.2) ? random.between(1, 2) : 0;
  return new Set(Array.from({ length: count }, () => random.pick(LAUNCH_FAULTS)));
}

function readsLog(steps) {
  return /"type":"logcat"/.test(JSON.stringify([steps, leavesOf(steps)].flat().map(({ fields }) => fields)));
}

/** Why a pass cannot be true. */
export function launchForbidsPass({ steps }, { trace }) {
  if (struck(trace, NO_LOG) && readsLog(steps)) return "the Journey reads a log that the device does not keep";
  return struck(trace, ["no-first-frame", "other-user-only"]) && "the app never showed";
}

/** The failure codes that the app's start would justify. */
export function launchCauses({ trace }) {
  return struck(trace, ["no-first-frame"]) && trace.some(({ kind }) => kind === "launch") ? ["APP_LAUNCH_FAILED"] : [];
}

/** Whether one of these faults is a reason for this exit 3. Each excuses only its own code, and only if it was met. */
export function launchExcuses({ steps, backend }, { trace, failure }) {
  const ran = (...words) => trace.some(({ argv }) => argv && words.some((word) => argv.includes(word)));
  // A flood can push lines out of the device's buffer before logcat runs again.
  const mayLoseLines = struck(trace, ["logcat-ends"]) && struck(trace, ["log-flood"]);
  const reasons = {
    APP_NOT_INSTALLED: struck(trace, ["other-user-only"]),
    COLLECTION_FAILED: (struck(trace, NO_LOG) || mayLoseLines) && readsLog(steps),
    DEVICE_UNAVAILABLE: struck(trace, ["vendor-restricted"]) && ran("grant", "revoke"),
    INPUT_UNAVAILABLE:
      struck(trace, ["vendor-restricted"]) && (ran("input") || trace.some(({ op }) => /^(touch|keys|type)$/.test(op))),
    UI_BACKEND_UNAVAILABLE: backend === "resident" && struck(trace, ["helper-install-prompt"]),
  };
  return Boolean(reasons[failure?.code]);
}
