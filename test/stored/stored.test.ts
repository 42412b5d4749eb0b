import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { taphoundJson, tempFolder } from "../support/cli.ts";
import { activity, click, id, sees } from "../support/journeys.ts";
import { SHOP, startTestDevice } from "../support/virtual.ts";

const WRITTEN_AT = "/tmp/taphound-0.1.0";
const GENERATIONS = ".taphound/build/generations";
const TOKEN = "tok-5f3a9c";

/** What release 0.1.0 wrote (see write-workspace.ts), unpacked beside a new virtual device. */
async function storedWorkspace() {
  const project = tempFolder();
  await new Bun.Archive(readFileSync(join(import.meta.dir, "0.1.0.tar.gz"))).extract(project.path);
  const virtual = await startTestDevice({ profile: "instant" });
  const env = { ...virtual.env, TAPHOUND_VAR_TOKEN: TOKEN };
  return {
    project,
    device: virtual.device,
    run: (...args) => taphoundJson(args, { cwd: project.path, env }),
    read: (path) => JSON.parse(readFileSync(join(project.path, path), "utf8")),
    within: (folder) => readdirSync(join(project.path, folder)).map((name) => `${folder}/${name}`),
    async [Symbol.asyncDispose]() {
      await virtual.close();
      project[Symbol.dispose]();
    },
  };
}

/** The release's formula for a session's `projectHash`, written out so that a change to the product's shows. */
function projectHashAt(projectRoot) {
  const described = JSON.stringify({ launchActivity: activity("Splash"), packageName: SHOP, projectRoot });
  return createHash("sha256").update(described).digest("hex");
}

test.concurrent("the release's Context is valid, goes stale with its source, and is brought up to date", async () => {
  await using stored = await storedWorkspace();
  expect(await stored.run("context", "validate")).toMatchObject({ status: "valid", exitCode: 0 });
  const source = "app/src/main/java/SplashActivity.kt";
  const code = readFileSync(join(stored.project.path, source), "utf8");
  stored.project.write(source, code.replace("The first screen.", "Only this comment has changed."));
  expect((await stored.run("context", "validate")).status).toBe("valid");
  stored.project.write(source, code.replace('"shown"', '"drawn"'));
  expect((await stored.run("context", "validate")).status).toBe("stale");
  expect((await stored.run("context", "generate")).exitCode).toBe(0);
  expect((await stored.run("context", "validate")).status).toBe("valid");
  expect(stored.read(".taphound/context/modules/app.json").summary.logcat).toMatchObject([{ pattern: "drawn" }]);
});

test.concurrent("the release's Journeys replay, the published one by its locator's evidence", async () => {
  await using stored = await storedWorkspace();
  expect(stored.read(".taphound/journeys/cart.json").steps[0].locator.evidence.version).toBe(2);
  const { status, report } = await stored.run("verify", ".taphound/journeys/cart.json");
  expect([status, report.journey.provenance]).toEqual(["passed", "published"]);
  expect((await stored.run("verify", ".taphound/journeys/help.json")).status).toBe("passed");
  expect(stored.device.events("tap").map((tap) => tap.id)).toEqual(["open_cart", "open_login"]);
});

test.concurrent("the release's unfinished session is continued and published", async () => {
  await using stored = await storedWorkspace();
  const statePath = `${stored.within(GENERATIONS).find((path) => path.endsWith(".work"))}/state.json`;
  const state = stored.read(statePath);
  const { sessions, invalid } = await stored.run("generation", "list");
  expect([sessions.map(({ publication }) => publication.status), invalid]).toEqual([
    ["published", "notRun"],
    undefined,
  ]);
  expect(sessions[1]).toEqual(state);
  const session = (command, ...args) => stored.run("generation", command, "--session", state.id, ...args);

  // A session is bound to its project's path, so the copy is refused until that one hash is made for the new path.
  expect((await session("observe")).failure.message).toContain("another project");
  expect(state.bindings.projectHash).toBe(projectHashAt(WRITTEN_AT));
  const bindings = { ...state.bindings, projectHash: projectHashAt(stored.project.path) };
  stored.project.write(statePath, { ...state, bindings });

  // The stored snapshot passes its checks, and only then is the app found not to be running on this device.
  const step = (revision) =>
    session("step", "--revision", `${revision}`, "--input", JSON.stringify(click(id("email"), sees(id("password")))));
  expect((await step(state.revision)).failure).toMatchObject({
    code: "SNAPSHOT_STALE",
    message: expect.stringContaining("The process of"),
  });
  const replayed = await session("undo", "--steps", "0", "--compact");
  expect(replayed).toMatchObject({ status: "undone", candidateStepCount: 2, activity: activity("Login") });
  expect((await step(replayed.revision)).status).toBe("succeeded");
  expect((await session("finalize", "--output", ".taphound/journeys/login.json")).status).toBe("verified");
  expect(stored.read(".taphound/journeys/login.json")).toMatchObject({
    variables: { TOKEN: { secret: true } },
    steps: [...state.candidateSteps, { locator: id("email") }],
  });
  expect(stored.device.truth().fields.token).toBe(TOKEN);
});

test.concurrent("the release's runs and published bundle pass inspection, and its two shards merge", async () => {
  await using stored = await storedWorkspace();
  const published = stored.within(GENERATIONS).filter((path) => !path.includes("/generations/."));
  const bundles = [...stored.within(".taphound/build/runs"), ...published, ...stored.within("shards")];
  expect(bundles).toHaveLength(5);
  for (const bundle of bundles)
    expect(await stored.run("inspect", bundle)).toMatchObject({ ok: true, data: { problems: [] } });

  const merged = await stored.run("report", "merge", "shards", "--junit", "junit.xml");
  expect(merged).toMatchObject({ exitCode: 0, report: { counts: { total: 2, passed: 2 } } });
  expect(readFileSync(merged.junitPath, "utf8")).toContain('tests="2" failures="0"');
});
