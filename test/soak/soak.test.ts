import { expect, test } from "bun:test";
import { BUGS, FAULTS } from "../../src/virtual/options.ts";
import { JOURNEYS } from "./journeys.ts";
import { judge } from "./judge.ts";
import { OWN_FAULTS, planOf } from "./plan.ts";
import { runPlan } from "./run.ts";
import { describeResult, describeTrace, soak } from "./soak.ts";

const PLANS = Array.from({ length: 2_000 }, (_, at) => planOf(at + 1));

// These take seconds of waiting or of CPU, or need two taps within 300 ms, which a busy machine cannot promise.
const isQuick = ({ profile, journey, has }) =>
  profile === "instant" &&
  !/player|video|never-rests|double-tap|store-at-once/.test(journey.name) &&
  !["adb-hang", "device-hang", "dying-dumps", "automation-held", "log-flood", "stalls"].some(has);

test.concurrent("a slice of the soak has no finding", async () => {
  const seeds = PLANS.filter(isQuick)
    .slice(0, 24)
    .map(({ seed }) => seed);
  const results = [];
  await soak(seeds, 12, (result) => void results.push(result));
  const failing = results.filter(({ findings }) => findings.length > 0);
  expect(failing.map((result) => `${describeResult(result)}\n${describeTrace(result)}`).join("\n\n")).toBe("");
  expect(new Set(results.map(({ run }) => run.exitCode))).toEqual(new Set([0, 1, 3]));
});

test.concurrent("the judge finds each kind of fault in a run that was tampered with", async () => {
  const plan = PLANS.find(
    (each) => isQuick(each) && each.journey.name === "add-one" && !each.bug && each.faults.length === 0,
  );
  const run = await runPlan(plan);
  const tap = run.trace.find(({ kind }) => kind === "tap");
  const inPlaceOfTap = (...events) => ({ trace: run.trace.flatMap((event) => (event === tap ? events : [event])) });
  const found = (change) => [...new Set(judge(plan, { ...run, ...change }).findings.map(({ kind }) => kind))];
  const failed = (exitCode, code) => ({ exitCode, failure: { code } });

  expect(found({})).toEqual([]);
  expect(found(inPlaceOfTap())).toEqual(["false pass"]);
  expect(found(inPlaceOfTap(tap, { kind: "bug", name: "wrong-text" }))).toEqual(["false pass"]);
  expect(found({ truth: { ...run.truth, cart: [] } })).toEqual(["false pass"]);
  expect(found(inPlaceOfTap(tap, { ...tap }))).toContain("repeated action");
  expect(found(inPlaceOfTap({ ...tap, id: "delete_item" }))).toContain("misplaced action");
  expect(found(inPlaceOfTap({ ...tap, movingBy: 30 }))).toEqual(["misplaced action"]);
  expect(found({ endedAt: run.startedAt + 120_000 })).toEqual(["hang"]);
  expect(found(failed(1, "LOCATOR_NOT_FOUND"))).toEqual(["healthy app blamed"]);
  expect(found(failed(3, "UI_SNAPSHOT_FAILED"))).toEqual(["gave up without a reason"]);
  expect(found(failed(4, "INTERNAL_ERROR"))).toEqual(["wrong exit code or cause"]);
  expect(found({ leftovers: ["the helper runs"] })).toEqual(["leftover"]);
});

test("2,000 seeds reach every Journey, bug and fault", () => {
  const reached = new Set(
    PLANS.flatMap(({ journey, bug, faults }) => [journey.name, bug, ...faults.map(({ name }) => name)]),
  );
  const all = [...JOURNEYS.map(({ name }) => name), ...BUGS, ...FAULTS, ...OWN_FAULTS];
  expect(all.filter((name) => !reached.has(name))).toEqual([]);
});
