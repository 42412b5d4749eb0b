import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { listAssets, readAssetText } from "../../src/platform/assets.ts";
import { TAPHOUND, taphound, taphoundJson, tempFolder } from "../support/cli.ts";
import { onTerminal } from "../support/terminal.ts";

const SKILLS = ["taphound-journey-brief-author", "taphound-journey-generator", "taphound-verify"];

test.concurrent("installs every file once for each agent's folder", async () => {
  using project = tempFolder();
  const answer = await taphoundJson(["init", "--agent", "claude, Codex,cursor", "droid,other"], { cwd: project.path });
  const folders = [".claude", ".agents", ".cursor", ".factory"];
  expect(answer.agents).toEqual(["claude", "codex", "cursor", "droid", "other"]);
  expect(answer.skills).toEqual(SKILLS.map((name) => ({ name, paths: folders.map((at) => `${at}/skills/${name}`) })));
  for (const path of listAssets("skills")) {
    for (const at of folders) expect(readFileSync(join(project.path, at, path), "utf8")).toBe(readAssetText(path));
  }
});

test.concurrent("a second run overwrites our files and nothing else", async () => {
  const [ours, beside, other] = ["taphound-verify/SKILL.md", "taphound-verify/notes.md", "mine/SKILL.md"];
  using home = tempFolder(Object.fromEntries([ours, beside, other].map((path) => [`.claude/skills/${path}`, "mine"])));
  using project = tempFolder();
  const env = { HOME: home.path, USERPROFILE: home.path };
  await taphoundJson(["init", "--agent", "claude", "--global"], { cwd: project.path, env });
  const read = (path) => readFileSync(join(home.path, ".claude/skills", path), "utf8");
  expect([ours, beside, other].map(read)).toEqual([readAssetText(`skills/${ours}`), "mine", "mine"]);
  expect(readdirSync(project.path)).toEqual([]);
});

test.concurrent.each([
  [["--agent", "claude,codx"], "UNKNOWN_AGENT", "Did you mean codex?"],
  [["--agent", ","], "NO_AGENTS_SELECTED", "No agent was chosen."],
  [[], "NO_AGENTS_SELECTED", "no terminal"],
])("%j writes nothing", async (args, code, message) => {
  using project = tempFolder();
  const { exitCode, failure } = await taphoundJson(["init", ...args], { cwd: project.path });
  expect([exitCode, failure.code, readdirSync(project.path)]).toEqual([2, code, []]);
  expect(failure.message).toContain(message);
});

test.skipIf(process.platform === "win32")("a terminal gets a multi-select", async () => {
  using project = tempFolder();
  const keys = " \x1b[B\x1b[B\x1b[B \r";
  const { exitCode } = await onTerminal([...TAPHOUND, "init"], [["Droid", keys]], { cwd: project.path });
  expect([exitCode, readdirSync(project.path).sort()]).toEqual([0, [".claude", ".cursor"]]);
  expect(existsSync(join(project.path, ".cursor/skills/taphound-verify/SKILL.md"))).toBe(true);
});

test.each(SKILLS)("%s is in the Agent Skills format", (name) => {
  const [, frontmatter] = readAssetText(`skills/${name}/SKILL.md`).split(/^---$/m);
  expect(parse(frontmatter)).toEqual({ name, description: expect.stringMatching(/^.{1,1024}$/) });
});

test.concurrent("an edited skill is kept as a copy, and an older or CRLF one is not", async () => {
  using project = tempFolder();
  const init = () => taphoundJson(["init", "--agent", "claude"], { cwd: project.path });
  const [edited, older, windows] = SKILLS.map((name) => `.claude/skills/${name}/SKILL.md`);
  const record = ".claude/skills/.taphound-skills.json";
  const read = (path) => readFileSync(join(project.path, path), "utf8");
  expect((await init()).kept).toEqual([]);
  const [ours, newer] = [read(edited), read(older)];
  project.write(edited, `${ours}My line.\n`);
  project.write(windows, read(windows).replaceAll("\n", "\r\n"));
  project.write(older, "older");
  project.write(record, { ...JSON.parse(read(record)), [`${SKILLS[1]}/SKILL.md`]: Bun.SHA256.hash("older", "hex") });
  expect((await init()).kept).toEqual([{ path: edited, copy: `${edited}.bak` }]);

  project.write(edited, "again");
  expect((await taphound(["init", "--agent", "claude"], { cwd: project.path })).stdout).toContain(`${edited}.2.bak`);
  const texts = [edited, `${edited}.bak`, `${edited}.2.bak`, older].map(read);
  expect(texts).toEqual([ours, `${ours}My line.\n`, "again", newer]);
});
