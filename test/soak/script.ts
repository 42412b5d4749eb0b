// A script is the input that the device must receive for a Journey. Each entry accepts the events of one action.

export const INPUT = ["tap", "longPress", "swipe", "drag", "key", "text"];
export const KEY = { home: 3, back: 4, volumeUp: 24, enter: 66 };
export const ERASING_KEYS = [67, 112];
const MOVE_END = 123;

const once = (name, accepts) => ({ name, accepts, least: 1, most: 1 });

export const tapOn = (target, label = undefined) => ({
  ...once(
    `a tap on ${target ?? ""} ${label ?? ""}`.trim(),
    (event) =>
      event.kind === "tap" &&
      event.via === "touch" &&
      event.handled &&
      (target instanceof RegExp ? target.test(event.id) : event.id === target) &&
      (label === undefined || event.label === label),
  ),
  pause: "before",
});
export const key = (name) => ({
  ...once(`the key ${name}`, (event) => event.kind === "key" && event.keyCode === KEY[name]),
  pause: "before",
});
export const gesture = (kind, target) =>
  once(`a ${kind} on ${target}`, (event) => event.kind === kind && event.id === target);
export const swipes = { ...once("swipes", ({ kind, window }) => kind === "swipe" && window === "app"), most: 100 };
export const screenshot = once("a screenshot", ({ kind }) => kind === "screenshot");

export const focusing = (field) => ({ ...tapOn(field), pause: undefined });

/**
 * Input that builds up `value` in `field`. Only a field that garbles may hold anything else on the way, or be erased.
 * A text may be set only to add characters that have no key, and the helper taps the field to do that.
 */
export const typing = (field, value, { garbles = false } = {}) => ({
  name: `${JSON.stringify(value)} in ${field}`,
  least: 1,
  most: 100,
  accepts(event) {
    if (event.kind === "tap") return event.via === "fill" && event.id === field;
    if (event.kind === "key") return event.keyCode === MOVE_END || (garbles && ERASING_KEYS.includes(event.keyCode));
    if (event.kind !== "text" || event.field !== field) return false;
    if (event.via === "fill" && /^$|[ -~]$/.test(event.text)) return false;
    return garbles ? event.value.length <= value.length : value.startsWith(event.value);
  },
  completedBy: (event) => event.value === value,
});

/** Input that types `value` in `field` and erases it again. The two look alike, so one entry takes both. */
export const typingAndErasing = (field, value) => ({
  name: `${JSON.stringify(value)} typed and erased in ${field}`,
  least: 2,
  most: 500,
  accepts: (event) => focusing(field).accepts(event) || typing(field, value, { garbles: true }).accepts(event),
});

/**
 * Follows the input that a device got through the input that it should get. `done` counts the entries that are complete,
 * and `stray` is the first event that was not due.
 */
export function follow(script, events) {
  let at = 0;
  let taken = [];
  const complete = () => {
    const entry = script[at];
    return Boolean(entry && taken.length >= entry.least && (!entry.completedBy || entry.completedBy(taken.at(-1))));
  };
  const done = () => at + Number(complete());
  for (const event of events) {
    if (script[at] && taken.length < script[at].most && script[at].accepts(event)) taken.push(event);
    else if (complete() && script[at + 1]?.accepts(event)) [at, taken] = [at + 1, [event]];
    else {
      const repeated = script.slice(0, at + Math.sign(taken.length)).some((entry) => entry.accepts(event));
      return { done: done(), stray: { event, repeated } };
    }
  }
  return { done: done() };
}
