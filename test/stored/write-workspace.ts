/**
 * Has a release write the small workspace that stored.test.ts opens. Run it once for a release, and never edit the result.
 *
 *   TAPHOUND_TEST_BINARY=path/to/released/taphound bun test/stored/write-workspace.ts 0.1.0
 */
import { expect } from "bun:test";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { taphoundJson } from "../support/cli.ts";
import { launcher, manifest } from "../support/gradle.ts";
import { click, id, open, says, sees, type } from "../support/journeys.ts";
import { SHOP, startTestDevice } from "../support/virtual.ts";

const [release] = process.argv.slice(2);
// Reports hold the project's path and a session is bound to it, so it is one that says nothing about the machine.
const root = `/tmp/taphound-${release}`;
mkdirSync(root);

function write(path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
}

write("settings.gradle", "include ':app'\n");
write("app/build.gradle", `plugins { id 'com.android.application' }\nandroid { namespace '${SHOP}' }\n`);
write("app/src/main/AndroidManifest.xml", manifest(launcher(".SplashActivity")));
write(
  "app/src/main/java/SplashActivity.kt",
  `package ${SHOP}\n\n// The first screen.\nclass SplashActivity : Activity() {\n  fun shown() = Log.i("Shop", "shown")\n}\n`,
);
write(".taphound/flows/login.json", { version: 1, kind: "flow", name: "login", steps: [open("Login")] });
write(".taphound/sources/help.json", {
  version: 1,
  kind: "journeySource",
  name: "help",
  includes: ["login"],
  steps: [{ action: "back" }],
});

await using virtual = await startTestDevice({ profile: "instant" });
async function run(...args) {
  const answer = await taphoundJson(args, { cwd: root, env: { ...virtual.env, TAPHOUND_VAR_TOKEN: "tok-5f3a9c" } });
  expect(answer.exitCode, JSON.stringify(answer)).toBe(0);
  return answer;
}

async function session(steps, ...flags) {
  const { generationId, revision } = await run("generation", "start", "--outline", ...flags);
  const input = JSON.stringify(steps);
  await run("generation", "step", "--session", generationId, "--revision", `${revision}`, "--input", input);
  return generationId;
}

await run("context", "generate");
await run("journey", "resolve", "--source", ".taphound/sources/help.json", "--output", ".taphound/journeys/help.json");
const published = await session([
  click({ resourceId: "open_", match: "startsWith", index: 2 }, sees(id("cart_title"))),
]);
await run("generation", "finalize", "--session", published, "--output", ".taphound/journeys/cart.json");
await run("verify", ".taphound/journeys/cart.json");
for (const shard of [1, 2]) await run("suite", "--shard", `${shard}/2`, "--reports", "shards");
await session([type("token", "${TOKEN}", says("token", "${TOKEN}"))], "--base-flow", "login");

// An archive keeps every byte from formatters and from git's line endings.
const paths = [...new Bun.Glob("**").scanSync({ cwd: root, dot: true })].sort();
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path))]));
await Bun.Archive.write(join(import.meta.dir, `${release}.tar.gz`), files, { compress: "gzip", level: 9 });
rmSync(root, { recursive: true });
