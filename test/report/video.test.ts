import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { answerOf, startTaphound } from "../support/cli.ts";
import { ADD_TO_CART, click, id, open, says, shopRig, type, wait } from "../support/journeys.ts";
import { until } from "../support/virtual.ts";

const VIDEO = { args: ["--video"] };
const NO_VIDEO = "There is no video: the run met a secret or a password field, and a video cannot be masked.";

const videosIn = (folder) => readdirSync(folder).filter((name) => name.endsWith(".mp4"));
const leftOn = ({ files }) => files.list("/data/local/tmp").filter((path) => String(path).includes(".mp4"));

test.concurrent("a video covers the run from before the launch to its failure, and leaves the device", async () => {
  await using rig = await shopRig({ profile: "emulator" });
  const failing = wait({ ...says("in_cart", "In cart: 7"), timeoutMs: 300 });
  const { report, file, exitCode } = await rig.verify([...ADD_TO_CART, failing], VIDEO);
  expect([exitCode, report.notes]).toEqual([1, []]);
  const [{ path, startedAtMs, finishedAtMs }] = report.video;
  expect(String(file(path))).toMatch(/ftyp.*moov/s);
  expect(startedAtMs).toBeLessThan(report.steps[0].startedAtMs - 500);
  expect(finishedAtMs).toBeGreaterThanOrEqual(report.steps.at(-1).finishedAtMs);
  expect(report.command).toContain("--video");
  expect(leftOn(rig.device)).toEqual([]);
});

test.concurrent.each([
  ["shows a password field", { steps: [open("Login"), { action: "back" }] }],
  ["has a secret", { variables: { KEY: { secret: true, default: "k-12345" } }, steps: [wait()] }],
])("a run that %s keeps no video, and says so", async (_, journey) => {
  await using rig = await shopRig();
  const { verdict, report } = await rig.verify(journey, VIDEO);
  expect([verdict, report.video, report.notes]).toEqual(["passed", undefined, [NO_VIDEO]]);
  expect(videosIn(report.artifacts.directory)).toEqual([]);
  expect(leftOn(rig.device)).toEqual([]);
});

test.concurrent("a killed run leaves no video on the device", async () => {
  await using rig = await shopRig();
  const running = rig.start([wait({ ...says("in_cart", "never"), timeoutMs: 30_000 })], VIDEO);
  await until(() => leftOn(rig.device).length === 1);
  running.child.kill("SIGKILL");
  await until(() => leftOn(rig.device).length === 0);
  expect((await running.done).stdout).toBe("");
});

test.concurrent("a suite drops a video that shows what a later run makes a password, and keeps the others", async () => {
  await using rig = await shopRig();
  const journeys = {
    a: [open("Search"), type("search_field", "hunter2-x")],
    b: [open("Search"), type("search_field", "lamp")],
    c: [open("Login"), click(id("password")), { action: "inputText", text: "hunter2-x" }],
  };
  for (const [name, steps] of Object.entries(journeys))
    rig.project.write(`.taphound/journeys/${name}.json`, { version: 1, name, steps });
  const place = { cwd: rig.project.path, env: rig.virtual.env };
  const suite = answerOf(await startTaphound(["suite", "--video", "--json"], place).done);
  const kept = suite.report.results.map(({ runs }) => {
    const folder = join(suite.directory, runs[0].directory);
    const { journey, video, notes } = JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
    return [journey.name, [videosIn(folder), video?.length, notes]];
  });
  const none = [[], undefined, [NO_VIDEO]];
  expect(Object.fromEntries(kept)).toEqual({ a: none, b: [["video.mp4"], 1, []], c: none });
});
