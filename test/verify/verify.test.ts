import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { taphoundJson, tempFolder } from "../support/cli.ts";
import {
  ADD_TO_CART,
  activity,
  click,
  EVERY_ADB_BACKEND,
  id,
  logs,
  open,
  says,
  sees,
  shopRig,
  wait,
} from "../support/journeys.ts";
import { SHOP, simulatedApk } from "../support/virtual.ts";

describe.concurrent("a passing run", () => {
  test.each([...EVERY_ADB_BACKEND, "appium-uiautomator2"])(
    "on %s does each action once, and leaves the device as it was",
    async (backend) => {
      await using rig = await shopRig({ backend, appium: backend.startsWith("appium") });
      const { verdict, report, reportPath, file } = await rig.verify(ADD_TO_CART);
      expect(verdict).toBe("passed");
      expect(rig.tapped().filter((name) => name !== "search_field")).toEqual([
        "open_search",
        "search_submit",
        "result_row",
        "add_to_cart",
      ]);
      expect(rig.device.truth()).toMatchObject({ automation: undefined, forwards: [] });
      expect(rig.device.events("unknown")).toEqual([]);
      expect(report.environment.uiBackend.id).toBe(backend);
      expect(new Set(Object.values(report.layers))).toEqual(new Set(["passed"]));
      expect(report.app).toMatchObject({ versionCode: 1, lastUpdateTime: expect.stringMatching(/^\d{4}-/) });
      expect(JSON.parse(readFileSync(reportPath, "utf8"))).toEqual(report);
      expect(file("screenshot.png").subarray(1, 4).toString()).toBe("PNG");
      expect(file("logcat.txt").toString()).toContain("added item=Blue shoes");
      expect(file(report.steps[4].layoutPath).toString()).toContain("In cart: 0");
      expect(readFileSync(join(rig.project.path, ".taphound/.gitignore"), "utf8")).toBe("build/\n");
    },
  );

  test.each([26, 29, 33, 36])("on API %d", async (api) => {
    await using rig = await shopRig({ api });
    expect((await rig.verify(ADD_TO_CART)).verdict).toBe("passed");
  });

  test("needs no config with --package, and no adb with the stand-in", async () => {
    await using rig = await shopRig({ standIn: true });
    using bare = tempFolder({ "j.json": { version: 1, name: "j", steps: [open("Cart")] } });
    const answer = await taphoundJson(["verify", "--journey", "j.json", "--package", SHOP], {
      cwd: bare.path,
      env: rig.virtual.env,
    });
    expect(answer.status).toBe("passed");
  });

  test("shows a person each step", async () => {
    await using rig = await shopRig();
    const { stdout, stderr } = await rig.start([open("Cart"), { action: "back" }], { json: false }).done;
    expect(stderr).toMatch(/1\/2 click .*open_cart[\s\S]*2\/2 back/);
    expect(stdout).toMatch(/passed/i);
  });

  test.each(["layoutDiff", "structural", "frameStats", "hybrid"])("settles by %s", async (strategy) => {
    await using rig = await shopRig({ config: { idle: { strategy, timeoutMs: 4000 } } });
    const { report } = await rig.verify([open("Cart"), wait()]);
    expect(report.steps[1]).toMatchObject({ status: "passed", idle: { status: "stable", strategy } });
  });

  test.each(["layoutDiff", "frameStats"])(
    "by %s a bare wait on a restless screen is IDLE_TIMEOUT",
    async (strategy) => {
      await using rig = await shopRig({
        profile: "emulator",
        config: { idle: { strategy, timeoutMs: 4000, stablePolls: 8 } },
      });
      expect((await rig.verify([open("Player"), wait()])).verdict).toStartWith("1 IDLE_TIMEOUT");
    },
  );

  test("marks an expectation that held before its action", async () => {
    await using rig = await shopRig();
    const { report } = await rig.verify([
      open("Options"),
      click(id("newsletter"), [sees(id("apply")), sees(id("apply"), { enabled: true })]),
    ]);
    expect(report.steps[1].expectations.map(({ heldBefore }) => heldBefore)).toEqual([true, undefined]);
    expect(report.journey.provenance).toBe("unpublished");
  });
});

describe.concurrent("auto", () => {
  test.each([
    [{}, "driver", "passed its self-check"],
    [{ phone: true, api: 26 }, "driver", "passed its self-check"],
    [{ faults: ["driver-broken"] }, "system-uiautomator", /did not start: .*NoSuchMethod.*--backend resident/],
    [
      { faults: ["driver-misreads"] },
      "system-uiautomator",
      /self-check: it sees .* but dumpsys says .*--backend resident/,
    ],
    [{ faults: ["push-refused"] }, "system-uiautomator", /could not be put on the device: .*Permission denied/],
  ])("on %j takes %s", async (options, backend, reason) => {
    await using rig = await shopRig({ backend: "auto", ...options });
    const { verdict, report } = await rig.verify([open("Cart")]);
    expect([verdict, report.environment.uiBackend.id]).toEqual(["passed", backend]);
    expect(report.environment.uiBackendReason).toMatch(reason);
    expect(rig.device.events("install", "forward")).toEqual([]);
  });

  test("replays version 1 evidence with a dump, and fails on other content without a touch", async () => {
    await using rig = await shopRig({ backend: "auto" });
    const evidence = { version: 1, semanticSha256: "0".repeat(64) };
    const { verdict, report } = await rig.verify([
      { ...click({ ...id("open_cart"), index: 0, evidence }), fallback: { type: "annotatedLabel", label: "#1" } },
    ]);
    expect(verdict).toMatch(/^1 LOCATOR_NOT_FOUND.*not the one that was recorded/);
    expect(report.environment.uiBackend.id).toBe("system-uiautomator");
    expect(rig.tapped()).toEqual([]);
  });
});

describe.concurrent("a failure", () => {
  test("names near misses whose locators work, and the layers that were not reached", async () => {
    await using rig = await shopRig();
    const { verdict, failure, report, file } = await rig.verify([click({ text: "Serach" }, sees(id("search_field")))]);
    expect(verdict).toMatch(/^1 LOCATOR_NOT_FOUND: Waited .* for text="Serach"/);
    expect(report.layers).toMatchObject({ run: "passed", structural: "failed", explicitExpect: "notRun" });
    expect(file(report.artifacts.layout).toString()).toContain("open_search");
    expect(file("screenshot.png").length).toBeGreaterThan(0);
    expect((await rig.verify([click(failure.details.candidates[0].locator, sees(id("search_field")))])).verdict).toBe(
      "passed",
    );
  });

  test.each([
    ["wrong-screen", `1 ACTIVITY_AFTER_MISMATCH.*${activity("Catalog")} is in front`],
    ["missing-log", "1 EXPECT_LOGCAT_FAILED"],
    ["dead-button", '1 EXPECT_ELEMENT_FAILED.*its text is "In cart: 0"'],
    ["crash-on-add", "1 APP_CRASHED"],
    ["late-crash", "1 APP_CRASHED"],
  ])("catches %s", async (bug, verdict) => {
    await using rig = await shopRig({ bugs: [bug], faults: ["old-log"] });
    expect((await rig.verify(ADD_TO_CART)).verdict).toMatch(new RegExp(`^${verdict}`));
  });

  test("a line that an earlier step caused does not satisfy a later one", async () => {
    await using rig = await shopRig({ profile: "emulator" });
    const [search, query, submit, result] = ADD_TO_CART;
    const { verdict, failure } = await rig.verify([
      search,
      query,
      { ...submit, expect: undefined },
      { ...result, expect: logs("ShopSearch", "results loaded", { timeoutMs: 300 }) },
    ]);
    expect([verdict.slice(0, 22), failure.stepIndex]).toEqual(["1 EXPECT_LOGCAT_FAILED", 3]);
  });

  test("a window that its successor has not yet replaced takes no touch", async () => {
    await using rig = await shopRig({ profile: "emulator", faults: ["late-redraw"] });
    const { verdict } = await rig.verify([
      open("Cart"),
      { ...click(id("open_search")), activity: { before: activity("Cart") } },
    ]);
    expect(verdict).toStartWith("1 LOCATOR_NOT_FOUND");
    expect(rig.tapped()).toEqual(["open_cart"]);
  });

  test("an expectation is not judged on the screen that the action is leaving", async () => {
    await using rig = await shopRig();
    const { verdict } = await rig.verify([
      { ...open("Cart"), expect: says("home_title", "Shop") },
      click(id("checkout")),
    ]);
    expect(verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
  });

  test.each([
    [[open("Cart"), click(id("checkout"))], "1 ACTION_FAILED.*found, but disabled"],
    [[{ action: "back", activity: { before: activity("Cart") } }], "1 ACTIVITY_BEFORE_MISMATCH"],
    [
      [{ ...open("Cart"), expect: { type: "activity", value: activity("Home"), timeoutMs: 200 } }],
      "1 EXPECT_ACTIVITY_FAILED",
    ],
    [[open("Profile"), click(id("take_photo"))], "1 PACKAGE_ESCAPE.*com.android.camera2"],
    [[open("Cart"), { action: "inputText", text: "x" }], "1 ACTION_FAILED.*none has focus"],
  ])("%j", async (steps, verdict) => {
    await using rig = await shopRig();
    expect((await rig.verify(steps)).verdict).toMatch(new RegExp(`^${verdict}`));
  });

  test("an Activity that does not exist is APP_LAUNCH_FAILED", async () => {
    await using rig = await shopRig();
    expect((await rig.verify([wait()], { args: ["--activity", ".Nope"] })).verdict).toMatch(
      /^1 APP_LAUNCH_FAILED.*does not exist/,
    );
  });
});

describe.concurrent("before the device is touched", () => {
  test("--apk refuses another build, and passes the installed one", async () => {
    await using rig = await shopRig();
    const stale = await rig.verify([open("Cart")], {
      args: ["--apk", rig.project.write("new.apk", simulatedApk(SHOP, 2))],
    });
    expect(stale.verdict).toMatch(/^3 APP_NOT_INSTALLED.*another build/);
    expect(rig.device.events("launch")).toEqual([]);
    const { verdict, report } = await rig.verify([open("Cart")], {
      args: ["--apk", rig.project.write("old.apk", simulatedApk(SHOP, 1))],
    });
    expect(verdict).toBe("passed");
    expect(report.app.apkSha256).toHaveLength(64);
  });

  const journey = (steps) => JSON.stringify({ version: 1, name: "j", steps });
  test.each([
    [
      journey([{ action: "click", locator: { resourceID: "x" } }]),
      'j.json: steps.0.locator.resourceID: unknown key, did you mean "resourceId"?',
    ],
    [journey([{ action: "Click " }]), 'steps.0.action: found "Click ", did you mean "click"?'],
    [journey([{ action: "tap" }]), 'steps.0.action: expected "click"'],
    [journey([{ action: "wait", expect: { type: "element" } }]), "steps.0.expect.locator: is required"],
    [
      journey([{ action: "wait", expect: [{ type: "logcat", tag: "T", pattern: "(", match: "regex" }] }]),
      "steps.0.expect.0: pattern:",
    ],
    [journey([]), "steps: must hold at least one step"],
    [journey(Array(2001).fill({ action: "back" })), "at most 2000 steps"],
    ['{\n  "version": 1,\n]', "j.json:3:1: not valid JSON"],
    ['{"version": 1, "version": 1}', 'the key "version" is given twice'],
    ["[".repeat(100_000), "nested more than 64 deep"],
    [" ".repeat(5_000_000), "the limit is 4194304"],
    [Buffer.from("\ufeff{}", "utf16le"), "is not UTF-8"],
  ])("bad input %#", async (content, message) => {
    using project = tempFolder({ "j.json": content });
    const { exitCode, failure } = await taphoundJson(["verify", "--journey", "j.json", "--package", SHOP], {
      cwd: project.path,
    });
    expect([exitCode, failure.code]).toEqual([2, "CONFIG_INVALID"]);
    expect(failure.message).toContain(message);
    expect(readdirSync(project.path)).toEqual(["j.json"]);
  });

  test("a BOM, CRLF and a one-device version 2 are read", async () => {
    await using rig = await shopRig();
    const text = JSON.stringify(
      { $schema: "x", version: 2, name: "j", devices: [{ role: "default" }], steps: [open("Cart")] },
      null,
      "\t",
    );
    const path = rig.project.write("saved.json", `\ufeff${text.replaceAll("\n", "\r\n")}`);
    expect(
      (await taphoundJson(["verify", "--journey", path], { cwd: rig.project.path, env: rig.virtual.env })).status,
    ).toBe("passed");
  });

  test("a report folder that cannot be made is exit 3", async () => {
    await using rig = await shopRig();
    const { verdict } = await rig.verify([open("Cart")], {
      args: ["--reports", join(rig.project.write("file", "x"), "reports")],
    });
    expect(verdict).toStartWith("3 IO_ERROR");
    expect(rig.device.events("launch")).toEqual([]);
    expect(existsSync(join(rig.project.path, ".taphound/build/runs"))).toBe(false);
  });
});
