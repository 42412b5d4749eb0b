import { expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { taphoundJson, tempFolder } from "../support/cli.ts";
import { open, type } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";
import { OUTPUT } from "./rig.ts";

const META = OUTPUT.replace(".json", ".meta.json");
const RESOLVE = OUTPUT.replace(".json", ".resolve.json");

test.concurrent("finalize replaces or removes a file beside the Journey only if TapHound wrote it, or with --force", async () => {
  await using rig = await inProcessRig();
  const at = (path) => join(rig.project.path, path);
  const refusedFor = async (path, content, ...args) => {
    rig.project.write(path, content);
    const { failure } = await (args.length > 0 ? rig.run(args) : rig.finalize());
    expect(failure).toMatchObject({ code: "PUBLISH_DESTINATION_EXISTS", message: expect.stringContaining(path) });
    expect(readFileSync(at(path), "utf8")).toBe(content);
    rmSync(at(path));
  };
  await rig.start();
  await rig.add(open("Cart"));
  await refusedFor(META, '{"owner": "payments"}');
  await refusedFor(RESOLVE, "my notes");
  await refusedFor(META, "my notes", "record", "--name", "new");
  expect([rig.tapped(), existsSync(at(OUTPUT))]).toEqual([["open_cart"], false]);

  rig.project.write(META, "my notes");
  expect((await rig.finalize("--force")).verdict).toBe("verified");
  const [meta, journey] = [META, OUTPUT].map((path) => readFileSync(at(path), "utf8"));
  await refusedFor(META, JSON.stringify({ ...JSON.parse(meta), owner: "payments" }));
  await refusedFor(META, `// Ask the payments team first.\n${meta}`);
  await refusedFor(OUTPUT, `// Ask the payments team first.\n${journey}`);

  // The meta that a deleted Journey has left behind is TapHound's own.
  rig.project.write(META, meta);
  await rig.start();
  await rig.add(open("Options"));
  expect((await rig.finalize()).verdict).toBe("verified");
  expect(rig.read(META).generationId).toBe(rig.id);
});

test.concurrent("finalize writes through a link inside the project, and not through one that leaves it", async () => {
  await using rig = await inProcessRig();
  using outside = tempFolder();
  await rig.start();
  await rig.add(open("Cart"));
  symlinkSync(join(outside.path, "x.json"), join(rig.project.path, "out.json"));
  expect((await rig.do("finalize", "--output", "out.json")).verdict).toMatch(/CONFIG_INVALID: .*leaves the project/);
  symlinkSync(join(rig.project.path, "target.json"), join(rig.project.path, OUTPUT));
  expect((await rig.finalize()).verdict).toBe("verified");
  expect(rig.read("target.json").steps).toHaveLength(1);
});

test.concurrent("a link to the project is the same project", async () => {
  await using rig = await inProcessRig();
  using links = tempFolder();
  const [first, second] = ["first", "second"].map((name) => join(links.path, name));
  for (const link of [first, second]) symlinkSync(rig.project.path, link);
  await rig.start("--project", first);
  const observed = await taphoundJson(rig.words("observe", "--compact"), { cwd: first, env: rig.env });
  expect(observed.status).toBe("observed");
  rig.binding = observed.binding;
  expect((await rig.list([open("Cart")], "--project", second)).verdict).toBe("succeeded");
  expect((await rig.finalize("--project", second)).verdict).toBe("verified");
});

test.concurrent("a step's hint gives --backend as a flag of start", async () => {
  await using rig = await inProcessRig();
  await rig.start("--backend", "system-uiautomator", "--base-flow", "search/open");
  const { failure } = await rig.propose(type("search_field", "靴"));
  expect(failure.hint).toStartWith("Use `generation start --backend driver`");
});

test.concurrent("without a config, the hint names --package", async () => {
  using empty = tempFolder();
  const hintOf = async (...args) => (await taphoundJson(args, { cwd: empty.path })).failure.hint;
  expect(await hintOf("generation", "start")).toContain("--package");
  expect(await hintOf("record", "--name", "x")).toContain("--package");
});
