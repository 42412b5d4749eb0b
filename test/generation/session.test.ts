import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/platform/hash.ts";
import { ROOT } from "../support/cli.ts";
import { activity, click, id, logs, open, says, sees, type } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";
import { generationRig, OUTPUT } from "./rig.ts";

test.concurrent("an agent generates, confirms a delete, bridges, finalizes detached and verifies", async () => {
  await using rig = await generationRig();
  const started = await rig.start("--clear-state", "--external-flow", "camera/photo-capture");
  expect(started.verdict).toBe("started");
  expect(started.outline).toContain('{"resourceId":"open_profile"} "Profile" click');

  const opened = await rig.add(click(id("open_profile")));
  expect(opened.step.activity).toEqual({ before: activity("Home"), after: activity("Profile") });
  expect(opened.revision).toBe(started.revision + 3);
  expect(JSON.stringify(opened).length).toBeLessThan(1_600);
  const bridged = await rig.do(
    "bridge",
    ...["--scenario", "photoCapture", "--trigger-locator", '{"resourceId":"take_photo"}', "--compact"],
    ...["--flow", "camera/photo-capture", "--expect", JSON.stringify(says("profile_status", "Photo attached"))],
  );
  expect(bridged.verdict).toBe("succeeded");
  expect(bridged.step).toMatchObject({ replayMode: "auto", escapedPackageName: "com.android.camera2" });
  await rig.add({ action: "openLink", url: "shop://product/blue-shoes" }, click(id("add_to_cart")));

  const challenged = await rig.propose(click(id("delete_item"), sees({ text: "Delete item?" })));
  expect(challenged.challenge.actionSummary).toMatch(/"delete".*finalize will do it again/);
  expect(rig.tapped()).not.toContain("delete_item");
  expect((await rig.approve(challenged)).verdict).toBe("succeeded");
  await rig.add(click(id("android:id/button1"), says("in_cart", "In cart: 0")));

  const detached = await rig.finalize("--detach");
  expect(detached.verdict).toBe("finalizationStarted");
  const done = await rig.do("status", "--wait");
  expect(done.publication).toEqual({ status: "published", journeyPath: OUTPUT });
  const { bundlePath, journeyPath, metaPath, replayed } = rig.read(detached.outputPath);
  expect(replayed).toBe(true);
  expect(readFileSync(detached.progressPath, "utf8")).toContain("6/6 click");
  expect(rig.device.truth()).toMatchObject({ automation: undefined, forwards: [] });

  expect(rig.read(journeyPath)).toMatchObject({ name: "new", launch: { clearState: true } });
  expect(rig.read(metaPath)).toMatchObject({ generationId: rig.id, manualOverrideStepIndexes: [1] });
  const { files } = rig.read(join(bundlePath, "manifest.json"));
  for (const file of files) expect(sha256(readFileSync(join(bundlePath, file.path)))).toBe(file.sha256);
  const results = files.filter(({ path }) => path.endsWith("result.json"));
  const approvals = results.map(({ path }) => rig.read(join(bundlePath, path)).confirmation?.approvalMode);
  expect(approvals).toEqual([undefined, undefined, "delegated", undefined, "delegated", "delegated"]);
  expect(existsSync(join(rig.project.path, rig.statePath()))).toBe(false);
  expect((await rig.run(["inspect", bundlePath])).ok).toBe(true);

  const verified = await rig.run(["verify", "--journey", OUTPUT]);
  expect([verified.status, verified.report.journey.provenance]).toEqual(["passed", "published"]);
  const taps = rig.tapped().length;
  expect(await rig.finalize()).toMatchObject({ status: "verified", replayed: false });
  expect((await rig.do("observe")).verdict).toMatch(/SESSION_PUBLISHED/);
  expect(rig.tapped()).toHaveLength(taps);
});

test.concurrent("the original's protocol works on uiautomator dump: a pasted snapshot in a file, after a Base Flow", async () => {
  await using rig = await generationRig({ config: { ui: { backend: "system-uiautomator" } } });
  const started = await rig.run(["generation", "start", "--module", ":feature:search", "--base-flow", "search/open"]);
  expect(started).toMatchObject({ verdict: "started", revision: 0, baseFlow: { name: "search/open" } });
  rig.id = started.generationId;
  const { baseRevision, snapshotHash, snapshot, snapshotRef } = await rig.do("observe");
  expect(snapshot).toEqual(rig.read(snapshotRef));
  expect(snapshot).toMatchObject({
    version: 2,
    baseRevision: 1,
    activity: activity("Search"),
    uiBackend: { id: "system-uiautomator" },
  });

  const binding = { generationId: rig.id, baseRevision, snapshotHash };
  const proposal = { ...type("search_field", "a-${randomHex}"), binding, activity: { before: activity("Search") } };
  const send = (envelope) => rig.do("step", "--input", rig.project.write("in.json", envelope));
  expect((await send({ version: 1, proposal, snapshot: { ...snapshot, pid: 1 } })).verdict).toMatch(/1 SNAPSHOT_STALE/);
  const typed = await send({ version: 1, proposal, snapshot });
  expect(typed.verdict).toBe("succeeded");
  expect(typed.step.text).toBe(proposal.text);
  expect(rig.device.truth().fields.search_field).toBe(`a-${started.variables.randomHex}`);
  expect(typed.nextSnapshot.baseRevision).toBe(4);
  expect((await send({ version: 1, proposal, snapshot })).verdict).toMatch(/SNAPSHOT_STALE: .*revision 1/);

  expect((await rig.do("undo", "--steps", "2")).verdict).toMatch(/INVALID_TRANSITION/);
  const { metaPath, verdict } = await rig.finalize();
  expect(verdict).toBe("verified");
  expect(rig.read(metaPath).baseFlow).toEqual(started.baseFlow);
});

test.concurrent("the example bridge passes, and the same Journey fails where no camera opens", async () => {
  await using rig = await inProcessRig();
  const path = join(ROOT, "examples/bridge-camera.journey.json");
  expect((await rig.run(["verify", "--journey", path])).status).toBe("passed");
  const journey = rig.read(path);
  journey.launch = { permissions: ["all"] };
  Object.assign(journey.steps[1], { triggerLocator: id("use_location"), escapeTimeoutMs: 200 });
  const { report } = await rig.run(["verify", "--journey", rig.project.write("dead.json", journey)]);
  expect(report.primaryFailure.code).toBe("BRIDGE_NO_ESCAPE");
});

// Not concurrent: other tests would share this thread, and could hold the two taps of the double click apart.
test("every other action can be proposed, and replays", async () => {
  await using rig = await inProcessRig();
  await rig.start();
  await rig.add(
    open("Gestures"),
    { action: "doubleClick", locator: id("double_target"), expect: says("gesture_status", "Double tapped") },
    { action: "longClick", locator: id("long_target"), expect: says("gesture_status", "Long pressed") },
    { action: "drag", locator: id("drag_source"), to: id("drop_zone"), expect: says("gesture_status", "Dropped") },
    { action: "swipe", locator: id("pager"), direction: "left", expect: says("page_title", "Page 2") },
    { action: "openLink", url: "shop://search?q=hat", expect: says("result_count", "2 results") },
    { action: "clearText", locator: id("search_field") },
    { action: "inputText", text: "shoes" },
    { action: "pressKey", key: "enter", expect: [says("result_count", "8 results"), logs("ShopSearch", "count=8")] },
    { action: "hideKeyboard" },
    { action: "relaunch", clearState: true },
    open("Catalog"),
    { action: "scrollTo", locator: { text: "Row 14" } },
    { action: "screenshot", name: "rows" },
  );
  expect(rig.read(rig.statePath()).confirmedSteps).toEqual([5, 10]);
  expect((await rig.finalize()).verdict).toBe("verified");
});

test.concurrent("the snapshot after a log line shows the redraw that follows it", async () => {
  await using rig = await inProcessRig({ profile: "emulator", config: { idle: {} } });
  await rig.start("--base-flow", "search/open");
  await rig.add(type("search_field", "hat"));
  rig.device.inject("late-redraw");
  const { outline } = await rig.add(click(id("search_submit"), logs("ShopSearch", "count=2")));
  expect(outline).toContain('{"resourceId":"result_count"} "2 results"');
});
