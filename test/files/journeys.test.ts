import { expect, test } from "bun:test";
import { chmodSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { split } from "shlex";
import { failing, OPEN_CART, passing, projectOf, statuses } from "../suite/support.ts";
import { answerOf, taphound } from "../support/cli.ts";
import { startTestDevice } from "../support/virtual.ts";

const [FLOW, SOURCE] = [".taphound/flows/cart.json", ".taphound/sources/buy now.json"];
const [JOURNEY, RECORD] = [".taphound/journeys/buy now.json", ".taphound/journeys/buy now.resolve.json"];
const RESOLVE = ["journey", "resolve", "--source", SOURCE];

const flowOf = (step) => ({ version: 1, kind: "flow", name: "cart", includes: [], steps: [step] });
const read = (project, path) => readFileSync(join(project.path, path), "utf8");

async function resolved() {
  const project = projectOf({});
  project.write(FLOW, flowOf(OPEN_CART));
  const steps = [{ action: "wait", expect: OPEN_CART.expect }];
  project.write(SOURCE, { version: 1, kind: "journeySource", name: "Buy", includes: ["cart"], steps });
  expect((await project.run(RESOLVE)).exitCode).toBe(0);
  return project;
}

test.concurrent("an old copy of a Flow is refused, with the command that refreshes it", async () => {
  await using virtual = await startTestDevice();
  using project = await resolved();
  project.write(FLOW, flowOf({ ...OPEN_CART, locator: { text: "Cart" } }));
  const answers = await Promise.all([["verify", JOURNEY], ["suite"]].map((args) => project.run(args, virtual.env)));
  for (const { exitCode, failure } of answers) {
    expect([exitCode, failure.code]).toEqual([2, "JOURNEY_STALE"]);
    expect(failure.message).toContain(`${FLOW} changed`);
  }
  expect(await project.run(["journey", "lint"])).toMatchObject({
    exitCode: 1,
    findings: [{ file: JOURNEY, rule: "stale-copy" }],
  });
  const [, command] = /`taphound (.*)`/.exec(answers[0].failure.hint);
  expect((await project.run(split(command))).exitCode).toBe(0);
  expect((await project.run(["verify", JOURNEY], virtual.env)).report.steps[0].description).toContain('text="Cart"');
});

test.concurrent.each([
  ["the Flow gets comments and CRLF", FLOW, (text) => `// Opens the cart.\n${text}`.replaceAll("\n", "\r\n"), 0],
  ["the Journey is edited", JOURNEY, (text) => text.replace('"Buy"', '"Pay"'), 0],
  ["the source changes", SOURCE, (text) => text.replace('"Buy"', '"Pay"'), 1],
  ["the Flow breaks", FLOW, () => "{", 1],
  ["the Flow is deleted", FLOW, () => undefined, 1],
  ["the record breaks", RECORD, () => "<<<<<<< HEAD", 1],
  ["only the source is missing", SOURCE, () => undefined, 0],
])("lint after %s", async (_, path, edit, stale) => {
  using project = await resolved();
  const text = edit(read(project, path));
  if (text === undefined) rmSync(join(project.path, path));
  else project.write(path, text);
  const { findings } = await project.run(["journey", "lint"]);
  expect(findings.map(({ rule }) => rule)).toEqual(Array(stale).fill("stale-copy"));
});

test.concurrent("resolve keeps comments, permissions and a file of another kind, and CRLF changes no hash", async () => {
  using project = await resolved();
  const record = read(project, RECORD);
  const commented = `// Ticket 12\n${read(project, JOURNEY)}`;
  chmodSync(project.write(JOURNEY, commented), 0o600);
  const { mode } = statSync(join(project.path, JOURNEY));
  for (const path of [FLOW, SOURCE]) project.write(path, `\ufeff${read(project, path).replaceAll("\n", "\r\n")}`);
  expect((await project.run(RESOLVE)).exitCode).toBe(0);
  expect([read(project, JOURNEY), read(project, RECORD)]).toEqual([commented, record]);

  project.write(FLOW, flowOf({ action: "back" }));
  expect([(await project.run(RESOLVE)).exitCode, read(project, JOURNEY)]).toEqual([2, commented]);
  expect((await project.run([...RESOLVE, "--force"])).exitCode).toBe(0);
  expect(statSync(join(project.path, JOURNEY)).mode).toBe(mode);

  project.write(RECORD, passing("Not a record"));
  expect((await project.run(RESOLVE)).exitCode).toBe(2);
  expect(read(project, RECORD)).toContain("Not a record");
});

test.concurrent("a Journey that is named like a sidecar runs, and a real sidecar is passed over aloud", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf({
    ok: passing("Ok"),
    "ok.meta": { version: 1, generationId: "g" },
    "ticket.resolve": failing("Resolve"),
    "ticket.meta": failing("Meta"),
  });
  const cwd = join(project.path, ".taphound/journeys");
  const named = await taphound(["suite", ...readdirSync(cwd), "--json"], { cwd, env: virtual.env });
  const expected = { Ok: "passed", Resolve: "failed", Meta: "failed" };
  expect(statuses(answerOf(named))).toEqual(expected);
  expect(named.stderr).toContain("ok.meta.json");
  expect(statuses(await project.run(["suite"], virtual.env))).toEqual(expected);

  project.write("alone.meta.json", { note: "no Journey" });
  const { exitCode, failure } = await project.run(["suite", ".taphound/journeys/ok.json", "alone.meta.json"]);
  expect([exitCode, failure.message]).toEqual([2, expect.stringContaining("alone.meta.json")]);
});

test.concurrent("comments and trailing commas change neither a Journey nor its hash", async () => {
  await using virtual = await startTestDevice();
  const journey = passing("a, ] // b /* c */");
  const loose = `/* Head */ ${JSON.stringify(journey, null, 1).replace(/\n( *[\]}])/g, ", // note\n$1")}`;
  using project = projectOf({ plain: journey, loose });
  project.write(".taphound/config.json", '{ "version": 1, // one\n "run": { "packageName": "com.example.shop", }, }');
  const [first, second] = (await project.run(["suite"], virtual.env)).report.results;
  expect(first).toMatchObject({ status: "passed", name: journey.name, sha256: second.sha256 });
});

test.concurrent.skipIf(process.platform === "win32")("a file without end is refused at the limit", async () => {
  using project = projectOf({});
  expect((await project.run(["journey", "lint", "/dev/zero"])).failure).toMatchObject({
    code: "CONFIG_INVALID",
    message: "/dev/zero is past the limit of 4194304 bytes.",
  });
  const journey = project.write("ok.json", passing("Ok"));
  expect((await project.run(["verify", journey, "--apk", "/dev/zero"])).failure.message).toContain("67108864 bytes");
});
