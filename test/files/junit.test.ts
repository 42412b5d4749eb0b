import { expect, test } from "bun:test";
import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../mcp/support.ts";
import { failing, passing, projectOf } from "../suite/support.ts";
import { taphoundJson } from "../support/cli.ts";
import { startTestDevice } from "../support/virtual.ts";

const JOURNEY = ".taphound/journeys/ok.json";
const GREEN = '\ufeff<?xml version="1.0"?>\r\n<!-- old -->\r\n<testsuites tests="1" failures="0"/>\r\n';
const read = (project, path) => readFileSync(join(project.path, path), "utf8");

test.concurrent("--junit with its name forgotten leaves the first Journey alone", async () => {
  using project = projectOf({ first: passing("First"), ok: passing("Ok") });
  const first = ".taphound/journeys/first.json";
  const before = read(project, first);
  const { exitCode, failure } = await project.run(["suite", "--junit", first, JOURNEY]);
  expect([exitCode, read(project, first)]).toEqual([2, before]);
  expect(failure.message).toContain("first.json is not a JUnit report");
});

test.concurrent("over MCP, junit replaces no other file, and a refused call removes an old report", async () => {
  using project = projectOf({ ok: passing("Ok") });
  const others = { "app/build.gradle.kts": "plugins {}", "AndroidManifest.xml": "<!-- <testsuite> --><manifest/>" };
  await using mcp = await connect(project.path);
  for (const [junit, text] of Object.entries(others)) {
    project.write(junit, text);
    expect((await mcp.call("verify", { journey: JOURNEY, junit })).exitCode).toBe(2);
    expect(read(project, junit)).toBe(text);
  }
  const old = project.write("junit.xml", GREEN);
  expect((await mcp.call("verify", { jurney: JOURNEY, junit: "junit.xml" })).exitCode).toBe(2);
  expect(existsSync(old)).toBe(false);
});

test.concurrent.each([
  [`verify ${JOURNEY} --junit junit.xml`, 3],
  [`verify ${JOURNEY} --junit=junit.xml --no-such-flag`, 2],
  [`verify ${JOURNEY} --config missing.json --junit junit.xml`, 2],
  ["verify --junit junit.xml", 2],
  ["suite --junit junit.xml", 2],
  ["suite --repeat 0 --junit junit.xml", 2],
  ["report merge nowhere --junit junit.xml", 2],
])("`%s` fails early, and the old green file is gone", async (line, exitCode) => {
  using project = projectOf({ ok: passing("Ok"), broken: "{" });
  const old = project.write("junit.xml", GREEN);
  expect([(await project.run(line.split(" "))).exitCode, existsSync(old)]).toEqual([exitCode, false]);
});

test.concurrent("the old file is found from a subfolder and by --project, also when the app is missing", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf({ ok: passing("Ok") });
  const options = { cwd: join(project.path, "app"), env: virtual.env };
  const args = ["verify", JOURNEY, "--package", "com.example.absent", "--junit", "junit.xml"];
  const [atRoot, inApp] = ["junit.xml", "app/junit.xml"].map((path) => project.write(path, GREEN));
  expect((await taphoundJson(args, options)).failure.code).toBe("APP_NOT_INSTALLED");
  expect([atRoot, inApp].map(existsSync)).toEqual([true, false]);
  await taphoundJson([...args, "--project", ".."], options);
  expect(existsSync(atRoot)).toBe(false);
});

test.concurrent.skipIf(process.platform === "win32")(
  "a link stays a link, and its target gets the report",
  async () => {
    await using virtual = await startTestDevice();
    using project = projectOf({ ok: failing("Red") });
    project.write("reports/real.xml", GREEN);
    symlinkSync("reports/real.xml", join(project.path, "junit.xml"));
    expect((await project.run(["verify", JOURNEY, "--junit", "junit.xml"], virtual.env)).exitCode).toBe(1);
    expect(lstatSync(join(project.path, "junit.xml")).isSymbolicLink()).toBe(true);
    expect(read(project, "reports/real.xml")).toContain("<failure");
  },
);
