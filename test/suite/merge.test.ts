import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { saveRun } from "../../src/report/run-folder.ts";
import { recordOf, suiteOf } from "../support/reports.ts";
import { startTestDevice } from "../support/virtual.ts";
import { failing, many, projectOf } from "./support.ts";

setDefaultTimeout(120_000);

test.concurrent("four shards, merged, give the results of one run", async () => {
  using project = projectOf({ ...many(4), broken: failing("Broken") });
  const onOwnMachine = async (args) => {
    await using virtual = await startTestDevice();
    return await project.run(args, virtual.env);
  };
  const [whole, ...shards] = await Promise.all([
    onOwnMachine(["suite", "--retries", "1"]),
    ...[1, 2, 3, 4].map((index) =>
      onOwnMachine(["suite", "--shard", `${index}/4`, "--retries", "1", "--reports", "shards"]),
    ),
  ]);
  expect(shards.map(({ report }) => report.counts.total).sort()).toEqual([1, 1, 1, 2]);

  const merged = await project.run(["report", "merge", "shards", "--reports", "report", "--junit", "report/junit.xml"]);
  const essence = ({ exitCode, failure, report: { status, counts, results, selectionSha256 } }) => ({
    verdict: [exitCode, status, failure.code, counts, selectionSha256],
    results: results.map(({ runs, ...result }) => ({ ...result, runs: runs.map((run) => run.failure?.code) })),
  });
  expect(essence(merged)).toEqual(essence(whole));
  expect(merged.report.counts).toMatchObject({ passed: 4, failed: 1 });
  rmSync(join(project.path, "shards"), { recursive: true });
  for (const run of merged.report.results.flatMap(({ runs }) => runs)) {
    expect((await project.run(["inspect", join(merged.directory, run.directory)])).ok).toBe(true);
  }
  expect(readFileSync(merged.junitPath, "utf8")).toContain('tests="5" failures="1"');
});

test.concurrent("a shard that gets no Journey passes without a device", async () => {
  using project = projectOf(many(1));
  expect(await project.run(["suite", "--shard", "2/2"])).toMatchObject({
    exitCode: 0,
    report: { counts: { total: 0 } },
  });
});

const shard = (index, count, more = {}) => ({ ...suiteOf([[recordOf()]]), shard: { index, count }, ...more });
const escaping = shard(1, 1);
escaping.results[0].runs[0].directory = "runs/../..";

test.concurrent.each([
  ["a missing shard", [shard(1, 4), shard(3, 4)], /lacks 2 shards: 2\/4, 4\/4/],
  ["a shard given twice", [shard(1, 2), shard(1, 2), shard(2, 2)], /Shard 1\/2 is given more than once/],
  ["shards of two splits", [shard(1, 2), shard(2, 3)], /one is shard 1\/2 and the other 2\/3/],
  ["shards of two commits", [shard(1, 2), shard(2, 2, { selectionSha256: "c".repeat(64) })], /different Journeys/],
  ["a suite that did not finish", [shard(1, 2), undefined], /has no suite\.json/],
  ["a run outside its suite", [escaping], /directory: must be a folder directly under runs/],
])("merge refuses %s", async (_, suites, message) => {
  using project = projectOf({});
  for (const [at, suite] of suites.entries()) if (suite) project.write(`s${at}/suite.json`, suite);
  const answer = await project.run(["report", "merge", ...suites.map((_, at) => `s${at}`)]);
  expect(answer.exitCode).toBe(2);
  expect(answer.failure.message).toMatch(message);
});

test.concurrent("merging a reports folder does not pass over a suite that was cut short", async () => {
  using project = projectOf({});
  project.write("shards/suite-1/suite.json", suiteOf([[recordOf()]]));
  project.write("shards/suite-2/runs/a/report.json", {});
  const { failure } = await project.run(["report", "merge", "shards"]);
  expect(failure.message).toMatch(/suite-2 is not the folder of a finished suite/);
});

test.concurrent.skipIf(process.platform === "win32")("merge publishes no file from outside a shard", async () => {
  using project = projectOf({});
  const outside = project.write("private.txt", "not for the report");
  const pointing = recordOf({ steps: [{ index: 0, status: "passed", logcatPath: "../../../../private.txt" }] });
  const linking = recordOf({ steps: [{ index: 0, status: "passed", logcatPath: "link.txt" }] });
  for (const record of [pointing, linking]) saveRun(join(project.path, "s/runs"), record);
  symlinkSync(outside, join(project.path, "s/runs", linking.report.runId, "link.txt"));
  project.write("s/suite.json", suiteOf([[pointing], [linking]]));
  const merged = await project.run(["report", "merge", "s", "--reports", "out"]);
  expect(readFileSync(merged.htmlPath, "utf8")).not.toContain("not for the report");
  expect(existsSync(join(merged.directory, "runs", linking.report.runId, "link.txt"))).toBe(false);
});
