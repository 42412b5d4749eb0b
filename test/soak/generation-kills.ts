/**
 * Kills `generation step`, `confirm` and `finalize` at seeded moments, and checks what each kill leaves behind.
 *
 *   TAPHOUND_TEST_BINARY=dist/taphound nice bun test/soak/generation-kills.ts --count 500 --seed 1 --parallel 4
 */
import { expect } from "bun:test";
import { existsSync, readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sha256 } from "../../src/platform/hash.ts";
import { loadJourney } from "../../src/workspace/journeys/file.ts";
import { generationRig } from "../generation/rig.ts";
import { click, id, open } from "../support/journeys.ts";

const KILLS_A_SESSION = 3;

function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
}

/**
 * A kill by the clock alone would hardly ever fall between two writes, so most are set off by the device or the disk:
 * some milliseconds after a tap, or after one of the files that `marks` match has changed.
 */
async function killed(rig, args, stdin, { random, usualMs, marks }) {
  const { child, done } = rig.spawn(args, stdin);
  const timers = [];
  const killIn = (ms) => (ms < 1 ? child.kill("SIGKILL") : timers.push(setTimeout(() => child.kill("SIGKILL"), ms)));
  const [how, share, mark] = [random(), random(), marks[Math.floor(random() * marks.length)]];
  const folders = [join(rig.statePath(), ".."), ".taphound/journeys"].map((path) => join(rig.project.path, path));
  const watchers = folders.map((folder) =>
    watch(folder, { recursive: true }, (_, name) => how >= 0.5 && mark.test(name ?? "") && killIn(share ** 3 * 12)).on(
      "error",
      () => {},
    ),
  );
  if (how < 0.35) killIn(share * usualMs);
  else if (how < 0.5) rig.device.onEvent = ({ kind }) => kind === "tap" && killIn(share ** 2 * 300);
  await done;
  rig.device.onEvent = undefined;
  for (const watcher of watchers) watcher.close();
  for (const timer of timers) clearTimeout(timer);
  return child.signalCode === "SIGKILL";
}

async function timed(work) {
  const from = performance.now();
  await work;
  return performance.now() - from;
}

async function statusOf(rig) {
  const status = await rig.do("status");
  expect(status.verdict).toBe("inspected");
  return status;
}

/** Kills a command that taps `target`, then sends the very same command again, as a caller who saw no answer would. */
async function killAction(rig, target, args, stdin, aim) {
  const before = await statusOf(rig);
  const taps = () => rig.tapped().filter((name) => name === target).length;
  const tapsBefore = taps();
  const hit = await killed(rig, args, stdin, { ...aim, marks: [/state\.json/, /^state\.json$/, /snapshots/, /steps/] });
  const after = await statusOf(rig);
  const done = after.candidateStepCount === before.candidateStepCount + 1;
  const reads = after.state === "recoveryRequired" ? after.state : done ? "done" : "before";
  if (reads === "before") expect(after).toEqual(before);
  if (reads === "done") expect(after).toMatchObject({ state: "active", inFlight: null, pendingConfirmation: null });

  const again = await rig.run(args, stdin);
  if (reads === "before") expect(again.verdict).toBe("succeeded");
  else
    expect(again.verdict).toMatch(reads === "done" ? /SNAPSHOT_STALE|RISK_CONFIRMATION_REQUIRED/ : /RECOVERY_REQUIRED/);
  if (reads === "recoveryRequired") {
    expect(after.inFlight.confirmation?.challengeId).toBe(before.pendingConfirmation?.challengeId);
    expect(await rig.do("recover", "--decision", "retry")).toMatchObject({ actionMayHaveExecuted: true });
  }
  expect((await rig.do("observe", "--compact")).verdict).toBe("observed");
  expect(reads === "recoveryRequired" ? [0, 1] : [1]).toContain(taps() - tapsBefore);
  return hit && reads;
}

function expectWhole(rig, output) {
  expect(loadJourney(join(rig.project.path, output)).provenance).toBe("published");
  const bundle = join(rig.project.path, ".taphound/build/generations", rig.id);
  const { files } = rig.read(join(bundle, "manifest.json"));
  const present = readdirSync(bundle, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.name.startsWith(".state.json."),
  );
  expect(present).toHaveLength(files.length + 2);
  for (const file of files) expect(sha256(readFileSync(join(bundle, file.path)))).toBe(file.sha256);
}

async function killFinalize(rig, aim) {
  const output = `.taphound/journeys/${rig.id}.json`;
  const args = rig.words("finalize", "--output", output);
  const exists = (path) => existsSync(join(rig.project.path, path));
  const before = await statusOf(rig);
  const tapsBefore = rig.tapped().length;
  const marks = [/state\.json/, /verification/, /verified/, /^meta/, /^manifest/, /publishing/, /\.meta\.json$/];
  const hit = await killed(rig, args, undefined, { ...aim, marks });
  if (exists(output)) expect(loadJourney(join(rig.project.path, output)).provenance).toBe("published");

  const after = await statusOf(rig);
  const published = after.publication.status === "published";
  const reads = after.state === "recoveryRequired" ? after.state : published ? "done" : "before";
  const parts = [output, output.replace(/json$/, "meta.json"), `.taphound/build/generations/${rig.id}`];
  expect(parts.map(exists)).toEqual([published, published, published]);
  if (reads === "before") expect([after, rig.tapped().length]).toEqual([before, tapsBefore]);
  if (reads === "recoveryRequired") {
    expect((await rig.run(args)).verdict).toMatch(/RECOVERY_REQUIRED/);
    expect(rig.tapped().length - tapsBefore).toBeLessThanOrEqual(before.candidateStepCount);
    expect((await rig.do("recover", "--decision", "retry")).verdict).toBe("recovered");
  }
  const again = await rig.run(args);
  expect([again.verdict, again.replayed]).toEqual(["verified", !published]);
  expectWhole(rig, output);
  expect(readdirSync(join(rig.project.path, ".taphound/journeys")).filter((name) => name.startsWith("."))).toEqual([]);
  expect(rig.device.truth()).toMatchObject({ automation: undefined, forwards: [] });
  return hit && reads;
}

/** One session with a kill of each command. It gives how each left the session, or false where the kill came too late. */
async function session(rig, seed) {
  const random = randomFrom(seed);
  expect((await rig.start()).verdict).toBe("started");
  const aim = { random, usualMs: await timed(rig.add(open("Gestures"))) };
  const stepArgs = rig.words("step", "--input", "-", "--compact");
  const step = await killAction(rig, "double_target", stepArgs, rig.envelope(click(id("double_target"))), aim);
  const { challenge } = await rig.propose(click(id("long_target")));
  const confirmArgs = rig.words("confirm", "--challenge", challenge.challengeId, "--decision", "approve", "--compact");
  const confirm = await killAction(rig, "long_target", confirmArgs, undefined, aim);
  return { step, confirm, finalize: await killFinalize(rig, { random, usualMs: 3 * aim.usualMs }) };
}

/** Runs sessions until `count` kills have hit a running command. */
export async function killGenerations({ count, seed, parallel, progress = (_line) => {} }) {
  const result = { kills: 0, outcomes: {}, failures: [] };
  let sessions = 0;
  let running = 0;
  const worker = async () => {
    await using rig = await generationRig({ config: { riskyWords: ["long"], idle: { stablePolls: 1 } } });
    while (result.kills + running * KILLS_A_SESSION < count && result.failures.length < 10) {
      const own = seed * 100_003 + sessions++;
      running++;
      try {
        for (const [command, reads] of Object.entries(await session(rig, own))) {
          if (!reads) continue;
          result.kills++;
          result.outcomes[`${command}: ${reads}`] = (result.outcomes[`${command}: ${reads}`] ?? 0) + 1;
        }
      } catch (error) {
        result.failures.push(`session seed ${own}: ${error.stack}`);
        progress(result.failures.at(-1));
      }
      running--;
      rig.output = "";
      progress(`${result.kills}/${count} kills, ${result.failures.length} failures`);
    }
  };
  await Promise.all(Array.from({ length: parallel }, worker));
  return result;
}

if (import.meta.main) {
  const option = (fallback) => ({ type: "string", default: String(fallback) });
  const { values } = parseArgs({ options: { count: option(500), seed: option(1), parallel: option(4) } });
  const numbers = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
  const result = await killGenerations({ ...numbers, progress: console.error });
  console.log(JSON.stringify(result, null, 2));
  process.exit(result.failures.length > 0 ? 1 : 0);
}
