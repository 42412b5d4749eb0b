// Scripted screens for the engine's rules. No clock runs: a sample's time is whatever the script says.
import * as v from "valibot";
import { ExpectationSchema } from "../../src/journey/expectation-schema.ts";
import { watchExpectation } from "../../src/replay/expectations/index.ts";
import { extend } from "../../src/replay/rules/timeline.ts";
import { APP, node, screenFrom, screenWith, window } from "./screens.ts";

export const IDLE = { strategy: "layoutDiff", stablePolls: 3, pollIntervalMs: 100, timeoutMs: 15_000 };

/** How a backend reads: one read takes `readMs`, and a dump first waits for `quietMs` of quiet. */
export const FAST = { readMs: 20, quietMs: 0 };
export const SLOW = { readMs: 400, quietMs: 0 };
export const DUMP = { readMs: 2000, quietMs: 1000 };

/** An element that fills the row of 100 pixels with this number. */
export const row = (at, attributes) => node({ at: [0, at * 100, 1000, at * 100 + 100], ...attributes });

/** A page of rows, each a text or an element's attributes. */
export const page = (...rows) =>
  screenWith(rows.map((item, at) => (item ? row(at, typeof item === "string" ? { text: item } : item) : "")));

/** A modal dialog. Android does not list the page behind it. */
export const dialog = (text, at = [100, 800, 900, 1200]) =>
  screenFrom(window(1, true, { at }, node({ text, clickable: true, at: [at[0], at[1], at[2], at[1] + 100] })));

/** A screen of another Activity, or of another app. */
export const on = (activity, screen, packageName = APP) => ({ screen, foreground: { packageName, activity } });

/**
 * Timelines from `from` on. `script` maps each time to what shows from then on, or to a function of the time. The
 * action is at 0, and `null` is a time in which reads fail.
 */
export function* timelines(script, { from = 0, until = 40_000, backend = FAST, previous, idle = IDLE, drawing } = {}) {
  const times = Object.keys(script).map(Number);
  let seen = previous;
  let afterGap = false;
  for (let readFrom = from; readFrom + backend.readMs <= until; readFrom += backend.readMs) {
    const readUntil = readFrom + backend.readMs;
    const at = backend.quietMs ? readUntil : readFrom;
    const entry = script[Math.max(...times.filter((time) => time <= at))];
    const shown = typeof entry === "function" ? entry(at) : entry;
    if (!shown) {
      afterGap = true;
      continue;
    }
    const sample = {
      ...(shown.screen ? shown : on("Main", shown)),
      ...backend,
      readFrom,
      readUntil,
      begunAt: readFrom,
    };
    seen = extend(seen, sample, { actedAt: readFrom < 0 ? -60_000 : 0, idle, afterGap, drawing: drawing?.(readUntil) });
    afterGap = false;
    yield seen;
  }
}

/** The timeline as it stood when the action was sent. */
export function beforeAction(script, backend = FAST) {
  return [...timelines(script, { from: -4000, until: 0, backend })].at(-1);
}

/** The first time at which `rule` gives an answer, with that answer. */
export function firstAnswer(script, rule, options = {}) {
  for (const seen of timelines(script, options)) {
    const answer = rule(seen);
    if (answer) return [answer, seen.latest.readFrom];
  }
  return ["never"];
}

/** The real check of an expectation. `log` writes a line of the app's. */
export async function checkOf(expectation) {
  let take;
  const listen = async (_filter, listener) => {
    take = listener;
    return { heard: () => true, stop() {} };
  };
  const check = watchExpectation(v.parse(ExpectationSchema, expectation), {
    app: { log: { listen } },
    toastWindow: () => ({ since: 0 }),
  });
  await check.listen?.();
  let cameAt;
  const log = (message, at) => {
    take?.({ level: "I", body: `${expectation.tag}: ${message}` });
    if (take && !cameAt) cameAt = at;
  };
  return { ...check, cameAt: () => cameAt, log };
}

export const sees = (text, more = {}) => ({ type: "element", locator: { text }, ...more });
export const absent = (text, more = {}) => sees(text, { absent: true, ...more });
