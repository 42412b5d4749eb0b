import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUGS, FAULTS } from "../../src/virtual/options.ts";
import { answerOf, ROOT, TAPHOUND, taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { startTestDevice } from "../support/virtual.ts";

test.concurrent("virtual-device serves until it is interrupted, and writes its trace", async () => {
  using folder = tempFolder();
  const trace = join(folder.path, "trace.jsonl");
  const child = Bun.spawn([...TAPHOUND, "virtual-device", "--api", "28", "--trace", trace, "--json"], {
    stderr: "pipe",
  });
  const stdout = child.stdout.getReader();
  const said = Buffer.from((await stdout.read()).value).toString();
  const { status, serials, port, env } = answerOf({ exitCode: 0, stdout: said });
  expect([status, serials, String(port)]).toEqual(["ready", ["emulator-5554"], env.ANDROID_ADB_SERVER_PORT]);
  const level = await taphound(["virtual-adb", "shell", "getprop", "ro.build.version.sdk"], { env });
  child.kill("SIGINT");
  expect([level.stdout, await child.exited, (await stdout.read()).done]).toEqual(["28\n", 0, true]);
  expect(await child.stderr.text()).toContain(`ANDROID_ADB_SERVER_PORT='${port}'`);
  expect(readFileSync(trace, "utf8")).toContain('"argv":["getprop","ro.build.version.sdk"]');
});

test.concurrent("virtual-device refuses an unknown fault and a busy port", async () => {
  await using virtual = await startTestDevice();
  expect((await taphoundJson(["virtual-device", "--fault", "crush:2"])).failure.message).toContain('"crush"');
  expect((await taphoundJson(["virtual-device", "--port", String(virtual.port)])).failure.message).toContain("in use");
});

test("the manual names every fault and bug", () => {
  const manual = readFileSync(join(ROOT, "docs/internals/virtual-faults.md"), "utf8");
  expect([...FAULTS, ...BUGS].filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test.concurrent("demo passes one Journey and catches a bug with the other, without adb and whatever the environment", async () => {
  using folder = tempFolder();
  const env = {
    PATH: "",
    TMPDIR: folder.path,
    ANDROID_SERIAL: "a-real-phone",
    TAPHOUND_BACKEND: "appium-uiautomator2",
  };
  const { exitCode, runs } = await taphoundJson(["demo"], { cwd: folder.path, env });
  expect(runs.map((run) => run.status)).toEqual(["passed", "failed"]);
  expect(readFileSync(runs[1].summaryPath, "utf8")).toContain("In cart: 2");
  expect(exitCode).toBe(0);
}, 60_000);
