import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../mcp/support.ts";
import { taphound, taphoundJson } from "../support/cli.ts";
import { ADD_TO_CART, click, id, says, sees, shopRig, wait } from "../support/journeys.ts";
import { POSTCARD } from "../support/postcard.ts";
import { SHOP } from "../support/virtual.ts";

const TOKEN = "tok-83hd92kdj20s";

function startServer(onRequest = () => {}) {
  const calls = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname, searchParams } = new URL(request.url);
      if (searchParams.has("to")) return Response.redirect(searchParams.get("to"), Number(pathname.slice(1)));
      calls.push(
        [
          request.method,
          pathname,
          await request.text(),
          request.headers.get("x-key") ?? request.headers.get("authorization") ?? "",
        ]
          .join(" ")
          .trim(),
      );
      onRequest(pathname);
      return Response.json({ query: "shoes", authToken: TOKEN });
    },
  });
  return { calls, url: server.url.origin, [Symbol.dispose]: () => void server.stop(true) };
}

const SUITE = {
  "maestro/scripts/setup.js": `
    const made = json(http.post(\`\${SERVER}/orders\`, { body: JSON.stringify({ size: 2 }) }).body);
    output.order = made;
    output.call = (path) => http.delete(SERVER + path, { headers: { "x-key": made.authToken } }).status;
    output.added = 0;`,
  "maestro/order.yaml": `appId: ${SHOP}
onFlowStart:
  - runScript: scripts/setup.js
onFlowComplete:
  - evalScript: \${output.call('/orders')}
---
- launchApp: {clearState: true}
- stopApp
- evalScript: \${output.call('/stopped')}
- launchApp
- tapOn: Search
- tapOn: {id: search_field}
- inputText: \${output.order.query}
- pressKey: Enter
- tapOn: Blue shoes
- repeat:
    while: {true: "\${output.added < 2}"}
    commands:
      - tapOn: Add to cart
      - evalScript: \${output.added++}
- copyTextFrom: {id: in_cart}
- runFlow:
    when: {true: "\${output.order.query.startsWith('sh')}"}
    commands:
      - assertTrue: '\${maestro.copiedText.endsWith(" " + output.added)}'
`,
};

test.concurrent.each([
  [[], "passed"],
  [["wrong-text"], "EXPECT_SCRIPT_FAILED"],
])("a suite with a back end imports without calling it; with the bugs %j it ends as %s", async (bugs, verdict) => {
  await using rig = await shopRig({ bugs });
  const running = [];
  using server = startServer(() => running.push(rig.device.activities.processes.has(SHOP)));
  for (const [path, text] of Object.entries(SUITE)) rig.project.write(path, text);
  const place = { cwd: rig.project.path, env: { ...rig.virtual.env, TAPHOUND_VAR_SERVER: server.url } };
  const imported = await taphoundJson(
    ["journey", "import", "maestro", "--output", ".taphound/journeys", "--env", `SERVER=${server.url}`],
    place,
  );
  expect([imported.imported, server.calls]).toEqual([1, []]);

  const { report, directory } = await taphoundJson(["suite"], place);
  const [run] = report.results[0].runs;
  expect(run.failure?.code ?? run.status, run.failure?.message).toBe(verdict);
  expect(server.calls).toEqual(['POST /orders {"size":2}', `DELETE /stopped  ${TOKEN}`, `DELETE /orders  ${TOKEN}`]);
  expect(running).toEqual([false, false, true]);
  expect(rig.tapped().filter((name) => name === "add_to_cart").length).toBe(2);
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(TOKEN))).toEqual([]);
});

test.concurrent("a variable that only a script reads is named by the import, and by the run that lacks it", async () => {
  await using rig = await shopRig();
  for (const [path, text] of Object.entries(SUITE)) rig.project.write(path, text);
  const place = { cwd: rig.project.path, env: rig.virtual.env };
  expect((await taphoundJson(["suite"], place)).failure.hint).toContain("journey import");
  expect((await taphound(["journey", "import", "maestro"], place)).stdout).toContain("also read TAPHOUND_VAR_SERVER.");
  expect((await taphoundJson(["verify", ".taphound/journeys"], place)).failure.hint).toContain("taphound suite");
  const { report } = await taphoundJson(["verify", ".taphound/journeys/order.json"], place);
  expect(report.primaryFailure.hint).toContain("It reads TAPHOUND_VAR_SERVER, which this run was not given.");
});

const script = (source, capability = "maestro.eval-script") => ({
  action: "run",
  capability,
  input: { script: source },
});

test.concurrent("a script has no way out but http, and its memory is bounded", async () => {
  await using rig = await shopRig();
  const secret = rig.project.write("private.txt", "private");
  const verdictOf = async (...sources) =>
    (await rig.verify({ setup: sources.map((each) => script(each)), steps: [wait()] })).verdict;
  const closed =
    "[typeof process, typeof require, typeof fetch, typeof Bun, http.get.constructor('return typeof process')()]";
  expect(await verdictOf(`if (${closed}.some((type) => type !== 'undefined')) throw 'open'`)).toBe("passed");
  expect(await verdictOf(`http.get('file://${secret}')`)).toMatch(/^3 RUN_STEP_FAILED.*must begin with http/);
  expect(await verdictOf("const all = []; for (;;) all.push(new Uint8Array(1e7).fill(1))")).toMatch(
    /^3 RUN_STEP_FAILED.*memory/,
  );
  expect(await verdictOf("const again = () => again() + 1; again()")).toMatch(/^3 RUN_STEP_FAILED.*stack/);
  const outside = { action: "run", capability: "maestro.run-script", input: { file: process.execPath } };
  expect((await rig.verify([outside])).verdict).toMatch(/^2 CONFIG_INVALID.*outside the project/);
});

test.concurrent("over MCP, a script calls a host only if the user allows it", async () => {
  await using rig = await shopRig();
  using server = startServer();
  const journey = rig.project.write("j.json", {
    version: 1,
    name: "j",
    steps: [script(`try { http.get('${server.url}/a') } catch {}`)],
  });
  for (const flags of [[], ["--allow-external-write"]]) {
    await using client = await connect(rig.project.path, { env: rig.virtual.env, flags });
    const answer = JSON.stringify(await client.call("verify", { journey }));
    expect([answer.includes("SIDE_EFFECT_NOT_ALLOWED"), server.calls.length]).toEqual([
      flags.length === 0,
      flags.length,
    ]);
  }
});

test.concurrent("a redirect to another host needs its own approval, and carries no credentials there", async () => {
  await using rig = await shopRig();
  using first = startServer();
  using second = startServer();
  const post = (status, to) =>
    script(`http.post('${first.url}/${status}?to=${to}', { body: 'b', headers: { Authorization: 'key' } })`);
  const steps = [post(307, `${first.url}/kept`), post(303, `${second.url}/moved`)];
  const journey = rig.project.write("j.json", { version: 1, name: "j", steps });
  const yes = { action: "accept", content: { confirm: true } };
  for (const [answer, calls] of [
    [{ action: "decline" }, []],
    [yes, ["GET /moved"]],
  ]) {
    await using client = await connect(rig.project.path, { env: rig.virtual.env, answers: [yes, answer] });
    await client.call("verify", { journey });
    expect([first.calls.pop(), second.calls]).toEqual(["POST /kept b key", calls]);
    expect(client.questions[1]).toContain(second.url);
  }
});

test.concurrent("a Journey opens another app, stops its own and clears it", async () => {
  await using rig = await shopRig();
  rig.device.packages.preinstall(POSTCARD);
  const { verdict } = await rig.verify([
    { action: "openApp", app: POSTCARD, expect: says("title", "Postcards") },
    { action: "stopApp", clearState: true },
    { action: "relaunch", expect: sees(id("open_cart")) },
  ]);
  expect(verdict).toBe("passed");
  expect(rig.device.events("command").some(({ argv }) => argv.join(" ").includes(`clear`) && argv.includes(SHOP))).toBe(
    true,
  );
  expect((await rig.verify([{ action: "openApp", app: "com.example.gone" }])).verdict).toMatch(/^3 APP_NOT_INSTALLED/);
});

test.concurrent("a loop with times and while ends at whichever comes first, and passes", async () => {
  await using rig = await shopRig();
  const loop = (times, text) => ({
    action: "repeat",
    times,
    while: { locator: { text }, absent: true },
    steps: [click(id("add_to_cart"))],
  });
  const { verdict, report } = await rig.verify([...ADD_TO_CART, loop(2, "In cart: 9"), loop(9, "In cart: 4")]);
  expect([verdict, ...report.steps.slice(-2).map(({ rounds }) => rounds)]).toEqual(["passed", 2, 1]);
});
