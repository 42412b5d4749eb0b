import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { sha256 } from "../../src/platform/hash.ts";
import { connect } from "../mcp/support.ts";
import { click, id, open, says, type } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";
import { generationRig, OUTPUT } from "./rig.ts";

/** The colours inside a box of a screenshot whose rows are RGBA and unfiltered. */
function coloursIn(path, { left, top, right, bottom }) {
  const png = readFileSync(path);
  const at = png.indexOf("IDAT");
  const rows = inflateSync(png.subarray(at + 4, at + 4 + png.readUInt32BE(at - 4)));
  const stride = 1 + 4 * png.readUInt32BE(16);
  const colours = new Set();
  for (let y = top; y < bottom; y++)
    for (let x = left; x < right; x++) colours.add(rows.readUIntBE(y * stride + 1 + 4 * x, 3));
  return [...colours];
}

test.concurrent("a secret is in no file or answer, and a typed password becomes one", async () => {
  await using rig = await generationRig();
  const [token, password] = ["tok-5f3a9c", "Tr0ub4dor&3"];
  rig.env.TAPHOUND_VAR_TOKEN = token;
  await rig.start("--var", "EMAIL=ada@example.com");
  await rig.add(open("Login"), type("email", "${EMAIL}"), type("token", "${TOKEN}"));
  const earlier = await rig.do("observe", "--compact", "--screenshot");
  const typed = await rig.add(type("password", password));
  expect(existsSync(earlier.screenshotPath)).toBe(true);
  expect([typed.step.text, typed.secretVariables]).toEqual(["${PASSWORD}", ["PASSWORD"]]);
  expect(typed.warnings.join()).toContain("TAPHOUND_VAR_PASSWORD");
  expect(rig.device.truth().fields).toEqual({ email: "ada@example.com", password, token });
  expect((await rig.do("observe")).failure).toMatchObject({
    code: "CONFIG_INVALID",
    hint: "Set TAPHOUND_VAR_PASSWORD.",
  });

  rig.env.TAPHOUND_VAR_PASSWORD = password;
  const signedIn = await rig.add(click(id("sign_in"), says("token_echo", `Token: ${token}`)));
  expect(signedIn.step.expect.text).toBe("Token: ${TOKEN}");
  expect(signedIn.outline.join()).toContain("Token: ${TOKEN}");
  const { screenshotPath } = await rig.do("observe", "--compact", "--screenshot");
  const colours = (name) => coloursIn(screenshotPath, rig.element(name).bounds);
  expect(["token", "token_echo", "password"].map(colours)).toEqual([[0], [0], [0]]);
  expect(colours("email").length).toBeGreaterThan(1);
  expect((await rig.propose(click({ text: "Token:" }))).verdict).toMatch(/ACTION_UNSUPPORTED/);
  const { ownerPid } = await rig.finalize("--detach");
  const { stdout } = Bun.spawn(["ps", "-ww", "-o", "args=", "-p", String(ownerPid)]);
  rig.output += await stdout.text();
  expect((await rig.do("status", "--wait")).publication.status).toBe("published");

  expect(rig.read(OUTPUT).variables).toEqual({
    EMAIL: { default: "ada@example.com" },
    TOKEN: { secret: true },
    PASSWORD: { secret: true },
  });
  const files = rig.files().set("output", Buffer.from(rig.output));
  expect([...files.values()].some((bytes) => bytes.includes("token=${TOKEN}"))).toBe(true);
  expect(
    [...files].filter(([, bytes]) => bytes.includes(token) || bytes.includes(password)).map(([path]) => path),
  ).toEqual([]);
});

test.concurrent("a group's literal text needs a field that can be seen, so no password is stored untyped", async () => {
  await using rig = await generationRig();
  const password = "Tr0ub4dor&3";
  const group = (when, ...steps) => ({ action: "group", when: { locator: id(when) }, steps });
  const refused = async (step) =>
    expect((await rig.propose(step)).verdict).toMatch(/error 1 ACTION_UNSUPPORTED: .*cannot be seen yet/);
  await rig.start();
  const blind = { action: "inputText", text: password };
  // It would raise a challenge, be skipped, and fail before typing.
  await refused(group("home_title", open("Login"), type("token", password)));
  await refused(group("nothing", blind));
  await refused(group("home_title", click({ text: "Nothing" }), blind));
  await refused({ ...type("open_login", password), expect: { type: "element", locator: id("password") } });
  await rig.add(open("Login"), click(id("email")));
  await refused(group("email", click(id("password")), blind));

  const typed = await rig.add(group("email", type("email", "ada"), type("password", password)));
  expect(typed.step.steps.map(({ text }) => text)).toEqual(["ada", "${PASSWORD}"]);
  rig.env.TAPHOUND_VAR_PASSWORD = password;
  const known = type("elsewhere", password);
  const failed = await rig.propose(
    group("email", { action: "wait", expect: { ...says("email", "eve"), timeoutMs: 100 } }, known),
  );
  expect(failed.verdict).toMatch(/recoveryRequired 1 EXPECT_ELEMENT_FAILED/);
  expect(coloursIn(failed.screenshotPath, rig.element("password").bounds)).toEqual([0]);
  const files = rig.files().set("output", Buffer.from(rig.output));
  expect([...files].filter(([, bytes]) => bytes.includes(password)).map(([path]) => path)).toEqual([]);
});

test.concurrent("a secret's value becomes its variable in any text of a step, and another spelling is refused", async () => {
  await using rig = await generationRig();
  // Its middle is the same in every spelling, and is not hex, so no hash holds it by chance.
  const token = "tok/k9Xw27Lm&9c";
  rig.env.TAPHOUND_VAR_TOKEN = token;
  await rig.start("--secret", "TOKEN");
  const escaped = await rig.propose({ action: "openLink", url: `shop://search?q=${encodeURIComponent(token)}` });
  expect(escaped.verdict).toMatch(/2 CONTEXT_INVALID: .*spelling/);
  const { step } = await rig.add({ action: "relaunch", extras: { token, header: `Bearer ${token}`, retries: 3 } });
  expect(step.extras).toEqual({ token: "${TOKEN}", header: "Bearer ${TOKEN}", retries: 3 });
  expect((await rig.finalize()).verdict).toBe("verified");
  expect(
    rig.device.events("command").filter((event) => JSON.stringify(event).includes(`Bearer ${token}`)),
  ).toHaveLength(2);
  const files = rig.files().set("output", Buffer.from(rig.output));
  expect([...files].filter(([, bytes]) => bytes.includes("k9Xw27Lm")).map(([path]) => path)).toEqual([]);
});

test.concurrent.each([
  ["runs at once", {}],
  ["is challenged", { confirmationRequiredActions: ["inputText"] }],
])("a text is taken out of earlier steps and files when a step that %s types it as a password", async (_, policy) => {
  await using rig = await inProcessRig({ policy });
  const password = "Tr0ub4dor-3";
  const holders = () => [...rig.files()].filter(([, bytes]) => bytes.includes(password)).map(([path]) => path);
  await rig.start();
  await rig.add({ action: "relaunch", extras: { note: password } }, open("Login"));
  await rig.add(type("token", password, says("token", password)));
  const { screenshotPath } = await rig.do("observe", "--compact", "--screenshot");
  expect(holders().length).toBeGreaterThan(5);

  const answer = await rig.propose(type("password", password));
  expect([holders(), existsSync(screenshotPath)]).toEqual([[], false]);
  rig.env.TAPHOUND_VAR_PASSWORD = password;
  expect((answer.challenge ? await rig.approve(answer) : answer).verdict).toBe("succeeded");
  const { verdict, bundlePath } = await rig.finalize();
  expect([verdict, holders()]).toEqual(["verified", []]);
  expect(rig.read(OUTPUT).steps[2]).toMatchObject({ text: "${PASSWORD}", expect: { text: "${PASSWORD}" } });
  expect(rig.device.truth().fields).toMatchObject({ token: password, password });
  const results = [...rig.files()].filter(([path]) => path.endsWith("result.json")).map(([path]) => rig.read(path));
  for (const { path, sha256: hash } of results.flatMap((one) => [one.proposalEvidence, one.snapshotEvidence])) {
    expect(sha256(readFileSync(join(bundlePath, path)))).toBe(hash);
  }
});

test.concurrent("a typed password is remembered for its own session, until that is closed", async () => {
  const typedPasswords = new Map();
  await using rig = await inProcessRig({ typedPasswords });
  await rig.start();
  await rig.add(open("Login"), type("password", "hunter-22"));
  expect(typedPasswords).toEqual(new Map([[rig.id, new Map([["PASSWORD", "hunter-22"]])]]));
  expect((await rig.do("observe", "--compact")).verdict).toBe("observed");
  await rig.do("archive");
  expect(typedPasswords.size).toBe(0);
});

test.concurrent("an MCP server remembers a typed password, which its client has no way to set", async () => {
  await using rig = await generationRig();
  rig.project.write(".taphound/flows/login.json", { version: 1, kind: "flow", name: "login", steps: [open("Login")] });
  await using server = await connect(rig.project.path, { env: rig.env });
  const { generationId: session, revision } = await server.call("generation_start", { baseFlow: "login" });
  const input = type("password", "hunter-22");
  expect((await server.call("generation_step", { session, revision, input })).secretVariables).toEqual(["PASSWORD"]);
  await server.call("generation_finalize", { session, output: OUTPUT, detach: true });
  expect((await server.call("generation_status", { session, wait: true })).publication.status).toBe("published");
  expect(rig.device.events("text").map(({ value }) => value)).toEqual(["hunter-22", "hunter-22"]);
  expect([...rig.files()].filter(([, bytes]) => bytes.includes("hunter-22"))).toEqual([]);
});
