// Builders for a soak step:
//   fields    the step as the Journey file has it
//   sends     its entries of the script
//   inner     the steps of a group
//   refusal   it asks for something false or impossible, so the run must fail here with one of these codes
//   attached  it relies on what the step before left, so no step may be put between them
//   underDialog  a system dialog hides the app when it begins, so no group may begin with it
import { activity, id } from "../support/journeys.ts";
import { focusing, key, tapOn, typing } from "./script.ts";

export const sees = (locator, more = {}) => ({ type: "element", locator, ...more });
export const says = (resourceId, text) => sees(id(resourceId), { text });
export const misses = (resourceId, more = {}) => sees(id(resourceId), { absent: true, ...more });
export const logs = (tag, pattern, more = {}) => ({ type: "logcat", tag, pattern, ...more });
export const on = (screen) => ({ before: activity(screen) });
export const to = (screen) => ({ after: activity(screen) });

/** Sets where the app may pause after the step's last input: `before` it reacts, `midway` too, or with `none` nowhere. */
export const pausing = (pause, { sends, ...rest }) => ({
  ...rest,
  sends: sends.map((entry, at) => (entry.pause && at === sends.length - 1 ? { ...entry, pause } : entry)),
});

export const step = (fields, ...sends) =>
  pausing(fields.expect ? "midway" : "before", { fields, sends, attached: fields.action === "wait" });

export const attached = (built) => ({ ...built, attached: true });

/**
 * A false expectation gives the client nothing to wait for, so the app does not pause midway: it could then show its
 * fault later than any client would look.
 */
export const refused = (codes, built, pause = "before") => ({ ...pausing(pause, built), refusal: [codes].flat() });

export const click = (target, more = {}) => step({ action: "click", locator: id(target), ...more }, tapOn(target));

export const press = (name, more = {}) => step({ action: "pressKey", key: name, ...more }, key(name));

export const back = (more = {}) => step({ action: "back", ...more }, key("back"));

export const open = (screen, more = {}) =>
  click(`open_${screen.toLowerCase()}`, { activity: { ...on("Home"), ...to(screen) }, ...more });

export const type = (field, text, { value = text, garbles = false } = {}) =>
  step({ action: "inputText", locator: id(field), text }, focusing(field), typing(field, value, { garbles }));

/** A group whose condition holds. */
export const group = (when, inner, more = {}) => ({
  fields: { action: "group", when, steps: inner.map(({ fields }) => fields), ...more },
  sends: inner.flatMap(({ sends }) => sends),
  inner,
});

/** The steps that act, with the groups around them taken away. */
export const leavesOf = (steps) => steps.flatMap((each) => (each.inner ? leavesOf(each.inner) : [each]));

export const scriptOf = (steps) => steps.flatMap(({ sends }) => sends);
