// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a Journey's variables look like that
import { expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { server, users } from "../../examples/sign-up/server.ts";
import { generationRig, OUTPUT } from "../generation/rig.ts";
import { connect } from "../mcp/support.ts";
import { answerOf, ROOT, TAPHOUND, taphoundJson } from "../support/cli.ts";
import { click, id, open, says, shopRig, type, wait } from "../support/journeys.ts";
import { until } from "../support/virtual.ts";

const run = (name, more = {}) => ({ action: "run", capability: `data.${name}`, ...more });
const NOTE =
  'import { appendFileSync } from "node:fs"; export default ({ word }) => appendFileSync("notes", `${word};`);';

/** Gives the project a capability `data.NAME` for each script. */
function addTools(project, scripts, sideEffect = "local_files") {
  const capabilities = Object.entries(scripts).map(([name, source]) => {
    project.write(`.taphound/tools/${name}.ts`, source);
    const input_schema = { type: "object", properties: { word: { type: "string" } } };
    return {
      id: `data.${name}`,
      summary: name,
      side_effect: sideEffect,
      input_schema,
      backend: { kind: "script", target: `${name}.ts` },
    };
  });
  project.write(".taphound/tools/data.json", { version: 1, name: "data", description: "Test data.", capabilities });
  return () => (existsSync(join(project.path, "notes")) ? readFileSync(join(project.path, "notes"), "utf8") : "");
}

const note = (word) => run("note", { input: { word } });

function everyFileOf({ path }) {
  const paths = readdirSync(path, { recursive: true }).map((name) => join(path, name));
  return paths.flatMap((file) => (statSync(file).isFile() ? readFileSync(file, "latin1") : [])).join();
}

test.concurrent("the sign-up example makes and removes its user, with no Node, and its password reaches no file", async () => {
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  using _ = { [Symbol.dispose]: () => server.close() };
  const passwords = [];
  server.prependListener("request", () => passwords.push(...[...users.values()].map(({ password }) => password)));
  for (const [bugs, exitCode] of [
    [[], 0],
    [["rejected-login"], 1],
  ]) {
    await using rig = await shopRig({ bugs });
    cpSync(join(ROOT, "examples/sign-up"), rig.project.path, { recursive: true });
    const journey = JSON.parse(readFileSync(join(rig.project.path, ".taphound/journeys/sign-up.json"), "utf8"));
    journey.steps.at(-1).expect.timeoutMs = 3_000;
    const adb = JSON.stringify([...TAPHOUND, "virtual-adb"]);
    const env = { USERS_URL: `http://127.0.0.1:${server.address().port}`, PATH: "/no/programs", TAPHOUND_ADB: adb };
    const answer = await rig.verify(journey, { env });
    const password = passwords.findLast(Boolean);
    expect([answer.exitCode, users.size, rig.device.events("text").at(-1).value]).toEqual([exitCode, 0, password]);
    expect(answer.output + everyFileOf(rig.project)).not.toContain(password);
  }
});

test.concurrent("a tool that fails is exit 3, and teardown runs after it, after a failure and after Ctrl-C", async () => {
  await using rig = await shopRig();
  const notes = addTools(rig.project, {
    note: NOTE,
    fail: 'export default () => { throw new Error("No seats left"); };',
  });
  const failed = await rig.verify({ setup: [run("fail")], steps: [open("Cart")], teardown: [note("a")] });
  expect(failed.verdict).toMatch(/^3 RUN_STEP_FAILED: In setup: data.fail .*No seats left/);
  expect(rig.device.events("launch")).toEqual([]);
  const never = (timeoutMs) => ({ ...open("Cart"), expect: { ...says("cart_title", "No"), timeoutMs } });
  expect((await rig.verify({ steps: [never(200)], teardown: [note("b")] })).exitCode).toBe(1);
  const { child, done } = rig.start({ steps: [never(600_000)], teardown: [note("c")] });
  await until(() => rig.tapped().length === 2);
  child.kill("SIGINT");
  expect([answerOf(await done).report.primaryFailure.code, notes()]).toEqual(["INTERRUPTED", "a;b;c;"]);
});

test.concurrent("a run step opens no new door", async () => {
  await using rig = await shopRig();
  const notes = addTools(
    rig.project,
    { note: NOTE, env: "export default () => ({ seen: process.env.TAPHOUND_VAR_KEY ?? 'nothing' });" },
    "external_write",
  );
  const steps = [run("env", { into: { SEEN: "/seen" } }), note("${SEEN}")];
  const journey = { variables: { KEY: { secret: true } }, steps };
  const env = { TAPHOUND_VAR_KEY: "hunter22" };
  expect((await rig.verify(journey, { env })).verdict).toStartWith("2 SIDE_EFFECT_NOT_ALLOWED");
  expect([notes(), rig.device.events("launch")]).toEqual(["", []]);
  expect((await rig.verify(journey, { env, args: ["--allow-external-write"] })).verdict).toBe("passed");
  expect(notes()).toBe("nothing;");
  expect((await rig.verify([{ action: "run", capability: "taphound.verify" }])).verdict).toContain(
    "TapHound's own commands",
  );
});

test.concurrent("an MCP server runs only the scripts that it saw at its start", async () => {
  await using rig = await shopRig();
  const notes = addTools(rig.project, { note: NOTE });
  const journey = rig.project.write("journey.json", { version: 1, name: "Note", steps: [note("a")] });
  await using mcp = await connect(rig.project.path, { env: rig.virtual.env });
  expect((await mcp.call("verify", { journey })).status).toBe("passed");
  rig.project.write(".taphound/tools/note.ts", `${NOTE} // changed`);
  expect((await mcp.call("verify", { journey })).failure.code).toBe("SIDE_EFFECT_NOT_ALLOWED");
  addTools(rig.project, { other: NOTE });
  rig.project.write("journey.json", { version: 1, name: "Note", steps: [run("other")] });
  expect([(await mcp.call("verify", { journey })).failure.code, notes()]).toEqual(["UNKNOWN_CAPABILITY", "a;"]);
});

const PRODUCT = { url: "shop://product/blue-shoes" };
const count = { action: "read", locator: id("in_cart"), into: "COUNT", pattern: "(\\d+)" };
const FILL_CART = [
  count,
  { action: "repeat", while: { variable: "COUNT", notEquals: 2 }, max: 3, steps: [click(id("add_to_cart")), count] },
  { action: "repeat", times: 2, steps: [click(id("add_to_cart"))] },
  { action: "group", when: { variable: "COUNT", equals: 7 }, steps: [click(id("delete_item"))] },
  count,
  click(id("view_cart"), says("cart_total", "Items: ${COUNT}")),
];

test.concurrent.each([
  [[], "passed", 4],
  [["dead-button"], '1 REPEAT_LIMIT_REACHED: After 3 rounds, still COUNT is not "2".', 3],
])("a loop reads and tests a value, with the bugs %j", async (bugs, verdict, taps) => {
  await using rig = await shopRig({ bugs });
  expect((await rig.verify({ launch: PRODUCT, steps: FILL_CART })).verdict).toBe(verdict);
  expect(rig.tapped().filter((name) => name !== "view_cart")).toEqual(Array(taps).fill("add_to_cart"));
});

test.concurrent("a value that was read fails a later step that shows another", async () => {
  await using rig = await shopRig({ bugs: ["wrong-text"] });
  const steps = [click(id("add_to_cart")), ...FILL_CART.slice(-2)];
  expect((await rig.verify({ launch: PRODUCT, steps })).verdict).toMatch(/^1 EXPECT_ELEMENT_FAILED.*"Items: 2"/);
});

test.concurrent("fresh values differ in every run, and an unknown name is refused by verify and lint", async () => {
  await using rig = await shopRig();
  const typing = (text) => [open("Note"), type("note_field", text)];
  for (const _ of [1, 2]) await rig.verify({ launch: { clearState: true }, steps: typing("${randomHex} $${HOME}") });
  const typed = rig.device.events("text").map(({ value }) => value);
  expect([new Set(typed).size, typed[0]]).toEqual([2, expect.stringMatching(/^[\da-f]{32} \$\{HOME\}$/)]);
  expect((await rig.verify(typing("${HOME}"))).verdict).toMatch(
    /^2 CONFIG_INVALID.*steps.1.text: \$\{HOME\} is not declared/,
  );
  const linted = await taphoundJson(["journey", "lint", "journey-3.json"], { cwd: rig.project.path });
  expect([linted.exitCode, JSON.stringify(linted)]).toEqual([1, expect.stringContaining("is not declared")]);
});

test.concurrent("a Flow's setup serves a suite and a generation, which keeps a tool's secret out of its files", async () => {
  await using rig = await generationRig();
  const made =
    "export default () => ({ email: `${crypto.randomUUID()}@example.com`, pass: `pw-${crypto.randomUUID()}` });";
  const notes = addTools(rig.project, { note: NOTE, make: made });
  rig.project.write(".taphound/flows/user.json", {
    ...{ version: 1, kind: "flow", name: "user", variables: { PASS: { secret: true } } },
    setup: [run("make", { into: { EMAIL: "/email", PASS: "/pass" } })],
    steps: [wait(says("home_title", "Shop"))],
    teardown: [note("${EMAIL}")],
  });
  await rig.start("--base-flow", "user");
  await rig.add(open("Login"), type("email", "${EMAIL}"));
  await rig.add(type("password", "${PASS}"), type("token", "${runId}"));
  await rig.add(click(id("sign_in"), says("login_status", "Welcome, ${EMAIL}")));
  await rig.add({ action: "read", locator: id("token_echo"), into: "ECHO" }, note("${ECHO}"));
  expect((await rig.finalize()).verdict).toBe("verified");
  expect(rig.read(OUTPUT).steps.flatMap(({ text }) => text ?? [])).toEqual(["${EMAIL}", "${PASS}", "${runId}"]);
  expect((await rig.run(["suite", OUTPUT])).status).toBe("passed");
  const typed = (field) => rig.device.events("text").flatMap((event) => (event.field === field ? event.value : []));
  const expected = typed("email").map((email, at) => `Token: ${typed("token")[at]};${email};`);
  expect([new Set(expected).size, notes()]).toEqual([3, expected.join("")]);
  for (const password of typed("password")) expect(rig.output + everyFileOf(rig.project)).not.toContain(password);
});
