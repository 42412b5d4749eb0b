import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { generationRig } from "../generation/rig.ts";
import { passing, projectOf } from "../suite/support.ts";
import { TAPHOUND, taphoundJson, tempFolder } from "../support/cli.ts";
import { ACME } from "../support/gradle.ts";
import { startTestDevice } from "../support/virtual.ts";

test.concurrent("commands find the project from a subfolder, first by its Gradle build", async () => {
  using project = tempFolder({ ...ACME, "app/src/.taphound/build/runs/old": "", "app/src/b/settings.gradle": "" });
  const run = (line, folder) => taphoundJson(line.split(" "), { cwd: join(project.path, folder) });
  expect((await run("context generate", "app/src")).configWritten).toBe(true);
  expect(existsSync(join(project.path, ".taphound/config.json"))).toBe(true);
  expect((await run("context status", "app/src/b")).status).toBe("valid");
  expect((await run("init --agent claude", "app")).root).toBe(project.path);
  expect((await run("context status --project .", "app")).status).toBe("invalid");
});

test.concurrent("the search ends at git's root", async () => {
  using outer = projectOf({ ok: passing("Ok") });
  const cwd = dirname(outer.write("inner/app/file", ""));
  expect((await taphoundJson(["journey", "lint"], { cwd })).checked).toBe(1);
  outer.write("inner/.git", "gitdir: elsewhere");
  expect((await taphoundJson(["journey", "lint"], { cwd })).exitCode).toBe(2);
});

test.concurrent("in a subfolder a path starts there, unless it begins with .taphound", async () => {
  await using virtual = await startTestDevice();
  using project = projectOf({ ok: passing("Ok") });
  const cwd = dirname(project.write("app/near.json", passing("Near")));
  const args = ["suite", "near.json", ".taphound/journeys/ok.json", "--junit", "junit.xml", "--reports", "../out"];
  const { report, junitPath, directory } = await taphoundJson(args, { cwd, env: virtual.env });
  expect(report.results.map(({ path }) => path)).toEqual([".taphound/journeys/ok.json", "app/near.json"]);
  expect([junitPath, dirname(directory)]).toEqual([join(cwd, "junit.xml"), join(project.path, "out")]);
});

test.concurrent("a path through a link to the project lies in the project", async () => {
  using project = projectOf({ weak: { version: 1, name: "Weak", steps: [{ action: "back" }] } });
  using links = tempFolder();
  const link = join(links.path, "link");
  symlinkSync(project.path, link, "junction");
  const weak = ".taphound/journeys/weak.json";
  for (const args of [[join(link, weak)], [join(project.path, weak), "--project", link]]) {
    expect((await taphoundJson(["journey", "lint", ...args], { cwd: link })).findings[0].file).toBe(weak);
  }
});

test.concurrent("screenshots share one temporary folder, which keeps the newest", async () => {
  await using virtual = await startTestDevice();
  using temporary = tempFolder();
  const env = { ...virtual.env, TMPDIR: temporary.path, TEMP: temporary.path };
  const shoot = async () => (await taphoundJson(["observe", "--screenshot"], { env })).report.screenshotPath;
  const first = await shoot();
  const [folder] = readdirSync(temporary.path);
  for (let old = 0; old < 30; old++) temporary.write(`${folder}/${1_000_000_000_000 + old}-screen.png`, "");
  const second = await shoot();
  expect([readdirSync(temporary.path), readdirSync(dirname(second)).length]).toEqual([[folder], 20]);
  for (const path of [first, second]) expect(statSync(path).size).toBeGreaterThan(0);
});

test.concurrent.each([["init --agent claude"], ["journey import flow.yaml --output out"]])(
  "`%s`, killed as it writes and run again, leaves no temporary file",
  async (line) => {
    using project = tempFolder({
      "flow.yaml": "appId: a.b\n---\n- launchApp\n- tapOn: Go\n",
      "die.js":
        'require("bun:test").spyOn(require("node:fs"), "fsyncSync").mockImplementation(() => process.kill(process.pid, 9));',
    });
    const main = join(import.meta.dir, "../../src/main.ts");
    const temporaries = () => readdirSync(project.path, { recursive: true }).filter((path) => path.endsWith(".tmp"));
    await Bun.spawn([process.execPath, "--preload", "./die.js", main, ...line.split(" ")], { cwd: project.path })
      .exited;
    expect(temporaries()).toHaveLength(1);
    expect((await taphoundJson(line.split(" "), { cwd: project.path })).exitCode).toBe(0);
    expect(temporaries()).toEqual([]);
  },
);

test.concurrent.skipIf(!existsSync("/dev/full")).each([["schema journey"], ["schema journey --json"], ["--help"]])(
  "`%s` on a full disk is exit 3",
  async (line) => {
    const child = Bun.spawn([...TAPHOUND, ...line.split(" ")], { stdout: Bun.file("/dev/full"), stderr: "pipe" });
    expect([await child.exited, await child.stderr.text()]).toEqual([3, expect.stringContaining("ENOSPC")]);
  },
);

test.concurrent("--trace replaces only a trace", async () => {
  using folder = tempFolder({ "notes.jsonl": '{"mine":1}\n' });
  expect((await taphoundJson(["virtual-device", "--trace", "notes.jsonl"], { cwd: folder.path })).exitCode).toBe(2);
  expect(readFileSync(join(folder.path, "notes.jsonl"), "utf8")).toBe('{"mine":1}\n');
});

test.concurrent("a generation goes on from a subfolder, with paths that start there", async () => {
  await using rig = await generationRig();
  await rig.start();
  const cwd = dirname(rig.project.write("app/step.json", { action: "click", locator: { resourceId: "open_search" } }));
  const run = (...words) => taphoundJson(rig.words(...words), { cwd, env: rig.env });
  const revision = String(rig.binding.baseRevision);
  const first = await run("step", "--revision", revision, "--input", "step.json");
  const second = await run(
    "step",
    "--revision",
    String(first.nextBinding.baseRevision),
    "--input",
    '{"action":"wait"}',
  );
  expect([first.status, second.status]).toEqual(["succeeded", "succeeded"]);
  await run("finalize", "--output", "new.json", "--detach");
  expect((await run("status", "--wait")).publication).toMatchObject({
    status: "published",
    journeyPath: "app/new.json",
  });
});
