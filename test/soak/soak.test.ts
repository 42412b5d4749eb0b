import { expect, test } from "bun:test";
import { BUGS, FAULTS, LAUNCH_FAULTS } from "../../src/virtual/options.ts";
import { describeResult, describeTrace } from "./describe.ts";
import { OWN_FAULTS } from "./faults.ts";
import { JOURNEYS } from "./journeys.ts";
import { APART, judge } from "./judge.ts";
import { FEATURES, planOf } from "./plan.ts";
import { RUN_LIMIT_MS, runPlan } from "./run.ts";
import { soak } from "./soak.ts";
import { leavesOf } from "./steps.ts";
import { sweepPlans } from "./sweep.ts";

const PLANS = Array.from({ length: 2_000 }, (_, at) => planOf(at + 1));
const SLOW_FAULTS = [
  "hang",
  "driver-hang",
  "adb-hang",
  "device-hang",
  "dying-dumps",
  "automation-held",
  "log-flood",
  "stalls",
];

// The others take many seconds of waiting or of CPU, or need two taps within 300 ms, which a busy machine cannot promise.
const isQuick = ({ profile, journey, steps, faults }) =>
  profile === "instant" &&
  leavesOf(steps).length <= 6 &&
  !/player|video|never-rests|double-tap|store-at-once/.test(journey.name) &&
  !faults.some(({ name }) => [...SLOW_FAULTS, ...LAUNCH_FAULTS].includes(name));

test.concurrent("a slice of the soak has no finding", async () => {
  const results = [];
  const quick = PLANS.filter(isQuick);
  // Each new fault changes the draw, so the first seeds need not have an exit 3.
  const withoutApp = quick.findLast(({ faults }) => faults.some(({ name }) => name === "app-missing"));
  await soak([...quick.slice(0, 23), withoutApp], 24, (result) => void results.push(result));
  const failing = results.filter(({ findings }) => findings.length > 0);
  expect(failing.map((result) => `${describeResult(result)}\n${describeTrace(result)}`).join("\n\n")).toBe("");
  expect(new Set(results.map(({ run }) => run.exitCode))).toEqual(new Set([0, 1, 3]));
});

test.concurrent("the judge finds each kind of fault in a run that was tampered with", async () => {
  const plan = sweepPlans().find(({ journey }) => journey.name === "click Oslo");
  const run = await runPlan(plan);
  const tap = run.trace.findLast(({ kind }) => kind === "tap");
  const launch = run.trace.find(({ kind }) => kind === "launch");
  const inPlaceOfTap = (...events) => ({ trace: run.trace.flatMap((event) => (event === tap ? events : [event])) });
  const found = (...changes) => {
    const { findings, apart } = judge(plan, Object.assign({}, run, ...changes));
    return [...new Set(findings.map(({ kind }) => kind)), ...apart];
  };
  const failed = (exitCode, code) => ({ exitCode, failure: { code } });

  expect(found()).toEqual([]);
  expect(found(inPlaceOfTap())).toEqual(["false pass"]);
  expect(found(inPlaceOfTap(tap, { kind: "bug", name: "wrong-text" }))).toEqual(["false pass"]);
  expect(found({ truth: { ...run.truth, texts: {} } })).toEqual(["false pass"]);
  expect(found(inPlaceOfTap(tap, { ...tap }))).toEqual(["repeated action"]);
  expect(found(inPlaceOfTap(tap, launch))).toEqual(["repeated action"]);
  expect(found(inPlaceOfTap({ ...tap, label: "Bergen" }))).toContain("misplaced action");
  expect(found(inPlaceOfTap({ ...tap, movingBy: 30 }))).toEqual(["misplaced action"]);
  expect(found({ endedAt: run.startedAt + RUN_LIMIT_MS })).toEqual(["hang"]);
  expect(found(failed(1, "LOCATOR_NOT_FOUND"))).toEqual(["healthy app blamed"]);
  expect(found(failed(3, "UI_SNAPSHOT_FAILED"))).toEqual(["gave up without a reason"]);
  expect(found(failed(4, "INTERNAL_ERROR"))).toEqual(["wrong exit code or cause"]);
  expect(found({ leftovers: ["the helper runs"] })).toEqual(["leftover"]);

  const fault = (name) => ({ trace: [{ kind: "fault", name }, ...run.trace] });
  expect(found(inPlaceOfTap(tap, { kind: "lostStart" }, launch))).toEqual([]);
  expect(found(fault("no-first-frame"))).toEqual(["false pass"]);
  expect(found(fault("no-first-frame"), failed(3, "DEVICE_UNAVAILABLE"))).toEqual(["wrong exit code or cause"]);
  expect(found(fault("slow-first-frame"), failed(1, "APP_LAUNCH_FAILED"))).toEqual(["healthy app blamed"]);
  expect(found(fault("logging-off"), failed(3, "COLLECTION_FAILED"))).toEqual(["gave up without a reason"]);

  const tutorial = (...faults) => ({ trace: [...faults, { kind: "tutorial" }, ...run.trace] });
  const gaveUp = failed(3, "INPUT_UNAVAILABLE");
  expect(found(tutorial({ kind: "fault", name: "settings-refused" }), gaveUp)).toEqual([]);
  expect(found(tutorial(), gaveUp)).toEqual(["gave up without a reason"]);
  expect(found(fault("stylus-tutorial"), gaveUp)).toEqual(["gave up without a reason"]);

  const lostText = [{ kind: "text", text: "x" }, { kind: "key", keyCode: 67 }, { kind: "read" }];
  expect(found(inPlaceOfTap({ kind: "fault", name: "foreign-anr" }, ...lostText, tap))).toEqual([APART.overtaken]);
  expect(found(inPlaceOfTap(...lostText, tap))).toContain("misplaced action");

  const displaced = inPlaceOfTap({ ...tap, label: "Bergen", aimedAt: { id: tap.id, label: "Oslo" } });
  const doubting = { exitCode: 3, report: { primaryFailure: { message: "The touch is in doubt." } } };
  expect(found(displaced, doubting)).toEqual([APART.inDoubt]);
  expect(found(displaced)).toEqual(["false pass"]);
  expect(found(displaced, failed(1, "EXPECT_ELEMENT_FAILED"))).toEqual(["healthy app blamed"]);
  expect(found(displaced, failed(3, "UI_SNAPSHOT_FAILED"))).toEqual(["gave up without a reason"]);
  expect(found(doubting)).toEqual(["gave up without a reason"]);
});

test("2,000 seeds reach every Journey, bug and fault, and every pair of features", () => {
  const reached = new Set(
    PLANS.flatMap(({ journey, bug, faults }) => [journey.name, bug, ...faults.map(({ name }) => name)]),
  );
  const all = [...JOURNEYS.map(({ name }) => name), ...BUGS, ...FAULTS, ...OWN_FAULTS];
  // The soak's projects have no baseline to show a colour, and its steps stay in the shop.
  expect(all.filter((name) => !reached.has(name))).toEqual(["wrong-colour", "broken-sign-in"]);

  const pairsOf = (names) => names.flatMap((one) => names.map((other) => `${one} + ${other}`));
  const pairs = new Set(PLANS.flatMap(({ features }) => pairsOf(features)));
  expect(pairsOf(FEATURES).filter((pair) => !pairs.has(pair))).toEqual([]);
});
