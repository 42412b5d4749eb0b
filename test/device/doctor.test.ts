import { describe, expect, test } from "bun:test";
import { taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { shopRig } from "../support/journeys.ts";

async function diagnose(options, ...flags) {
  await using rig = await shopRig(options);
  const answer = await taphoundJson(["doctor", ...flags], { cwd: rig.project.path, env: rig.virtual.env });
  const changes = rig.device.events("setting", "install", "unknown");
  return { ...answer, changes, ...Object.fromEntries(answer.checks.map((check) => [`${check.name} check`, check])) };
}

describe.concurrent("doctor names what will get in the way", () => {
  test("nothing, on a stock emulator, whose handwriting a run switches off", async () => {
    const answer = await diagnose({ api: 35 });
    expect(answer).toMatchObject({ exitCode: 0, warnings: [], changes: [] });
    expect(answer["handwriting check"].message).toContain("switches it off");
    expect(answer["display check"].message).toBe("411 × 914 dp");
  });

  test.each(["logging-off", "logs-restricted"])("%s, as a warning with the fix", async (fault) => {
    const answer = await diagnose({ faults: [fault] });
    const fix = expect.stringContaining("Logger buffer sizes");
    expect(answer).toMatchObject({
      exitCode: 0,
      changes: [],
      next_actions: [fix],
      "log check": { warning: true, fix },
    });
    expect(answer.warnings).toEqual([expect.stringContaining("logcat")]);
  });

  test("a vendor's switch for input, as a failure", async () => {
    expect(await diagnose({ phone: true, faults: ["vendor-restricted"] })).toMatchObject({
      exitCode: 3,
      "input check": { status: "failed", fix: expect.stringContaining("USB debugging (Security settings)") },
    });
  });

  test("a config that only --package stands in for", async () => {
    await using rig = await shopRig();
    using empty = tempFolder();
    const { stdout } = await taphound(["doctor", "--package", "com.example.shop"], {
      cwd: empty.path,
      env: rig.virtual.env,
    });
    expect(stdout).toMatch(/config +None; --package names com\.example\.shop\n/);
  });

  test("an app that only another user has", async () => {
    expect((await diagnose({ faults: ["other-user-only"] }))["app check"].fix).toContain("install-existing");
  });

  test("and its text has the warning and the fix", async () => {
    await using rig = await shopRig({ faults: ["logging-off"] });
    const { stdout } = await taphound(["doctor"], { cwd: rig.project.path, env: rig.virtual.env });
    expect(stdout).toMatch(/taphound: ready[\s\S]*warning +log +Logging is off.*\n +Fix: /);
  });
});

describe.concurrent("the self-test", () => {
  const selfTests = ({ checks }) => checks.filter(({ name }) => name.startsWith("self-test"));

  test("says that it needs the Settings app, which an ATD image lacks", async () => {
    const answer = await diagnose({ faults: ["no-settings"] }, "--self-test");
    expect(answer.exitCode).toBe(0);
    expect(selfTests(answer)).toMatchObject([{ status: "notRun", message: expect.stringContaining("ATD") }]);
  });

  test.each(["two-pane-settings", "logging-off"])("passes with %s", async (fault) => {
    const answer = await diagnose({ faults: [fault] }, "--self-test");
    expect([...new Set(selfTests(answer).map(({ status }) => status))]).toEqual(["passed"]);
  });
});
