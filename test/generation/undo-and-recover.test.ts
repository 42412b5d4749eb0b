import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { killGenerations } from "../soak/generation-kills.ts";
import { activity, click, id, open, says, sees } from "../support/journeys.ts";
import { until } from "../support/virtual.ts";
import { inProcessRig } from "./in-process.ts";
import { generationRig, OUTPUT } from "./rig.ts";

const soon = (expectation) => ({ ...expectation, timeoutMs: 300 });

test.concurrent("a mistyped expectation needs recovery, and undo takes the attempt back", async () => {
  await using rig = await inProcessRig();
  await rig.start();
  await rig.add(open("Options"));
  const failed = await rig.propose(click(id("newsletter"), soon(says("orientation", "Upright"))));
  expect(failed.verdict).toMatch(/recoveryRequired 1 EXPECT_ELEMENT_FAILED/);
  expect(existsSync(failed.screenshotPath)).toBe(true);
  expect((await rig.do("status")).recovery).toMatchObject({ available: true, kind: "step", attemptOutcome: "failed" });
  for (const refused of [rig.do("observe"), rig.do("archive"), rig.finalize()]) {
    expect((await refused).verdict).toMatch(/error 1 RECOVERY_REQUIRED/);
  }
  const undone = await rig.do("undo", "--outline");
  expect(undone).toMatchObject({ status: "undone", candidateStepCount: 1, dropped: [], activity: activity("Options") });
  expect(undone.outline.find((line) => line.includes("newsletter"))).toContain("unchecked");
  expect((await rig.add(click(id("newsletter")))).stepIndex).toBe(1);
  expect(rig.device.events("screenshot")).toHaveLength(1);
});

test.concurrent("a finalize that fails on left-over data names the step, and the session can be repaired", async () => {
  await using rig = await generationRig();
  await rig.start();
  await rig.add(
    { action: "openLink", url: "shop://product/blue-shoes" },
    click(id("add_to_cart"), sees({ text: "In cart: 1" }, { timeoutMs: 1_500 })),
  );
  const detached = await rig.finalize("--detach");
  expect((await rig.do("observe")).verdict).toMatch(/FINALIZATION_IN_PROGRESS/);
  const { state, verification } = await rig.do("status", "--wait");
  expect([state, verification.status]).toEqual(["active", "failed"]);
  const { exitCode, failure } = rig.read(detached.outputPath);
  expect([exitCode, failure.code, failure.details.failedStep.stepIndex]).toEqual([1, "VERIFICATION_FAILED", 1]);
  expect(failure.hint).toMatch(/undo .*--steps 1.*--clear-state/);
  expect(failure.message).toContain(" at step 2, click");
  expect(failure.message).toContain('The nearest is text="In cart: 2"');
  expect(rig.read(failure.details.reportPath).status).toBe("failed");
  expect(existsSync(join(rig.project.path, OUTPUT))).toBe(false);
  expect(rig.device.events("clear")).toEqual([]);

  expect((await rig.approve(await rig.do("undo"))).verdict).toBe("undone");
  expect((await rig.finalize()).verdict).toBe("verified");
  expect(rig.read(OUTPUT).steps).toHaveLength(1);
});

test.concurrent("a crash fails the step, a lost device is the environment's fault, and Ctrl-C needs recovery", async () => {
  await using rig = await generationRig();
  await rig.start();
  await rig.add(open("Diagnostics"));
  expect((await rig.propose(click(id("crash_now")))).verdict).toMatch(/recoveryRequired 1 APP_CRASHED/);
  expect(await rig.do("recover", "--decision", "retry")).toMatchObject({
    actionMayHaveExecuted: true,
    previousAttemptOutcome: "failed",
  });

  const { child, done } = rig.spawn(rig.words("finalize", "--output", OUTPUT));
  rig.device.onEvent = ({ kind }) => kind === "tap" && child.kill("SIGINT");
  expect((await done).exitCode).toBe(4);
  expect(await rig.do("status")).toMatchObject({ state: "recoveryRequired", recovery: { kind: "verification" } });
  await rig.do("recover", "--decision", "retry");
  rig.device.onEvent = ({ kind }) => kind === "tap" && rig.device.inject("offline");
  expect((await rig.finalize()).verdict).toMatch(/error 3 DEVICE_UNAVAILABLE/);
});

test.concurrent("leaving the app takes a bridge, whose flow is bound and whose package fits its scenario", async () => {
  await using rig = await inProcessRig();
  await rig.start("--base-flow", "account/open-profile", "--external-flow", "picker/receipt");
  const bridge = (scenario, trigger, ...args) =>
    rig.do("bridge", "--scenario", scenario, "--trigger-locator", JSON.stringify(id(trigger)), "--compact", ...args);
  const receipt = ["--flow", "picker/receipt"];
  expect((await bridge("photoCapture", "take_photo", "--flow", "camera/photo-capture")).verdict).toMatch(
    /2 EXTERNAL_FLOW_NOT_FOUND/,
  );
  expect((await bridge("photoCapture", "pick_file", ...receipt)).verdict).toMatch(/error 1 SCENARIO_PACKAGE_MISMATCH/);
  expect((await bridge("custom", "pick_file")).verdict).toMatch(/CONTEXT_INVALID: .*--description/);
  expect((await bridge("pickFile", "pick_file", ...receipt)).step.externalSteps).toHaveLength(1);
  rig.edit(".taphound/flows/external/picker/receipt.json", (flow) => ({ ...flow, description: "Changed" }));
  expect((await bridge("pickImage", "pick_file", ...receipt)).verdict).toMatch(/2 EXTERNAL_FLOW_STALE/);

  const byHand = bridge("photoCapture", "take_photo");
  await until(() => rig.device.truth().activity.includes("Camera"));
  const seen = rig.device.events("command").length;
  await until(() => rig.device.events("command").length > seen + 12);
  await rig.virtual.shell("input keyevent 4");
  expect((await byHand).step).toMatchObject({ replayMode: "manual", escapedPackageName: "com.android.camera2" });
  expect((await rig.finalize()).verdict).toMatch(/1 MANUAL_STEP_REQUIRED/);

  await rig.do("observe", "--compact");
  const escaped = await rig.propose(click(id("take_photo")));
  expect(escaped.verdict).toMatch(/recoveryRequired 1 PACKAGE_ESCAPE/);
  expect(escaped.failure.hint).toContain("bridge");
});

test.concurrent("kills leave no session unreadable or stuck, no action repeated and nothing half-published", async () => {
  const { kills, failures } = await killGenerations({ count: 4, seed: 7, parallel: 2 });
  expect(failures).toEqual([]);
  expect(kills).toBeGreaterThanOrEqual(4);
});
