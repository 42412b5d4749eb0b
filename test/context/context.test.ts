import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeLargeProject } from "../bench/large-project.ts";
import { taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { ACME, MAIN_ACTIVITY } from "../support/gradle.ts";

const INDEX = ".taphound/context/project-context.json";
const APP_SHARD = ".taphound/context/modules/app.json";

function project(files = {}) {
  const folder = tempFolder({ ...ACME, ...files });
  const text = (path) => readFileSync(join(folder.path, path), "utf8");
  const json = (path) => JSON.parse(text(path));
  return {
    ...folder,
    text,
    json,
    run: (line) => taphoundJson(line.split(" "), { cwd: folder.path }),
    remove: (path) => rmSync(join(folder.path, path), { recursive: true }),
    edit(path, change) {
      const value = json(path);
      change(value);
      folder.write(path, value);
    },
    stored: () =>
      readdirSync(join(folder.path, ".taphound/context"), { recursive: true })
        .filter((name) => name.endsWith(".json"))
        .sort()
        .map((name) => text(`.taphound/context/${name}`)),
  };
}

async function generated(files = {}) {
  const app = project(files);
  expect(await app.run("context generate")).toMatchObject({ status: "generated" });
  return app;
}

test.concurrent("one command makes a valid Context and a config, and a second changes nothing", async () => {
  using app = await generated({ "settings.gradle": `${ACME["settings.gradle"]}include ':gone', ':feature-search'` });
  expect(app.json(".taphound/config.json").run).toEqual({ packageName: "com.acme", activity: "com.acme.MainActivity" });
  const { modules } = await app.run("context list");
  expect(modules.map(({ id, kind, status, dependsOn }) => [id, kind, status, ...dependsOn].join(" "))).toEqual([
    ":app application complete :feature:search",
    ":feature:search feature complete :core",
    ":core library complete",
    ":tools library complete",
    ":gone library unsupported",
    ":feature-search library unsupported",
  ]);
  expect(app.json(APP_SHARD).summary).toEqual({
    features: [],
    activities: [{ name: "com.acme.MainActivity", entryPoints: [], screens: ["main"] }],
    elements: [
      { screen: "main", resourceId: "go", text: "Go", actions: ["click"] },
      { screen: "main", resourceId: "title", actions: ["wait"] },
    ],
    transitions: [],
    logcat: [{ tag: "Main", pattern: "shown", match: "literal" }],
  });
  const { allowedActions } = app.json(INDEX).interactionPolicy;
  expect(allowedActions.filter((name) => /^(click|openLink|pressEnter|clearState)$/.test(name))).toEqual(["click"]);
  expect((await app.run("context validate")).status).toBe("valid");

  const before = app.stored();
  expect(await app.run("context generate")).toMatchObject({ configWritten: false });
  expect(app.stored()).toEqual(before);
});

test.concurrent("--module selects the applications and all that the modules depend on", async () => {
  using app = await generated({ "settings.gradle": `${ACME["settings.gradle"]}include ':gone'` });
  app.write("tools/build.gradle", "version = 2");
  const { status, contextSelection } = await app.run("context validate --module feature:search");
  expect([status, ...contextSelection.modules.map(({ id }) => id)]).toEqual([
    "valid",
    ":app",
    ":feature:search",
    ":core",
  ]);
  expect((await app.run("context validate --module :gone")).reason.code).toBe("CONTEXT_MODULE_INCOMPLETE");
  expect((await app.run("context validate --module :cor")).failure).toMatchObject({
    code: "CONTEXT_MODULE_NOT_FOUND",
    hint: "Did you mean :core?",
  });
});

test.concurrent("what the files leave open is named with its flag, and nothing is written", async () => {
  const flavors = "android.productFlavors { free {}\npaid { applicationIdSuffix '.paid' } }";
  using app = project({ "app/build.gradle": ACME["app/build.gradle"] + flavors });
  const described = await app.run("project describe");
  expect(described).not.toHaveProperty("packageName");
  expect(described).toMatchObject({
    launchActivity: "com.acme.MainActivity",
    candidates: { packageNames: ["com.acme", "com.acme.paid"] },
    undecided: [{ field: "packageName", flag: "--package" }],
  });
  expect(await app.run("context generate")).toMatchObject({
    exitCode: 2,
    failure: { code: "IDENTITY_INSPECTION_FAILED", hint: "Pass `--package`." },
  });
  expect(existsSync(join(app.path, ".taphound"))).toBe(false);

  await app.run("context generate --package com.acme.paid");
  expect(await app.run("project describe")).toMatchObject({ packageName: "com.acme.paid", source: "config" });
  expect((await app.run("context generate --package com.acme")).failure.code).toBe("CONFIG_INVALID");
  app.write(".taphound/config.json", { version: 1, run: { packageName: "com.acme" } });
  expect((await app.run("context validate")).reason.code).toBe("CONTEXT_IDENTITY_MISMATCH");
});

test.concurrent("formatting, comments, tests and Windows line ends leave a Context valid", async () => {
  using app = await generated();
  for (const path of [...Object.keys(ACME), INDEX, APP_SHARD]) {
    app.write(path, `\ufeff${app.text(path).replaceAll("\n", "\r\n")}`);
  }
  app.write(MAIN_ACTIVITY, `// It's new.\n${ACME[MAIN_ACTIVITY].replaceAll("  ", "\t")}`);
  app.write("app/src/test/java/MainTest.kt", "class Other");
  expect((await app.run("context validate")).status).toBe("valid");
  const { status, scopes } = await app.run("context refresh");
  expect([status, scopes[1].formattingRehashed]).toEqual(["refreshed", 1]);
  expect((await app.run("context refresh")).status).toBe("unchanged");

  const { summary } = app.json(APP_SHARD);
  expect(await app.run("context generate --force")).toMatchObject({ packageName: "com.acme", notes: [] });
  expect(app.json(APP_SHARD).summary).toEqual(summary);
});

test.concurrent("a changed string is stale, and blocks a refresh until it is accepted", async () => {
  using app = await generated();
  app.write(MAIN_ACTIVITY, ACME[MAIN_ACTIVITY].replace('"shown"', '"shown "'));
  app.write("core/build.gradle", "// only a comment");
  expect(await app.run("context validate")).toMatchObject({ exitCode: 1, reason: { code: "EVIDENCE_HASH_MISMATCH" } });
  expect(await app.run("context status")).toMatchObject({
    status: "stale",
    exitCode: 0,
    scopes: [{ id: ":app", inventoryChanged: false, changedPaths: [MAIN_ACTIVITY], missingPaths: [] }],
  });
  const before = app.stored();
  expect(await app.run("context refresh")).toMatchObject({
    exitCode: 1,
    blocked: [{ code: "EVIDENCE_SEMANTIC_CHANGED" }],
  });
  expect(app.stored()).toEqual(before);
  expect((await app.run("context refresh --accept-source-changes")).status).toBe("refreshed");
  expect((await app.run("context validate")).status).toBe("valid");
});

test.concurrent("status names added, changed and missing files when an inventory has drifted", async () => {
  using app = await generated();
  app.write("app/src/main/java/New.kt", "class New");
  app.write("app/build/generated/R.java", "class R {}");
  app.write(MAIN_ACTIVITY, "class MainActivity");
  app.remove("app/src/main/res/layout/main.xml");
  const { stdout, exitCode } = await taphound(["context", "status"], { cwd: app.path });
  expect(exitCode).toBe(2);
  expect(stdout).toContain(
    `:app\n  added    app/src/main/java/New.kt\n  changed  ${MAIN_ACTIVITY}\n  missing  app/src/main/res/layout/main.xml\n`,
  );
  expect((await app.run("context refresh --accept-source-changes")).blocked).toMatchObject([
    { code: "EVIDENCE_UNRESOLVED", resolution: "pruneDeleted" },
  ]);
  expect((await app.run("context refresh --accept-source-changes --prune-deleted")).scopes[1].pruned).toBe(1);
  expect((await app.run("context validate")).status).toBe("valid");
});

test.concurrent("evidence without a semantic hash is judged by its bytes until a refresh adds one", async () => {
  using app = await generated();
  app.edit(INDEX, ({ manifest }) => delete manifest.files[0].semanticSha256);
  app.write("settings.gradle", `${ACME["settings.gradle"]}// note`);
  expect((await app.run("context validate")).status).toBe("stale");
  app.write("settings.gradle", ACME["settings.gradle"]);
  expect((await app.run("context refresh")).scopes[0].semanticBackfilled).toBe(1);
  expect(app.json(INDEX).manifest.files[0]).toHaveProperty("semanticSha256");
});

test.concurrent("generating again keeps what was added, edited and deleted, and follows the sources", async () => {
  using app = await generated({ "NOTES.md": "How search works" });
  const transition = { fromActivity: "com.acme.MainActivity", actionResourceId: "go", toActivity: "com.acme.Next" };
  app.edit(APP_SHARD, ({ summary, manifest }) => {
    summary.features.push("home");
    summary.transitions.push(transition);
    summary.elements[0].actions.push("longClick");
    summary.elements.pop();
    manifest.files.push({ path: "NOTES.md", sha256: "0".repeat(64), confidence: "inferred" });
  });
  app.edit(INDEX, ({ interactionPolicy }) => interactionPolicy.forbiddenActions.push("clearState"));
  expect((await app.run("context validate")).reason.hint).toContain("context rehash");
  expect((await app.run("context rehash")).modules[0]).toMatchObject({ id: ":app", changed: true });
  expect(app.json(INDEX).modules[0].features).toEqual(["home"]);

  app.write(MAIN_ACTIVITY, ACME[MAIN_ACTIVITY].replace("shown", "ready"));
  expect((await app.run("context generate")).notes).toEqual([expect.stringContaining(":app: its sources changed")]);
  expect((await app.run("context generate")).modules[0].keptCount).toBe(3);
  expect(app.json(APP_SHARD).summary).toMatchObject({
    features: ["home"],
    elements: [{ resourceId: "go", actions: ["click", "longClick"] }],
    transitions: [transition],
    logcat: [{ pattern: "ready" }],
  });
  expect(app.json(APP_SHARD).manifest.files.at(-1)).toMatchObject({ path: "NOTES.md", confidence: "inferred" });
  expect(app.json(INDEX).interactionPolicy.forbiddenActions).toEqual(["clearState"]);
  expect((await app.run("context validate")).status).toBe("valid");
});

test.concurrent("work that cannot be kept stops a generate, until --force", async () => {
  using app = await generated();
  const shard = ".taphound/context/modules/tools.json";
  app.edit(shard, ({ summary }) => summary.features.push("lint"));
  app.write("settings.gradle", "include ':app', ':feature:search', ':core'");
  expect((await app.run("context generate")).failure.message).toContain("no longer has :tools");
  app.write(shard, "{ half written");
  expect((await app.run("context generate")).failure.code).toBe("CONTEXT_ALREADY_EXISTS");
  expect(app.text(shard)).toBe("{ half written");
  expect((await app.run("context generate --force")).modules).toHaveLength(3);
});

test.concurrent("secrets and paths that leave the project are refused as evidence", async () => {
  using outside = tempFolder({ "Other.kt": "class Other" });
  using app = await generated({ "LOCAL.properties": "key=1" });
  symlinkSync(outside.path, join(app.path, "linked"));
  symlinkSync("LOCAL.properties", join(app.path, "harmless.txt"));
  const codes = [];
  for (const path of ["LOCAL.properties", "harmless.txt", "linked/Other.kt", "..\\Other.kt", "app"]) {
    app.edit(INDEX, ({ manifest }) => Object.assign(manifest.files[0], { path }));
    codes.push((await app.run("context validate")).reason.code);
  }
  expect(codes).toEqual([
    "EVIDENCE_SECRET_PATH",
    "EVIDENCE_SECRET_PATH",
    "EVIDENCE_PATH_ESCAPE",
    "CONTEXT_SCHEMA_INVALID",
    "EVIDENCE_NOT_FILE",
  ]);
  expect((await app.run("context refresh --accept-source-changes --prune-deleted")).blocked).toMatchObject([
    { resolution: "reanalyze" },
  ]);
});

test.concurrent("the benchmark's project is read in full", async () => {
  using folder = tempFolder();
  writeLargeProject(folder.path, { modules: 6, files: 60 });
  const { modules, notes } = await taphoundJson(["context", "generate"], { cwd: folder.path });
  expect(modules.map(({ evidenceCount }) => evidenceCount)).toEqual([12, 12, 12, 12, 12, 12]);
  expect(notes).toEqual([]);
});

test.concurrent("a shard that the index does not list keeps what was written into it", async () => {
  using app = await generated();
  app.edit(APP_SHARD, ({ summary }) => summary.features.push("home"));
  await app.run("context rehash");
  const before = app.stored();
  await app.run("context generate --context .taphound/context/second.json");
  expect(app.json(".taphound/context/second.json")).toEqual(app.json(INDEX));
  app.remove(".taphound/context/second.json");
  app.remove(INDEX);
  await app.run("context generate");
  expect(app.stored()).toEqual(before);

  app.remove(INDEX);
  app.write(APP_SHARD, "my notes");
  expect((await app.run("context generate")).failure.code).toBe("CONTEXT_ALREADY_EXISTS");
  expect(app.text(APP_SHARD)).toBe("my notes");
  expect((await app.run("context generate --force")).exitCode).toBe(0);
});

test.concurrent("comments in the Context stay with their lines when it is rewritten", async () => {
  using app = await generated();
  app.write(
    INDEX,
    `// Head\n${app.text(INDEX).replace('"forbiddenActions": []', '"forbiddenActions": [], // Ask QA')}// Foot`,
  );
  app.write(
    APP_SHARD,
    app.text(APP_SHARD).replace('"resourceId": "title"', "/* Top */ $&").replace('"shown",', "$& // Old"),
  );
  expect((await app.run("context rehash")).status).toBe("rehashed");
  app.write(MAIN_ACTIVITY, ACME[MAIN_ACTIVITY].replace("shown", "ready"));
  await app.run("context refresh --accept-source-changes");
  await app.run("context generate");
  expect(app.text(INDEX)).toMatch(/^\/\/ Head\n\{.*\n {4}\/\/ Ask QA\n {4}"forbiddenActions".*\}\n\/\/ Foot\n$/s);
  expect(app.text(APP_SHARD)).toMatch(/\/\* Top \*\/\n +"resourceId": "title".*\/\/ Old\n +"logcat".*"ready"/s);
  expect((await app.run("context validate")).status).toBe("valid");
});

test.concurrent("a tag after a string with a link inside it is read, and its change is stale", async () => {
  const path = "app/src/main/java/Link.kt";
  const code = 'fun f() { Text("${u ?: "https://example.com"}", Modifier.testTag("old_tag")) }\n';
  using app = await generated({ [path]: code });
  expect(app.json(APP_SHARD).summary.elements.map(({ resourceId }) => resourceId)).toContain("old_tag");
  app.write(path, code.replace("old_tag", "new_tag"));
  expect((await app.run("context validate")).status).toBe("stale");
});

test.concurrent("a checkout with CRLF has the same hashes, and nothing is rewritten", async () => {
  const files = { "app/src/main/java/Sql.kt": 'val sql = """\n  select 1\n"""\n' };
  using app = await generated(files);
  const { contextSelection } = await app.run("context validate");
  const paths = readdirSync(app.path, { recursive: true }).filter((path) => /\w\.\w+$/.test(path));
  for (const path of paths) app.write(path, app.text(path).replaceAll("\n", "\r\n"));
  const before = app.stored();
  expect((await app.run("context refresh")).status).toBe("unchanged");
  for (const line of ["context generate", "context generate --force"]) await app.run(line);
  expect(app.stored()).toEqual(before);
  expect(await app.run("context validate")).toMatchObject({ status: "valid", contextSelection });
});

test.concurrent("in a very large module, a source that gains a fact makes the Context stale", async () => {
  const source = (number) => `core/src/main/java/C${number}.kt`;
  using app = await generated(Object.fromEntries(Array.from({ length: 5001 }, (_, at) => [source(at), "class C"])));
  app.write(source(1), "class Changed");
  expect((await app.run("context validate")).status).toBe("valid");
  app.write(source(2), 'val m = Modifier.testTag("new")');
  expect((await app.run("context status")).scopes).toMatchObject([{ changedPaths: [source(2)] }]);
  expect((await app.run("context refresh")).status).toBe("blocked");
  await app.run("context refresh --accept-source-changes");
  expect((await app.run("context validate")).status).toBe("valid");
});
