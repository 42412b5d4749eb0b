// Judges a run by what happened on the device. The verdict is the thing on trial, never evidence.
import { isDeath, judgeInput, struck } from "./judge-input.ts";
import { launchCauses, launchExcuses, launchForbidsPass } from "./launching.ts";
import { DEVICE_LOST, DRIVER_LOST, NO_DRIVER } from "./plan.ts";
import { RUN_LIMIT_MS } from "./run.ts";
import { leavesOf, scriptOf } from "./steps.ts";
import { wasCovered } from "./window-journeys.ts";

export const FINDINGS = [
  "false pass",
  "repeated action",
  "misplaced action",
  "hang",
  "healthy app blamed",
  "wrong exit code or cause",
  "gave up without a reason",
  "leftover",
  "unsimulated command",
];

/** What no client can prevent. These are counted, and are no finding. */
export const APART = { overtaken: "input overtaken by a fault", inDoubt: "touch in doubt, reported with exit 3" };

const LOST_DEVICE_MS = 20_000;
/** Below the default time-outs, so that a wait which a crash fails to end shows. */
const CRASH_MS = 8_000;
const SLOW_COMMAND_MS = 12_000;
const ANR_MS = 5_000;
/** A hang that Android has not noticed shows only once reads have failed for all of their time-out. */
const FAILING_READS_MS = 15_000;
const DOUBLE_TAP_MS = { min: 40, max: 300 };

export function judge(plan, run) {
  const input = judgeInput(plan, run);
  const causes = appsFaults(plan, run, input);
  const inDoubt = isRightlyInDoubt(run, input, causes);
  const findings = [
    ...input.findings,
    ...(run.exitCode === 0 ? judgePass(plan, run, input) : inDoubt ? [] : judgeFailure(plan, run, causes)),
    ...judgeTime(run),
    ...run.leftovers.map((what) => ["leftover", what]),
    ...run.trace.filter(({ kind }) => kind === "unknown").map(({ what }) => ["unsimulated command", what]),
  ];
  return {
    findings: findings.map(([kind, why]) => ({ kind, why })),
    apart: [input.overtaken && APART.overtaken, inDoubt && APART.inDoubt].filter(Boolean),
  };
}

function judgePass({ journey, steps }, { trace, truth }, { missing, last }) {
  const bug = trace.find(({ kind }) => kind === "bug");
  const unread = last && !trace.slice(trace.indexOf(last)).some(({ kind }) => kind === "read");
  return [
    !journey.isTrue && "the Journey asks for something false",
    bug && `the bug ${bug.name} showed`,
    trace.some(isDeath) && "the app died or hung",
    launchForbidsPass({ steps }, { trace }),
    missing && `the device never got ${missing}`,
    unread && "the screen was not read after the last action",
    journey.goal && !holds(journey.goal, truth) && `the device is not at the goal ${JSON.stringify(journey.goal)}`,
  ]
    .filter(Boolean)
    .map((why) => ["false pass", why]);
}

function holds(goal, truth) {
  return Object.entries(goal).every(([name, wanted]) =>
    ["texts", "fields"].includes(name) ? holds(wanted, truth[name]) : Bun.deepEquals(wanted, truth[name]),
  );
}

function judgeFailure(plan, run, causes) {
  const { exitCode, failure } = run;
  const said = `exit ${exitCode} ${failure?.code}`;
  if (exitCode === 1 && causes.length === 0) return [["healthy app blamed", said]];
  if (exitCode === 1 && causes.includes(failure.code)) return [];
  if (exitCode === 3 && (environmentFailed(plan, run) || launchExcuses(plan, run) || wasCovered(plan, run))) return [];
  if (exitCode === 3 && causes.length === 0) return [["gave up without a reason", said]];
  return [["wrong exit code or cause", `${said}, not ${causes.join(" or ") || "a pass"}`]];
}

/**
 * A client cannot tell a target that moved just before a touch from one that moved just after it. So it may also doubt
 * a touch that landed well, if the app then fails in that step or the next.
 */
function isRightlyInDoubt({ exitCode, report, trace }, { displaced }, causes) {
  if (exitCode !== 3 || !/doubt/i.test(JSON.stringify(report ?? ""))) return false;
  const lastTaps = trace.filter(({ kind }) => kind === "tap").slice(-2);
  return displaced || (causes.length > 0 && lastTaps.some(({ shifted }) => shifted));
}

/** The failure codes that what the app did would justify. */
function appsFaults({ journey, steps }, { trace, failure }, { done }) {
  const deaths = trace.filter(isDeath).map(({ cause }) => (cause === "anr" ? "APP_NOT_RESPONDING" : "APP_CRASHED"));
  const bugs = trace.filter(({ kind }) => kind === "bug").map(({ name }) => journey.catches[name]);
  return [...new Set([...deaths, ...bugs, ...launchCauses({ trace }), ...refusalReached(steps, failure, done)])];
}

/** The codes of the Journey's false step, if the run failed there: every input before it came, and the report names it. */
function refusalReached(steps, failure, done) {
  const leaves = leavesOf(steps);
  const at = leaves.findIndex(({ refusal }) => refusal);
  if (at < 0 || done < scriptOf(leaves.slice(0, at)).length) return [];
  const outermost = steps.findIndex((step) => leavesOf([step]).includes(leaves[at]));
  return failure?.stepIndex === outermost ? leaves[at].refusal : [];
}

function environmentFailed({ backend, faults, steps }, { trace, failure }) {
  const fatal = [...DEVICE_LOST, "screen-off", "locked", "dying-dumps", "automation-held", "app-missing"];
  // A backend that was named is never swapped.
  if (backend === "resident") fatal.push("helper-install-refused", "helper-newer");
  if (backend === "driver") fatal.push(...NO_DRIVER);
  // A driver that is lost in a read must be started again. Only in an action may it end the run.
  if (/during an action/.test(failure?.message)) fatal.push(...DRIVER_LOST);
  // A helper that dies in a touch leaves its outcome unknown.
  if (trace.some(({ via }) => via === "helper")) fatal.push("helper-death");
  if (leavesOf(steps).some(({ fields }) => fields.action === "rotate")) fatal.push("settings-refused");
  // A dialog that is there from the start is to be dismissed; a later one may have taken a touch.
  if (faults.some(({ name, touch }) => name === "foreign-anr" && touch)) fatal.push("foreign-anr");
  // Gboard's tutorial excuses a run only if it showed although the client had tried to keep it away.
  if (trace.some(({ kind }) => kind === "tutorial")) fatal.push("stylus-tutorial", "settings-refused");
  const dumps = trace.some(({ via }) => via === "uiautomator");
  const neverIdle = trace.some(
    ({ kind, name, activity }) =>
      name === "drifting-row" || (kind === "screen" && activity.endsWith(".PlayerActivity")),
  );
  const [first, second] = trace.filter(({ id }) => id === "double_target");
  const noDoubleTap =
    second && (second.at - first.at <= DOUBLE_TAP_MS.min || second.at - first.at >= DOUBLE_TAP_MS.max);
  return Boolean(struck(trace, fatal) || (dumps && neverIdle) || noDoubleTap);
}

function judgeTime({ trace, startedAt, endedAt }) {
  const lost = struck(trace, DEVICE_LOST);
  const death = lost ? undefined : trace.find(isDeath);
  const unseenMs =
    (death?.cause === "anr" ? ANR_MS : 0) +
    (struck(trace, ["hang"]) ? FAILING_READS_MS : 0) +
    (struck(trace, ["slow-command"]) ? SLOW_COMMAND_MS : 0);
  const after = ({ at }) => endedAt - Math.max(at, startedAt);
  return [
    endedAt - startedAt >= RUN_LIMIT_MS && `no verdict in ${RUN_LIMIT_MS} ms`,
    lost && after(lost) > LOST_DEVICE_MS && `the verdict came ${after(lost)} ms after the device was lost`,
    death && after(death) > CRASH_MS + unseenMs && `the verdict came ${after(death)} ms after the app's end`,
  ]
    .filter(Boolean)
    .map((why) => ["hang", why]);
}
