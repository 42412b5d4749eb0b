import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { $ } from "bun";
import manifest from "../../package.json";
import { answerOf, ROOT, TAPHOUND, taphoundJson, tempFolder } from "../support/cli.ts";
import { shopRig, wait } from "../support/journeys.ts";
import { expectDemoToPass, expectFolderToBeIgnored, expectInitToInstall, runBare } from "./installed.ts";

const folder = tempFolder();
const binary = join(folder.path, process.platform === "win32" ? "taphound.exe" : "taphound");
const [deno, node] = [Bun.which("deno"), Bun.which("node")];

beforeAll(async () => {
  if (process.env.TAPHOUND_TEST_BINARY) copyFileSync(TAPHOUND[0], binary);
  else await $`${process.execPath} build.ts --outfile ${binary}`.cwd(ROOT).quiet();
  await $`${process.execPath} pm pack --destination ${folder.path}`.cwd(ROOT).quiet();
  await $`tar -xzf taphound-${manifest.version}.tgz`.cwd(folder.path);
  // Only what an install of the package brings.
  for (const name of [...Object.keys(manifest.dependencies), "bun"]) {
    const link = join(folder.path, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), link, "junction");
  }
});

afterAll(() => folder[Symbol.dispose]());

for (const [name, command, env] of [
  ["the binary alone, with an empty PATH", [binary], {}],
  ["the source on Deno", [deno, "run", "--allow-all", join(ROOT, "src/main.ts")], {}],
  [
    "the packed package, started by Node",
    [node, join(folder.path, "package", manifest.bin.taphound)],
    { PATH: dirname(process.execPath) },
  ],
]) {
  describe.skipIf(!command[0])(name, () => {
    test.concurrent("passes the demo", () => expectDemoToPass(command, env));
    test.concurrent("installs the skills", () => expectInitToInstall(command, env));
    test.concurrent("reads no bunfig.toml or .env", () => expectFolderToBeIgnored(command, env));
  });
}

test.concurrent.skipIf(!node || process.platform === "win32").each(["ath", "agent-tool-harness"])(
  "the package's command %s is the harness",
  async (name) => {
    const [link, script] = [join(folder.path, name), join(folder.path, "package", manifest.bin[name])];
    symlinkSync(script, link);
    const PATH = [dirname(node), dirname(process.execPath)].join(delimiter);
    const { data } = answerOf(await runBare([link, "registry", "list", "--json"], folder.path, { PATH }));
    expect(data.tools.map((tool) => tool.name)).toContain("distill-vault");
  },
);

test.concurrent.skipIf(!node)(
  "the package's resident backend says what to install beside it, and then runs",
  async () => {
    await using rig = await shopRig({ backend: "resident" });
    const journey = rig.project.write("wait.json", { version: 1, name: "Wait", steps: [wait()] });
    const command = [node, join(folder.path, "package", manifest.bin.taphound)];
    const verify = () => taphoundJson(["verify", journey], { command, cwd: rig.project.path, env: rig.virtual.env });
    const { exitCode, report } = await verify();
    expect([exitCode, report.primaryFailure.hint]).toEqual([3, expect.stringMatching(/^Install agent-device@\d/)]);
    symlinkSync(join(ROOT, "node_modules/agent-device"), join(folder.path, "node_modules/agent-device"), "junction");
    expect((await verify()).status).toBe("passed");
  },
);

// With any of these, `npm install --global git+…` runs a second global install, and leaves a link to a deleted clone.
// So the helper's APK cannot be copied in when packing.
test("the package has no script that would break an install from git", () => {
  const scripts = Object.keys(manifest.scripts);
  expect(scripts.filter((name) => /^(build|prepare|prepack|(pre|post)?install)$/.test(name))).toEqual([]);
});

test.concurrent("a release has checksums, and the licences of what it holds", async () => {
  const platform = `${process.platform.replace("win32", "windows")}-${process.arch}`;
  const release = join(folder.path, "release");
  await $`${process.execPath} build.ts --release ${platform} --outdir ${release}`.cwd(ROOT).quiet();
  const sums = readFileSync(join(release, "SHA256SUMS"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("  "));
  expect(sums).toHaveLength(3);
  for (const [sum, file] of sums) expect(Bun.SHA256.hash(readFileSync(join(release, file)), "hex")).toBe(sum);
  expect((await runBare([join(release, sums[2][1]), "--version"], release)).stdout).toBe(`${manifest.version}\n`);
  const notices = readFileSync(join(release, "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const [name, version] of Object.entries(manifest.dependencies))
    expect(notices).toContain(`${name} ${version} (`);
  expect(notices).toContain("agent-device");
  expect(notices).toContain("LGPL");
});
