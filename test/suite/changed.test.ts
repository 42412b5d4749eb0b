import { expect, test } from "bun:test";
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { $ } from "bun";
import { taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { click, id, sees } from "../support/journeys.ts";
import { EXAMPLE_PROJECT, startTestDevice } from "../support/virtual.ts";

const SOURCE = "src/main/kotlin/com/example/shop";
const journey = (steps, more = {}) => ({ version: 1, name: "A Journey", steps, ...more });

/** The shop in a subfolder of a repository, with two more Journeys. */
async function repository() {
  const folder = tempFolder({
    "shop/.taphound/journeys/cart.json": journey([click(id("checkout"))], { launch: { url: "shop://cart" } }),
    "shop/.taphound/journeys/login.json": journey([click(id("open_login"), sees(id("email")))]),
  });
  const root = join(folder.path, "shop");
  cpSync(EXAMPLE_PROJECT, root, { recursive: true, filter: (path) => !path.endsWith(".taphound/build") });
  const git = (...words) => $`git -c user.name=t -c user.email=t@example.com ${words}`.cwd(folder.path).quiet();
  const commit = () => git("add", ".").then(() => git("commit", "-qm", "change"));
  await git("init", "-qb", "main").then(commit);
  const list = async (...args) => {
    const { affected } = await taphoundJson(["suite", "--changed", ...args, "--list"], { cwd: root });
    return Object.fromEntries(affected.journeys.map(({ path, reason }) => [basename(path, ".json"), reason]));
  };
  return { ...folder, root, git, commit, list };
}

const ALL = ["add-to-cart", "cart", "catalog", "login", "search"];

test.concurrent.each([
  [`feature/account/${SOURCE}/LoginActivity.kt`, ["login"], "is in :feature:account, where feature/account/"],
  [`feature/extras/${SOURCE}/New.kt`, [], ""],
  [`app/${SOURCE}/HomeActivity.kt`, ALL.filter((name) => name !== "cart"), "is in :app, where"],
  [`core/${SOURCE}/ShopActivity.kt`, ALL, "which depends on :core"],
  ["app/build.gradle.kts", ALL, "may affect any screen"],
  ["gradle/libs.versions.toml", ALL, "belongs to no module"],
  [".taphound/config.json", ALL, "belongs to no module"],
  ["../server.py", ALL, "../server.py has changed"],
  [".taphound/journeys/cart.json", ["cart"], "it has changed"],
  ["README.md", [], ""],
])("a change to %s selects %j", async (path, names, reason) => {
  using repo = await repository();
  appendFileSync(join(repo.root, path), "\n");
  const chosen = await repo.list();
  expect(Object.keys(chosen)).toEqual(names);
  for (const said of Object.values(chosen)) expect(said).toContain(reason);
});

test.concurrent("a renamed id, a step that cannot be placed, a baseline and a tool each select their Journey", async () => {
  using repo = await repository();
  const write = (name, steps) => repo.write(`shop/.taphound/journeys/${name}.json`, journey(steps));
  write("note", [click(id("save_note"))]);
  write("data", [click({ text: "Ada's hat" })]);
  write("look", [{ action: "wait", expect: { type: "screenshot", name: "home" } }]);
  write("seed", [{ action: "run", capability: "data.seed" }]);
  await repo.commit();
  const layout = "shop/feature/extras/src/main/res/layout/activity_note.xml";
  const source = `shop/feature/extras/${SOURCE}/NoteActivity.kt`;
  for (const path of [layout, source])
    repo.write(path, readFileSync(join(repo.path, path), "utf8").replaceAll("save_note", "keep"));
  repo.write("shop/.taphound/baselines/1080x2400-420dpi/home.png", "");
  repo.write("shop/.taphound/tools/seed.ts", "");
  expect(await repo.list()).toEqual({
    note: 'the change removes or alters a line with "save_note"',
    data: expect.stringContaining("does not show which module"),
    look: expect.stringContaining("home.png"),
    seed: expect.stringContaining("seed.ts"),
  });
});

test.concurrent("a branch's commits count, and a run says why it chose each Journey", async () => {
  using repo = await repository();
  await using virtual = await startTestDevice({ profile: "instant" });
  await repo.git("checkout", "-qb", "work");
  repo.write(`shop/feature/account/${SOURCE}/New.kt`, "class New");
  await repo.commit();
  const nothing = await taphound(["suite", "--changed"], { cwd: repo.root });
  expect([nothing.exitCode, nothing.stdout]).toEqual([0, expect.stringContaining("can affect 0 of 5 Journeys")]);
  const { stdout } = await taphound(["suite", "--changed", "main"], { cwd: repo.root, env: virtual.env });
  expect(stdout).toMatch(
    /^.taphound\/journeys\/login.json: .*New.kt has changed\n.*1 of 5 Journeys.\n\nPASSED: 1 passed/,
  );
  const wrong = await taphoundJson(["suite", "--changed", "mian"], { cwd: repo.root });
  expect([wrong.exitCode, wrong.failure.message]).toEqual([
    2,
    expect.stringContaining('--changed "mian" is no commit'),
  ]);
});

test.concurrent("each shard names only its own part of what is affected", async () => {
  using repo = await repository();
  appendFileSync(join(repo.root, "app/build.gradle.kts"), "\n");
  const named = async (shard) => {
    const { stdout } = await taphound(["suite", "--changed", "--list", "--shard", shard], { cwd: repo.root });
    return Array.from(stdout.matchAll(/([\w-]+)\.json: /g), ([, name]) => name);
  };
  expect([...(await named("1/2")), ...(await named("2/2"))].sort()).toEqual(ALL);
});

test.concurrent("an earlier suite's reports are no change, but another file beside them is", async () => {
  using repo = await repository();
  const flags = ["--reports", "out", "--junit", "junit.xml"];
  await taphound(["suite", "--changed", ...flags], { cwd: repo.root });
  expect(await repo.list("HEAD", ...flags.slice(0, 2))).toMatchObject({ cart: expect.stringContaining("junit.xml") });
  expect(await repo.list("HEAD", ...flags)).toEqual({});
  repo.write("shop/out/server.py", "");
  expect(Object.keys(await repo.list("HEAD", ...flags))).toEqual(ALL);
});
