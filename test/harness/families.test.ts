import { expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { bundleFile, ECHO, workplace } from "./support.ts";

const ALLOW = ["--allow-external-write"];
const SCRIPTS = ".hermes/scripts/xhs-pipeline";

test.concurrent.each(
  [
    ["status", {}, "status --format json"],
    ["health", {}, "health --format json"],
    ["capabilities", {}, "capabilities --format json"],
    ["upgrade-plan", {}, "upgrade-plan --format json"],
    ["instance-doctor", {}, "doctor --instance-upgrade --format json"],
    ["lint-check", {}, "lint --format json"],
    ["lint-fix", {}, "lint --fix --format json"],
    ["promote-dry-run", {}, "promote --dry-run --format json", "txt"],
    ["promote-auto", {}, "promote --auto"],
    [
      "pipeline-run",
      { incremental: true, worker_mode: "serial", workers: 2 },
      "run --format json --incremental --worker-mode serial --workers 2",
    ],
    ["route", { intent: "i", project: "p" }, "route i --format json --project p"],
    ["plan", { intent: "i" }, "plan i --format json"],
    ["capture", { intent: "i" }, "capture i --format json"],
    ["apply", { intent: "i" }, "apply i --format json"],
    [
      "search",
      { query: "q", limit: 3, type: "t", mode: "keyword" },
      "search q --limit 3 --type t --mode keyword",
      "txt",
    ],
  ].map(([name, input, words, ending = "json"]) => ({ name, input, words, ending })),
)("distill.$name", async ({ name, input, words, ending }) => {
  using place = workplace({ "bin/distill": ECHO, "my vault/a.md": "" });
  const answer = await place.run(`distill.${name}`, { vault: "~/my vault", ...input }, ALLOW);
  const { args } = JSON.parse(bundleFile(answer, `artifacts/${name}.${ending}`));
  expect(args).toEqual(["-v", join(place.path, "my vault"), ...words.split(" ")]);
});

test.concurrent("distill needs its vault, and text in a JSON artifact is wrapped", async () => {
  using place = workplace({ "bin/distill": "#!/bin/sh\necho Promotion queue is empty.\n" });
  expect((await place.run("distill.health", { vault: "~/gone" })).error.message).toEndWith("/gone does not exist");
  const answer = await place.run("distill.promote-auto", { vault: "." }, ALLOW);
  expect(JSON.parse(bundleFile(answer, "artifacts/promote-auto.json"))).toEqual({
    stdout: "Promotion queue is empty.\n",
  });
});

test.concurrent.each([
  ["generate-cards", "generate_xhs_cards.py", "pending_file"],
  ["image-qa", "xhs_image_qa.py", "pending_file"],
  ["image-qa", "xhs_image_qa.py", "target"],
  ["preview-gate", "xhs_preview_gate.py", "pending_file"],
  ["finalize-preview", "xhs_finalize_preview.py", "pending_file"],
  ["publish", "publish_xhs.py", "pending_file"],
])("xhs.%s runs %s on %s", async (name, script, key) => {
  const standIn =
    'import json, sys\nprint(json.dumps({"allow_preview": True, "path": sys.argv[1], "web_session": "abc"}))';
  using place = workplace({ [`${SCRIPTS}/${script}`]: standIn, "-post.json": {} });
  const answer = await place.run(`xhs.${name}`, { [key]: "-post.json" }, ALLOW);
  const printed = { allow_preview: true, path: join(place.path, "-post.json"), web_session: "[REDACTED]" };
  expect(answer.data).toMatchObject(printed);
  expect(JSON.parse(bundleFile(answer, `artifacts/${name}.json`))).toEqual(printed);
});

test.concurrent("a missing xhs script is a missing dependency, and XHS_PIPELINE_DIR moves the scripts", async () => {
  using place = workplace({ "own/generate_xhs_cards.py": "print('made')", "post.json": {} });
  const input = { pending_file: "post.json" };
  expect(await place.run("xhs.generate-cards", input)).toMatchObject({
    exitCode: 3,
    error: { type: "missing_dependency" },
  });
  expect((await place.run("xhs.generate-cards", input, [], { env: { XHS_PIPELINE_DIR: "own" } })).data.output).toBe(
    "made\n",
  );
});

test.concurrent("xhs.select-pending takes the newest post without images", async () => {
  using place = workplace({ "done/a.json": { images: ["a.png"] } });
  const posts = { z: { title: "Old" }, b: { title: "New", images: [] }, c: { images: ["c.png"] }, d: "{" };
  for (const [age, [name, post]] of Object.entries(posts).entries()) {
    utimesSync(place.write(`${SCRIPTS}/pending/${name}.json`, post), 1000 + age, 1000 + age);
  }
  const answer = await place.run("xhs.select-pending", { pending_dir: `~/${SCRIPTS}/pending` });
  expect(answer.data.output).toEqual({
    status: "selected",
    pending_file: join(place.path, SCRIPTS, "pending/b.json"),
    title: "New",
  });
  expect(answer.warnings).toEqual([expect.stringContaining("d.json:1:2")]);
  expect((await place.run("xhs.select-pending", { pending_dir: "done" })).data.status).toBe("empty");
});
