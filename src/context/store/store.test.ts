import { expect, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../../../test/support/cli.ts";
import { ACME, MAIN_ACTIVITY } from "../../../test/support/gradle.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { checkContext } from "../check/check.ts";
import { generateContext } from "../generate.ts";
import { loadSelectedContext } from "../index.ts";
import { refreshContext } from "../refresh.ts";
import { readContext, readShard } from "./store.ts";

const { signal } = new AbortController();
const ACCEPT = { acceptSourceChanges: true };

/** A Context of which two modules are stale. */
async function staleProject() {
  const folder = tempFolder(ACME);
  await generateContext(folder.path, {}, { env: {}, signal });
  folder.write(MAIN_ACTIVITY, "class MainActivity");
  folder.write("core/build.gradle", "version = 2");
  return folder;
}

test.each([
  [1, "stale"],
  [2, "valid"],
  [3, "valid"],
])("a refresh that dies at rename %d leaves a whole Context, which is %s", async (fatal, status) => {
  using folder = await staleProject();
  const { renameSync } = fs;
  let renames = 0;
  const spy = spyOn(fs, "renameSync").mockImplementation((from, to) => {
    if (++renames === fatal) throw new Error("died");
    renameSync(from, to);
  });
  await expect(refreshContext(folder.path, ACCEPT, signal).finally(() => spy.mockRestore())).rejects.toThrow("died");
  expect((await checkContext(folder.path, {})).status).toBe(status);

  folder.write("tools/build.gradle", "version = 3");
  await refreshContext(folder.path, ACCEPT, signal);
  fs.rmSync(join(folder.path, ".taphound/build"), { recursive: true });
  expect((await checkContext(folder.path, {})).status).toBe("valid");
});

test("an interrupted refresh writes nothing", async () => {
  using folder = await staleProject();
  const before = readContext(folder.path).indexHash;
  const interruption = new AbortController();
  const refresh = refreshContext(folder.path, ACCEPT, interruption.signal);
  interruption.abort();
  await expect(refresh).rejects.toThrow("aborted");
  expect(readContext(folder.path).indexHash).toBe(before);
});

test("of two refreshes at once, the later does not undo the earlier", async () => {
  using folder = await staleProject();
  const both = [":app", ":core"].map((id) => refreshContext(folder.path, { ...ACCEPT, module: [id] }, signal));
  const outcomes = await Promise.allSettled(both);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect((await checkContext(folder.path, {})).status).toBe("stale");
});

test("a session binds the selected modules' evidence, and drift only when allowed", async () => {
  using folder = await staleProject();
  const project = { root: folder.path, packageName: "com.acme", launchActivity: undefined };
  await expect(loadSelectedContext(project)).rejects.toThrow(expect.objectContaining({ code: "CONTEXT_STALE" }));
  const selected = await loadSelectedContext(project, { modules: [":app"], allowDrift: true });
  expect(selected.changedPaths).toEqual([MAIN_ACTIVITY, "core/build.gradle"]);

  const context = readContext(folder.path);
  const { packageName, launchActivity, interactionPolicy, manifest, modules } = context.index;
  const files = modules
    .filter(({ id }) => id !== ":tools")
    .flatMap((entry) => readShard(context, entry).shard.manifest.files)
    .concat(manifest.files)
    .sort((a, b) => a.path.localeCompare(b.path));
  const bound = { packageName, launchActivity, interactionPolicy, selection: selected.contextSelection };
  expect(selected.contextHash).toBe(canonicalHash({ version: 2, ...bound, manifest: { version: 1, files } }));
});
