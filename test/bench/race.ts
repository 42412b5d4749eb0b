// `verify` beside its peers, from a cold launch of the app.
import { SHOP } from "../support/virtual.ts";
import { startPeer } from "./agent-device.ts";
import { interleave, matching, medians } from "./measure.ts";
import { printTable, progress, range, seconds, target } from "./output.ts";
import { startPlainLoop } from "./plain-loop.ts";
import { audit } from "./race-audit.ts";
import { RACE_JOURNEYS, TOUR } from "./race-journeys.ts";
import { startOurs } from "./taphound.ts";

/** Long enough for the launcher to be at rest again. */
const REST_MS = 400;

/** `each` and `form` bound one Journey's share of the peer's waiting, and `all` the share of their sum. */
const GOALS = { each: 0.5, form: 0.7, all: 0.45 };
export const DEVICES = {
  emulator: { options: { profile: "emulator" }, goals: GOALS },
  phone: { options: { profile: "emulator", phone: true }, goals: GOALS },
  remote: { options: { profile: "remote", phone: true }, goals: GOALS },
  slow: { options: { profile: "slow" }, goals: { each: 0.8 } },
};
const OPENING = { name: "opening", steps: TOUR.steps.slice(0, 5) };

/** Times one replay, and audits it. */
export async function heat({ virtual, replay }, journey) {
  await virtual.shell(`pm clear ${SHOP}`);
  virtual.device.filler = journey.filler;
  await Bun.sleep(REST_MS);
  const [first, startedAt] = [virtual.device.trace.length, Date.now()];
  await replay(journey);
  const endedAt = Date.now();
  const trace = virtual.device.trace.slice(first);
  const { launchedAt, actedAt } = audit(journey, trace);
  return {
    ms: endedAt - startedAt,
    beforeMs: launchedAt - startedAt,
    afterMs: endedAt - actedAt.at(-1),
    reads: trace.filter(({ kind }) => kind === "read").length,
    movingTaps: trace.filter(({ kind, moving }) => kind === "tap" && moving).length,
  };
}

/** Races `contestants`, by name, adds their rows to `rows`, and gives their median times. */
async function compete(journey, contestants, runs, rows) {
  const entries = Object.entries(contestants);
  const samples = await interleave(
    runs,
    entries.map(([name, contestant]) => async () => {
      await contestant.prepare?.(journey);
      const result = await heat(contestant, journey).catch((error) => {
        throw new Error(`${name} failed the ${journey.name}: ${error.message}`);
      });
      progress(`${journey.name}, ${name}: ${seconds(result.ms)}`);
      return result;
    }),
  );
  return entries.map(([name], at) => {
    const { ms, beforeMs, afterMs, reads, movingTaps } = medians(samples[at]);
    rows.push({
      Journey: `${journey.name} (the app's own time: ${seconds(journey.ownMs)})`,
      Contestant: name,
      Total: seconds(ms),
      Range: range(samples[at], seconds),
      "Above the app's own": seconds(ms - journey.ownMs),
      "Before the launch": seconds(beforeMs),
      "After the last input": seconds(afterMs),
      "Tree reads": reads,
      "Taps on a moving target": movingTaps,
    });
    return ms;
  });
}

/** Each contestant has its own device, on which an untimed replay first installs its helpers. */
export async function race(device, { binary, runs, only }) {
  const { options, goals } = DEVICES[device];
  await using ours = await startOurs(binary, options);
  await using peer = await startPeer(options);
  const contestants = { TapHound: ours, "agent-device, warm": peer };
  await Promise.all(Object.values(contestants).map((contestant) => heat(contestant, OPENING)));

  const [rows, targets, sum] = [[], [], { ours: 0, peer: 0 }];
  const goal = (name, ratio, limit) =>
    targets.push(target(`verify, ${device}, ${name}: waiting / the peer's`, ratio, limit));
  for (const journey of matching(RACE_JOURNEYS, only)) {
    const [oursMs, peerMs] = (await compete(journey, contestants, runs, rows)).map((ms) => ms - journey.ownMs);
    goal(journey.name, oursMs / peerMs, goals[journey.name] ?? goals.each);
    sum.ours += oursMs;
    sum.peer += peerMs;
  }
  if (goals.all) goal("all Journeys", sum.ours / sum.peer, goals.all);
  printTable(`Race: ${device}, median of ${runs}`, rows);
  return targets;
}

export async function dumpRace({ binary, runs }) {
  await using ours = await startOurs(binary, { profile: "emulator" }, { backend: "system-uiautomator" });
  await using loop = await startPlainLoop({ profile: "emulator" });
  const rows = [];
  const [oursMs, loopMs] = await compete(TOUR, { TapHound: ours, "a plain loop": loop }, runs, rows);
  printTable(`Race with uiautomator dump, median of ${runs}`, rows);
  return [target("verify on system-uiautomator: whole time / the plain loop's", oursMs / loopMs, 1 / 3)];
}
