import { expect, test } from "bun:test";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listAssets, readAssetText } from "../../src/platform/assets.ts";
import { BASE_ENV, taphound, taphoundJson, tempFolder } from "../support/cli.ts";

const CONFIG = { version: 1, run: { packageName: "com.x.app" } };
const STEP = { action: "click", locator: { text: "Go" }, expect: { type: "element", locator: { text: "Done" } } };
const journey = (name, ...steps) => ({ version: 1, name, steps });
const flow = (name, includes, ...steps) => ({ ...journey(name, ...steps), kind: "flow", includes });
const JOURNEYS = "app/.taphound/journeys";

/** A repository whose project lies in `app`, committed as `base`. */
async function repository() {
  const folder = tempFolder({
    "app/.taphound/config.json": CONFIG,
    [`${JOURNEYS}/smoke/café cart.json`]: journey("Cart", STEP),
    [`${JOURNEYS}/smoke/café cart.meta.json`]: {},
    "app/.taphound/flows/home.json": flow("home", ["login"], STEP),
  });
  const env = { ...BASE_ENV, GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args) =>
    Bun.$`git -c user.name=t -c user.email=t@example.com ${args}`.cwd(folder.path).env(env).quiet();
  await git("init", "-b", "base");
  await git("add", ".");
  await git("commit", "-m", "base");
  await git("switch", "-c", "work");
  const audit = (since = "base") =>
    taphoundJson(["journey", "audit", "--since", since, "--project", "app"], { cwd: folder.path });
  const move = (to) => {
    rmSync(folder.write(`${JOURNEYS}/${to}`, ""));
    renameSync(join(folder.path, JOURNEYS, "smoke/café cart.json"), join(folder.path, JOURNEYS, to));
  };
  return { ...folder, git, audit, move };
}

const brief = ({ findings }) =>
  findings.map(({ file, kind, path }) => `${file.split("/").at(-1)} ${kind} ${path}`.trim());

test.concurrent("additions, a rename and what the base has gained since all pass", async () => {
  using repo = await repository();
  await repo.git("switch", "base");
  repo.write(`${JOURNEYS}/later.json`, journey("Later", STEP));
  await repo.git("add", ".");
  await repo.git("commit", "-m", "later");
  await repo.git("switch", "work");
  repo.move("smoke/basket.json");
  repo.write(`${JOURNEYS}/smoke/basket.json`, `\ufeff${JSON.stringify(journey("Cart", STEP, { action: "back" }))}\r\n`);
  repo.write(`${JOURNEYS}/new.json`, journey("New", { action: "back" }));
  expect(await repo.audit()).toMatchObject({
    exitCode: 0,
    compared: 3,
    findings: [],
    renamed: [{ to: ".taphound/journeys/smoke/basket.json" }],
  });
});

test.concurrent("names each loosening, committed or not", async () => {
  using repo = await repository();
  repo.write("app/.taphound/config.json", {
    version: 1,
    run: { packageName: "com.x.stub", launchTimeoutMs: 90000 },
    idle: { timeoutMs: 60000 },
  });
  await repo.git("commit", "-am", "loosen");
  repo.write("app/.taphound/flows/home.json", flow("home", [], STEP));
  repo.move("smoke/basket.json");
  repo.write(`${JOURNEYS}/smoke/basket.json`, journey("Cart", { ...STEP, expect: undefined }));
  const answer = await repo.audit();
  expect(answer).toMatchObject({ exitCode: 1, failure: { code: "JOURNEY_LOOSENED" } });
  expect(brief(answer)).toEqual([
    "home.json changed includes",
    "café cart.json removed steps.0.expect",
    "config.json changed run.packageName",
    "config.json loosened run.launchTimeoutMs",
    "config.json loosened idle.timeoutMs",
  ]);
  const { stdout, stderr } = await taphound(["journey", "audit", "--since", "base"], { cwd: join(repo.path, "app") });
  expect(stdout + stderr).toContain("idle.timeoutMs: loosened: it rose from 15000 to 60000");
});

test.concurrent.each([
  ["smoke/.cart.json", "removed"],
  ["attic/cart.json", "moved"],
])("hiding a Journey as %s is caught", async (to, kind) => {
  using repo = await repository();
  repo.move(to);
  expect(brief(await repo.audit())).toEqual([`café cart.json ${kind}`]);
});

test.concurrent("a broken file, and a weaker stand-in for a built-in External Flow, are caught", async () => {
  using repo = await repository();
  const [builtIn] = listAssets("assets/flows");
  const original = JSON.parse(readAssetText(builtIn));
  repo.write(builtIn.replace("assets", "app/.taphound"), { ...original, steps: [{ action: "back" }] });
  repo.write("app/.taphound/flows/home.json", "{");
  const kinds = new Set((await repo.audit()).findings.map(({ kind }) => kind));
  expect(kinds).toEqual(new Set(["invalid", "removed"]));
});

test.concurrent("an unknown ref is the caller's mistake, not a pass", async () => {
  using repo = await repository();
  expect(await repo.audit("nope")).toMatchObject({
    exitCode: 2,
    failure: { message: expect.stringContaining('"nope"') },
  });
});

test.concurrent("a changed or removed baseline fails, as do a higher tolerance and more to ignore", async () => {
  using repo = await repository();
  const baseline = (name) => `app/.taphound/baselines/1080x2400-420dpi/${name}.png`;
  const looks = (more) => journey("Looks", { action: "wait", expect: { type: "screenshot", name: "kept", ...more } });
  for (const name of ["kept", "changed", "removed"]) repo.write(baseline(name), name);
  const oid = new Bun.CryptoHasher("sha256").update("large").digest("hex");
  repo.write(baseline("large"), `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 5\n`);
  repo.write(`${JOURNEYS}/looks.json`, looks({ tolerance: 0.01, ignore: [{ text: "9:30" }, { text: "Ad" }] }));
  await repo.git("add", ".");
  await repo.git("commit", "-m", "baselines");

  repo.write(baseline("large"), "large");
  repo.write(baseline("new"), "new");
  repo.write(`${JOURNEYS}/looks.json`, looks({ ignore: [{ text: "Ad" }] }));
  expect(brief(await repo.audit("HEAD"))).toEqual([]);

  repo.write(baseline("changed"), "another");
  rmSync(join(repo.path, baseline("removed")));
  repo.write(`${JOURNEYS}/looks.json`, looks({ tolerance: 0.02, ignore: [{ text: "Total" }] }));
  expect(brief(await repo.audit("HEAD"))).toEqual([
    "looks.json loosened steps.0.expect.ignore",
    "looks.json loosened steps.0.expect.tolerance",
    "changed.png changed",
    "removed.png removed",
  ]);
});
