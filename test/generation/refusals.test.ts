import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { HELPER } from "../../src/device/backends/resident/install.ts";
import { tempFolder } from "../support/cli.ts";
import { activity, click, id, open, says, sees } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";
import { generationRig, OUTPUT } from "./rig.ts";

test.concurrent("a proposal that does not fit is refused before acting, and its binding still serves", async () => {
  await using rig = await inProcessRig({
    policy: { allowedActions: ["click", "inputText", "swipe"], forbiddenActions: ["drag"] },
  });
  await rig.start();
  const send = async (envelope) => rig.run(rig.words("step", "--input", JSON.stringify(envelope)));
  const flat = await send({ version: 1, ...click(id("open_cart")), binding: rig.binding });
  expect(flat.verdict).toMatch(/error 2 CONTEXT_INVALID: .*proposal: is required/);
  expect(flat.failure.hint).toContain('"proposal"');
  const elsewhere = await send({ ...JSON.parse(rig.envelope(open("Cart"))), snapshot: "other/snapshot.json" });
  expect(elsewhere.verdict).toMatch(/SNAPSHOT_STALE/);

  const snapshot = rig.read(rig.snapshotRef);
  rig.project.write(rig.snapshotRef, { ...snapshot, pid: 1 });
  expect((await rig.propose(open("Cart"))).verdict).toMatch(/INVALID_EVIDENCE/);
  rig.project.write(rig.snapshotRef, snapshot);

  const missing = await rig.propose(click(id("open_carts")));
  expect(missing.verdict).toMatch(/error 1 ACTION_UNSUPPORTED/);
  expect(missing.failure.details.candidates[0].locator).toEqual(id("open_cart"));
  for (const [step, verdict] of [
    [click({ resourceId: "open_", match: "startsWith" }), /ACTION_UNSUPPORTED: .*elements match/],
    [click(id("home_title")), /ACTION_UNSUPPORTED: .*not clickable/],
    [{ action: "inputText", text: "a" }, /ACTION_UNSUPPORTED: .*none has focus/],
    [{ action: "drag", locator: id("open_cart"), to: id("open_help") }, /ACTION_FORBIDDEN/],
    [{ ...open("Cart"), activity: { before: activity("Cart") } }, /SNAPSHOT_STALE: activity.before/],
    [{ ...open("Cart"), fallback: { type: "annotatedLabel", label: "#1" } }, /CONTEXT_INVALID: .*fallback/],
    [click({ text: "${NOBODY}" }), /2 CONTEXT_INVALID: .*NOBODY/],
  ]) {
    expect((await rig.propose(step)).verdict).toMatch(verdict);
  }
  expect(rig.tapped()).toEqual([]);

  const indexed = await rig.add(click({ resourceId: "open_", match: "startsWith", index: 2 }));
  expect(indexed.step.locator.evidence.version).toBe(2);
  expect((await rig.propose(click(id("checkout")))).verdict).toMatch(/ACTION_UNSUPPORTED: .*disabled/);
  expect(rig.tapped()).toEqual(["open_cart"]);
});

test.concurrent("a changed process, Activity or target makes a proposal stale", async () => {
  await using rig = await inProcessRig();
  await rig.start();
  const launch = "am start -W -n com.example.shop/.SplashActivity";
  await rig.virtual.shell(`am force-stop com.example.shop; ${launch}`);
  expect((await rig.propose(open("Options"))).verdict).toMatch(/SNAPSHOT_STALE: .*restarted/);
  await rig.do("observe", "--compact");
  await rig.add(open("Options"));
  const { center } = rig.element("newsletter");
  await rig.virtual.shell(`input tap ${center.x} ${center.y}`);
  expect((await rig.propose(click(id("newsletter")))).verdict).toMatch(/SNAPSHOT_STALE: .*state/);
  await rig.virtual.shell("input keyevent 4");
  expect((await rig.propose(click(id("dark_mode")))).verdict).toMatch(/SNAPSHOT_STALE: .*HomeActivity is in front/);
  expect(rig.tapped()).toEqual(["open_options", "newsletter"]);
  expect((await rig.do("status")).state).toBe("active");
});

test.concurrent("two commands with one binding cannot both act, and a click without effect is pointed out", async () => {
  await using rig = await generationRig();
  await rig.start();
  await rig.add(open("Gestures"));
  const answers = await Promise.all([1, 2, 3].map(() => rig.propose(click(id("double_target")))));
  expect(answers.map(({ failure }) => failure?.code).sort()).toEqual(["SNAPSHOT_STALE", "SNAPSHOT_STALE", undefined]);
  expect(rig.tapped()).toEqual(["open_gestures", "double_target"]);
  const idle = await rig.add({ action: "back" }, open("Note"), click(id("save_note")), click(id("save_note")));
  expect(idle.warnings).toEqual([expect.stringContaining("changed nothing")]);
});

test.concurrent("finalize keeps to the session's bindings, the project, and other Journeys", async () => {
  await using rig = await inProcessRig();
  using outside = tempFolder();
  await rig.start();
  expect((await rig.finalize()).verdict).toMatch(/SESSION_NOT_PUBLISHABLE/);
  const weak = await rig.add(click(id("open_cart"), [sees(id("cart_title")), sees(id("nothing"), { absent: true })]));
  expect(weak.heldBefore).toBe(true);
  expect(weak.warnings).toEqual([expect.stringMatching(/no resourceId="nothing" held before/)]);

  symlinkSync(outside.path, join(rig.project.path, "link"));
  for (const output of ["../x.json", "link/x.json", ".taphound/build/x.json", "x.meta.json", ".taphound/config.json"]) {
    expect((await rig.do("finalize", "--output", output, "--force")).verdict).toMatch(/2 CONFIG_INVALID: --output/);
  }
  expect((await rig.finalize("--device", "other")).verdict).toMatch(/CONFIG_INVALID: .*bound to/);
  const config = rig.read(".taphound/config.json");
  rig.project.write(".taphound/config.json", { ...config, riskyWords: ["x"] });
  expect((await rig.finalize()).verdict).toMatch(/CONFIG_INVALID: .*changed since/);
  rig.project.write(".taphound/config.json", config);

  const source = readdirSync(rig.project.path, { recursive: true }).find((path) => path.endsWith("Activity.kt"));
  appendFileSync(join(rig.project.path, source), "\nval added = 1\n");
  expect((await rig.finalize()).verdict).toMatch(/1 CONTEXT_STALE/);
  rig.project.write(OUTPUT, "mine");
  expect((await rig.finalize("--allow-evidence-drift")).verdict).toMatch(/PUBLISH_DESTINATION_EXISTS/);
  expect(rig.tapped()).toEqual(["open_cart"]);

  // One that appears during the replay is safe too, and the replay need not be repeated.
  rig.device.onEvent = ({ kind }) => kind === "tap" && rig.project.write("late.json", { mine: true });
  const late = ["finalize", "--output", "late.json", "--allow-evidence-drift"];
  expect((await rig.do(...late)).verdict).toMatch(/PUBLISH_DESTINATION_EXISTS/);
  expect([rig.read("late.json"), existsSync(join(rig.project.path, "late.meta.json"))]).toEqual([
    { mine: true },
    false,
  ]);
  expect(await rig.do(...late, "--force")).toMatchObject({
    verdict: "verified",
    replayed: false,
    evidenceDriftAllowed: true,
  });
  expect(rig.read("late.json").steps).toEqual([weak.step]);
});

test.concurrent("list shows every session, a damaged one too, and archive frees the device", async () => {
  await using rig = await inProcessRig();
  await rig.start();
  await rig.add({ action: "rotate", orientation: "landscape" });
  await rig.do("observe", "--compact");
  expect(rig.device.truth()).toMatchObject({ driverRunning: true, forwards: [], rotation: 1 });
  expect(rig.device.events("driver").filter(({ op }) => op === "started")).toHaveLength(1);
  expect((await rig.do("recover", "--decision", "retry")).verdict).toMatch(/INVALID_TRANSITION/);
  expect((await rig.do("archive")).verdict).toBe("archived");
  expect(rig.device.truth()).toMatchObject({ driverRunning: false, rotation: 0 });
  expect((await rig.do("observe")).verdict).toMatch(/INVALID_TRANSITION: .*archived/);

  rig.project.write(".taphound/build/generations/.broken.work/state.json", '{"version":');
  const { sessions, invalid } = await rig.run(["generation", "list"]);
  expect(sessions).toMatchObject([{ id: rig.id, state: "archived" }]);
  expect(invalid).toMatchObject([{ id: "broken", failure: { code: "INVALID_SESSION" } }]);
  const status = async (session) => (await rig.run(["generation", "status", "--session", session])).verdict;
  expect([await status("../x"), await status("none")]).toEqual([
    expect.stringMatching(/2 INVALID_ID/),
    expect.stringMatching(/1 SESSION_NOT_FOUND/),
  ]);
});

test.concurrent("a step starts the helper again when the warm one has expired, turns the device back, and acts once", async () => {
  await using rig = await inProcessRig();
  // The later commands name no backend, and go on with the one that the session began on.
  await rig.start("--backend", "resident");
  await rig.add({ action: "rotate", orientation: "landscape" });
  await rig.virtual.shell(`am force-stop ${HELPER.packageName}`);
  expect(rig.device.truth()).toMatchObject({ helperRunning: false, rotation: 0 });
  await rig.add(open("Cart"));
  expect([rig.tapped(), rig.device.truth()]).toMatchObject([["open_cart"], { helperRunning: true, rotation: 1 }]);
  await rig.do("undo", "--steps", "2", "--compact");
  await rig.do("archive");
  expect(rig.device.truth()).toMatchObject({ helperRunning: false, rotation: 0 });
});

test.concurrent("a popup that takes no focus blocks proposals on an old uiautomator dump, and the driver reads it", async () => {
  await using rig = await inProcessRig({ api: 29 });
  const showTip = [open("Options"), { action: "longClick", locator: id("tab_privacy") }];
  await rig.start();
  await rig.add(...showTip);
  expect(rig.read(rig.snapshotRef).windowHierarchy).toMatchObject({ status: "complete", appWindows: [{}, {}] });
  await rig.add(click(id("tab_tip")));
  await rig.do("archive");

  await rig.start("--backend", "system-uiautomator");
  expect((await rig.add(...showTip)).warnings).toEqual([expect.stringContaining("shows 2 windows")]);
  const { verdict, failure } = await rig.propose(click(id("newsletter")));
  expect(verdict).toMatch(/error 1 WINDOW_HIERARCHY_INCOMPLETE/);
  expect(failure.details).toMatchObject({
    diagnostics: [{ code: "APP_WINDOW_NOT_ACCESSIBILITY_READABLE" }],
    recovery: ["REOBSERVE", "LAYOUT_INSPECTOR"],
  });
  expect(rig.tapped()).not.toContain("newsletter");
  expect((await rig.add({ action: "back" })).warnings).toBeUndefined();
});

test.concurrent("a Base Flow that fails names its step and report, and makes no session", async () => {
  await using rig = await inProcessRig();
  const steps = [open("Cart"), { action: "wait", expect: { ...says("cart_title", "Basket"), timeoutMs: 100 } }];
  rig.project.write(".taphound/flows/bad.json", { version: 1, kind: "flow", name: "bad", steps });
  const { verdict, failure } = await rig.start("--base-flow", "bad");
  expect(verdict).toMatch(/1 FLOW_REPLAY_FAILED/);
  expect(failure.details).toMatchObject({ flowName: "bad", failedStep: { stepIndex: 1, action: "wait" } });
  expect(rig.read(failure.details.reportPath).primaryFailure.code).toBe("EXPECT_ELEMENT_FAILED");
  expect((await rig.start("--base-flow", "none")).verdict).toMatch(/2 FLOW_INVALID/);
  expect((await rig.run(["generation", "list"])).sessions).toEqual([]);
  expect(rig.device.truth().driverRunning).toBe(false);
});
