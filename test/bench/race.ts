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
const SHARE_ABOVE_OWN_TIME = { emulator: 1 / 2, slow: 3 / 4 };
/** Two runs on the same device differ by this much. */
const SAME_SPEED = 1.02;
const OPENING = { name: "opening", steps: TOUR.steps.slice(0, 5) };

/** Times one replay, and audits it. */
export async function heat({ virtual, replay }, journey) {
  await virtual.shell(`pm clear ${SHOP}`);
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
export async function race(profile, { binary, runs, only }) {
  const journeys = matching(RACE_JOURNEYS, only);
  await using ours = await startOurs(binary, { profile });
  await using warm = await startPeer({ profile });
  await using stopped = profile === "emulator" ? await startPeer({ profile }) : undefined;
  const contestants = {
    TapHound: ours,
    "agent-device, warm": warm,
    ...(stopped && { "agent-device, nothing running": { ...stopped, prepare: stopped.stop } }),
  };
  await Promise.all(Object.values(contestants).map((contestant) => heat(contestant, OPENING)));

  const [rows, targets] = [[], []];
  for (const journey of journeys) {
    const [oursMs, warmMs, stoppedMs] = await compete(journey, contestants, runs, rows);
    const [name, above] = [`verify, ${journey.name}, ${profile}`, (oursMs - journey.ownMs) / (warmMs - journey.ownMs)];
    targets.push(
      target(`${name}: time above the app's own / warm agent-device's`, above, SHARE_ABOVE_OWN_TIME[profile]),
    );
    if (stopped)
      targets.push(target(`${name}: whole time / agent-device's with nothing running`, oursMs / stoppedMs, 1 / 2));
  }
  printTable(`Race on the ${profile} profile, median of ${runs}`, rows);
  return targets;
}

/** The default backend on each kind of device, and `resident` beside it. It needs no peer. */
export async function deviceRace({ binary, runs, only }) {
  await using emulator = await startOurs(binary, { profile: "emulator" });
  await using phone = await startOurs(binary, { profile: "emulator", phone: true });
  await using remote = await startOurs(binary, { profile: "remote", phone: true });
  await using resident = await startOurs(binary, { profile: "emulator" }, { backend: "resident" });
  const contestants = {
    "an emulator": emulator,
    "a phone": phone,
    "a remote phone": remote,
    "an emulator, with `resident`": resident,
  };
  await Promise.all(Object.values(contestants).map((contestant) => heat(contestant, OPENING)));
  const [rows, targets] = [[], []];
  for (const journey of matching(RACE_JOURNEYS, only)) {
    const [emulatorMs, phoneMs, , residentMs] = await compete(journey, contestants, runs, rows);
    targets.push(
      target(`verify, ${journey.name}: a phone / an emulator`, phoneMs / emulatorMs, SAME_SPEED),
      target(`verify, ${journey.name}: the driver / resident`, emulatorMs / residentMs, 1),
    );
  }
  printTable(`The default backend on each kind of device, median of ${runs}`, rows);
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
