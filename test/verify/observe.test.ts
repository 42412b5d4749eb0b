import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { taphound, taphoundJson } from "../support/cli.ts";
import { activity, open, shopRig, type } from "../support/journeys.ts";

const call = (rig, ...args) => taphoundJson(args, { cwd: rig.project.path, env: rig.virtual.env });
const changes = (rig) => ["tap", "launch", "setting", "install"].flatMap((kind) => rig.device.events(kind));

describe.concurrent("observe", () => {
  test("installs, touches and writes nothing", async () => {
    await using rig = await shopRig({ backend: "auto" });
    const { report } = await call(rig, "observe");
    expect(report).toMatchObject({
      packageName: "com.example.shop",
      foreground: { packageName: "com.android.launcher3" },
      uiBackend: { id: "driver" },
    });
    expect(report.activity).toBeUndefined();
    expect(changes(rig)).toEqual([]);
    expect(readdirSync(rig.project.path, { recursive: true })).toHaveLength(2);
  });

  test("gives the layout, the outline and the app's own log, and never a password", async () => {
    await using rig = await shopRig({ backend: "auto", faults: ["foreign-crash"] });
    await rig.verify([open("Login"), type("password", "hunter2")]);
    const { report } = await call(rig, "observe", "--logcat-lines", "50");
    expect([report.activity, report.uiBackend.id]).toEqual([activity("Login"), "driver"]);
    expect(JSON.stringify(report.layout)).toContain('"resourceId":"sign_in"');
    expect(JSON.stringify(report)).not.toMatch(/hunter2|FATAL/);
    expect(report.logcat.join()).toContain("home shown");
    const { stdout } = await taphound(["observe"], { cwd: rig.project.path, env: rig.virtual.env });
    expect(stdout).toMatch(/^\{"resourceId":"sign_in"\}.*Sign in/m);
    expect(rig.device.truth()).toMatchObject({ automation: undefined, forwards: [] });
  });

  test.each([
    ["locked", "locked"],
    ["foreign-anr", "com.android.launcher3"],
  ])("%s is exit 3", async (fault, named) => {
    await using rig = await shopRig({ backend: "auto", faults: [fault] });
    const { exitCode, failure } = await taphoundJson(["observe"], { env: rig.virtual.env });
    expect([exitCode, failure.message]).toEqual([3, expect.stringContaining(named)]);
    expect(changes(rig)).toEqual([]);
  });
});

describe.concurrent("doctor", () => {
  const named = ({ checks }) => Object.fromEntries(checks.map((check) => [check.name, check]));

  test("checks everything, says which backend auto takes, and changes nothing", async () => {
    await using rig = await shopRig({ backend: "auto" });
    const answer = await call(rig, "doctor");
    expect(answer).toMatchObject({ ok: true, status: "passed", exitCode: 0 });
    expect(named(answer).backend.message).toBe("driver (auto: the driver passed its self-check)");
    expect(named(answer).app.status).toBe("passed");
    expect(changes(rig)).toEqual([]);
  });

  test.each([
    ["app-missing", "app"],
    ["locked", "device"],
    ["unauthorized", "device"],
    ["automation-held", "permissions"],
  ])("%s fails the %s check, with a fix", async (fault, name) => {
    await using rig = await shopRig({ faults: [fault] });
    const answer = await call(rig, "doctor");
    expect(answer).toMatchObject({ ok: false, status: "failed", exitCode: 3 });
    expect(named(answer)[name]).toMatchObject({ status: "failed", fix: expect.any(String) });
  });

  test("--self-test drives Settings on each backend and saves the transcript", async () => {
    await using rig = await shopRig({ backend: "auto" });
    const answer = await call(rig, "doctor", "--self-test");
    expect(answer.checks.slice(-2)).toMatchObject([
      { name: "self-test system-uiautomator", status: "passed" },
      { name: "self-test driver", status: "passed" },
    ]);
    expect(rig.device.events("tap")).toHaveLength(2);
    expect(readFileSync(answer.transcriptPath, "utf8")).toMatch(
      /uiautomator dump[\s\S]*<hierarchy[\s\S]*app_process[\s\S]*"op":"touch"/,
    );
  });
});
