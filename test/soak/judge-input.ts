// Compares the input that a device received with the script.
import { SHOP } from "../support/virtual.ts";
import { describeEvent } from "./describe.ts";
import { ERASING_KEYS, follow, INPUT } from "./script.ts";
import { leavesOf, scriptOf } from "./steps.ts";

/** The end of a slide creeps by a pixel or two. */
const STILL_PIXELS = 4;
/** Over a remote link, a request that arrives this soon after a read began was sent before its answer came. */
const REMOTE_READ_MS = 125;
const TAKE_THE_SCREEN = ["screen-off", "locked", "foreign-anr", "save-password"];

export const isDeath = ({ kind, packageName }) => kind === "crash" && packageName === SHOP;
export const struck = (trace, names) => trace.find(({ kind, name }) => kind === "fault" && names.includes(name));

/**
 * Beside the findings, gives how many entries of the script are `done`, the first that is `missing` and the `last` input.
 * No client can prevent two kinds of stray input, so they are no finding:
 *   overtaken  the app died or was covered between the last read and the input
 *   displaced  the target moved between the last read and the touch
 */
export function judgeInput({ steps, profile }, { trace }) {
  const script = scriptOf(steps);
  const { events: received, blind } = inputOf(trace, script, profile === "remote" ? REMOTE_READ_MS : 0);
  const events = withoutLostText(received, blind);
  const { done, stray } = follow(script, events);
  const due = script[done];
  const strayOvertaken = Boolean(stray && events.slice(events.indexOf(stray.event)).every((event) => blind.has(event)));
  const overtaken = strayOvertaken || events.length < received.length;
  const displaced = Boolean(
    stray?.event.aimedAt && due?.accepts({ ...stray.event, ...stray.event.aimedAt, handled: true }),
  );
  const findings = events
    .filter((event) => (event.movingBy > STILL_PIXELS || event.seenGliding) && !blind.has(event))
    .map((event) => ["misplaced action", `${describeEvent(event)} came during a movement`]);
  if (stray && !strayOvertaken && !displaced) {
    const kind = stray.repeated ? "repeated action" : "misplaced action";
    findings.push([kind, `${describeEvent(stray.event)}, when ${due?.name ?? "nothing"} was due`]);
  }
  const starts = judgeStarts(steps, trace);
  if (starts.extra > 0) findings.push(["repeated action", `the app was started ${starts.extra} more times than asked`]);
  const missing = due?.name ?? (starts.extra < 0 ? "a cold start" : undefined);
  return { findings, done, missing, overtaken, displaced, last: events.at(-1) };
}

/** The events that stand for steps, and those among them that came after the screen was taken and before a new read. */
function inputOf(trace, script, readLagMs) {
  const lastMove = trace.findLast(({ kind }) => kind === "read" || INPUT.includes(kind));
  const dismissal = struck(trace, ["foreign-anr"]) && trace.find(({ id }) => id === "aerr_wait");
  let runGoesOn = lastMove !== undefined;
  /** From when input can have been sent in knowledge that the screen was taken. */
  let knownAt = -Infinity;
  let requestedAt;
  const events = [];
  const blind = new Set();
  for (const event of trace) {
    if (event.kind === "read") knownAt = Math.min(knownAt, readLagMs ? event.at + readLagMs : -Infinity);
    else if (isDeath(event) || struck([event], TAKE_THE_SCREEN)) knownAt = Infinity;
    if (event.kind === "driver") requestedAt = event.at;
    if (event === lastMove) runGoesOn = false;
    // A screenshot that no read or input follows is the run's evidence, and no step's.
    const isStep = event.kind === "screenshot" && runGoesOn && script[follow(script, events).done]?.accepts(event);
    if (event === dismissal || event.systemDialog === "warning" || !(INPUT.includes(event.kind) || isStep)) continue;
    events.push(event);
    if ((requestedAt ?? event.at) < knownAt) blind.add(event);
  }
  return { events, blind };
}

/**
 * Text that was overtaken reaches no field. Text is read back, so the client may then erase the field and type it again.
 * This leaves out the lost text and that erasing.
 */
function withoutLostText(events, blind) {
  let lost = false;
  return events.filter((event) => {
    lost = event.kind === "text" ? blind.has(event) && !event.field : lost && ERASING_KEYS.includes(event.keyCode);
    return !lost;
  });
}

function judgeStarts(steps, trace) {
  // Bringing back an app that has died starts it.
  if (trace.some(isDeath)) return { extra: 0 };
  const asked = 1 + leavesOf(steps).filter(({ fields }) => fields.action === "relaunch" && !fields.keepRunning).length;
  const cold = trace.filter(
    ({ kind, state, activity }) => kind === "launch" && state === "COLD" && activity.startsWith(SHOP),
  );
  // A start whose process Android killed never reached the app, so it may be made again.
  const lost = trace.filter(({ kind }) => kind === "lostStart");
  return { extra: cold.length - lost.length - asked };
}
