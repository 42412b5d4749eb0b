import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect, expectImage, YES } from "../mcp/support.ts";
import { taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { click, id, open, says, type } from "../support/journeys.ts";
import { SHOP, startTestDevice, until } from "../support/virtual.ts";
import { generationRig } from "./rig.ts";

const LAUNCH = ["--launch", "--package", SHOP];
const SEARCH = [open("Search"), type("search_field", "hat"), click({ text: "Go" }, says("result_count", "2 results"))];
const EMPTY_CART = [open("Cart"), click(id("delete_all"))];

/** A device, and a folder that is no project. */
async function bareRig(deviceOptions = {}) {
  const virtual = await startTestDevice({ profile: "instant", ...deviceOptions });
  const folder = tempFolder();
  const options = { cwd: folder.path, env: virtual.env };
  return {
    virtual,
    folder,
    options,
    do: (steps, ...args) => taphoundJson(["do", JSON.stringify(steps), ...args], options),
    tapped: () => virtual.device.events("tap").map((tap) => tap.id),
    async [Symbol.asyncDispose]() {
      await virtual.close();
      folder[Symbol.dispose]();
    },
  };
}

test.concurrent("three steps take one command and under 1.5 kB, and the next command goes on from there", async () => {
  await using rig = await bareRig();
  const { exitCode, stdout, stderr } = await taphound(["do", "-", ...LAUNCH], {
    ...rig.options,
    stdin: JSON.stringify(SEARCH),
  });
  expect([exitCode, stdout.split("\n")[0]]).toEqual([0, `PASSED: 3 steps in ${SHOP}`]);
  expect(stdout).toContain('{"resourceId":"result_count"} "2 results"');
  expect((stdout + stderr).length).toBeLessThan(1_500);
  expect((await rig.do({ action: "back" })).activity).toBe(`${SHOP}.HomeActivity`);
  const starts = rig.virtual.device.events("driver").filter(({ op }) => op === "started");
  expect([starts.length, rig.virtual.device.events("launch").length, readdirSync(rig.folder.path)]).toEqual([1, 1, []]);
  await taphound(["do", "--restore"], rig.options);
  await until(() => rig.virtual.device.truth().automation === undefined);
});

test.concurrent("a failure stops the list, and a crash or a logged error is told", async () => {
  await using rig = await bareRig();
  expect((await rig.do(open("Cart"))).failure.message).toContain("The home screen is in front");
  const missed = await rig.do([click({ text: "Serch" }), open("Cart")], ...LAUNCH);
  expect(missed).toMatchObject({ exitCode: 1, notTried: 1, failure: { code: "LOCATOR_NOT_FOUND", step: "1" } });
  const draft = { action: "openLink", url: "shop://draft?failMs=0" };
  const saved = await rig.do([draft, click(id("draft_save"), says("draft_status", "Save failed"))], "--confirm");
  expect(saved).toMatchObject({ status: "passed", errors: [expect.stringContaining("request failed")] });
  const crashed = await rig.do([open("Diagnostics"), click(id("crash_now"))], ...LAUNCH);
  expect(crashed).toMatchObject({ exitCode: 1, failure: { code: "APP_CRASHED" } });
});

test.concurrent("--save appends what passed, with a password as a variable, and the Journey replays", async () => {
  await using rig = await bareRig();
  const save = ["--save", "login.json"];
  const typed = await rig.do(
    [open("Login"), type("email", "ada@example.com"), type("password", "s3cret w0rd")],
    ...LAUNCH,
    ...save,
  );
  const signIn = click(id("sign_in"), says("login_status", "Welcome, ada@example.com"));
  expect((await rig.do([signIn, click({ text: "Nowhere" })], "--confirm", ...save)).stepsSaved).toBe(1);
  const text = readFileSync(join(rig.folder.path, "login.json"), "utf8");
  expect(text + JSON.stringify(typed)).not.toContain("s3cret");
  expect(JSON.parse(text)).toMatchObject({ variables: { PASSWORD: { secret: true } }, steps: { length: 4 } });
  const env = { ...rig.options.env, TAPHOUND_VAR_PASSWORD: "s3cret w0rd" };
  const verdict = await taphoundJson(["verify", "login.json", "--package", SHOP], { ...rig.options, env });
  expect(verdict.status).toBe("passed");
});

test.concurrent("a risky step needs --confirm, and a forbidden one is refused even with it", async () => {
  await using rig = await generationRig({ policy: { forbiddenActions: ["longClick"], allowedActions: ["click"] } });
  const tried = (steps, ...args) => rig.run(["do", JSON.stringify(steps), ...args]);
  expect((await tried(EMPTY_CART, "--launch")).status).toBe("confirmationRequired");
  expect(rig.tapped()).toEqual(["open_cart"]);
  const held = { action: "longClick", locator: id("cart_title") };
  expect((await tried([EMPTY_CART[1], held], "--confirm")).failure.code).toBe("ACTION_FORBIDDEN");
  expect((await tried(EMPTY_CART[1], "--confirm")).status).toBe("passed");
  expect(rig.tapped()).toEqual(["open_cart", "delete_all"]);
});

test.concurrent.each([
  ["a client that cannot ask", {}, []],
  ["a user who says no", { answers: [{ action: "decline" }] }, []],
  ["a user who says yes", { answers: [YES] }, ["delete_all"]],
  ["the server's flag", { flags: ["--allow-risky-actions"] }, ["delete_all"]],
])("over MCP the model's confirm, with %s", async (_, client, risky) => {
  await using rig = await bareRig();
  await using mcp = await connect(rig.folder.path, { env: rig.virtual.env, ...client });
  const result = await mcp.result("do", {
    steps: EMPTY_CART,
    launch: true,
    package: SHOP,
    confirm: true,
    screenshot: true,
  });
  expect(rig.tapped()).toEqual(["open_cart", ...risky]);
  if (risky.length > 0) expectImage(result);
});

test.concurrent("the run tool is no way around the user's approval", async () => {
  await using rig = await bareRig();
  await using mcp = await connect(rig.folder.path, { env: rig.virtual.env });
  const input = { steps: EMPTY_CART, launch: true, package: SHOP, confirm: true };
  expect((await mcp.call("run", { capability: "taphound.do", input })).error.code).toBe("RISK_CONFIRMATION_REQUIRED");
  expect(rig.tapped()).toEqual(["open_cart"]);
});
