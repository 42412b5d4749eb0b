import { expect, test } from "bun:test";
import { parse } from "yaml";
import { catalogue } from "../../src/commands/list.ts";
import { ECHO, manifest, workplace } from "./support.ts";

const TOOLS = ".taphound/tools/demo.json";

test.concurrent("the registry holds the commands, then the three families with their writes marked", async () => {
  using place = workplace();
  const answer = await place.json(["registry", "list"]);
  expect(answer).toMatchObject({ ok: true, artifacts: [], warnings: [] });
  const [own, ...families] = answer.data.tools;
  expect(own.capabilities.map(({ id }) => id)).toEqual(
    catalogue
      .filter((command) => !command.cliOnly)
      .map(({ name }) => `taphound.${name.replaceAll(" ", "-")}`)
      .sort(),
  );
  expect(own.capabilities.find(({ id }) => id === "taphound.inspect")).toMatchObject({
    input_schema: { type: "object", required: ["bundle"] },
    side_effect: "none",
    preview_protocol: "preview-bundle/v1",
  });
  expect(families.map(({ name, capabilities }) => [name, capabilities.length])).toEqual([
    ["distill-vault", 15],
    ["personal-site", 4],
    ["xhs-image-cards", 6],
  ]);
  const writes = families.flatMap((tool) => tool.capabilities).filter((each) => each.side_effect === "external_write");
  expect(writes.map(({ id }) => id).join(" ")).toBe(
    "distill.lint-fix distill.promote-auto distill.capture distill.apply site.build site.deploy xhs.publish",
  );
});

test.concurrent("looking at a project runs nothing that its manifests name", async () => {
  const tool = manifest({ go: { target: "bin/echo" } }, { requires: [{ program: "bin/echo" }, { env: "HOME" }] });
  using place = workplace({ [TOOLS]: tool, "bin/echo": ECHO });
  const looks = [
    ["registry", "list"],
    ["doctor", "--all"],
    ["doctor", "demo"],
    ["skill", "export", "demo"],
  ];
  for (const answer of await Promise.all(looks.map((args) => place.json(args)))) expect(answer.ok).toBe(true);
  expect(place.has("bin/ran")).toBe(false);
  await place.run("demo.go");
  expect(place.has("bin/ran")).toBe(true);
});

test.concurrent.each([
  ["TapHound's name", { name: "taphound" }, "demo.go", "the built-in tool taphound"],
  ["TapHound's prefix", {}, "taphound.verify", "the built-in tool taphound"],
  ["a family's name", { name: "personal-site" }, "demo.go", "the built-in tool personal-site"],
  ["a family's prefix", {}, "site.deploy", "the built-in tool personal-site"],
])("a manifest cannot take %s", async (_, fields, id, owner) => {
  using place = workplace({ [TOOLS]: manifest({ go: { id, target: "true" } }, fields) });
  const { exitCode, error } = await place.json(["registry", "list"]);
  expect(exitCode).toBe(2);
  expect(error.message).toContain(`belongs to ${owner}`);
});

test.concurrent("of two manifests with one name, neither runs", async () => {
  const tool = manifest({ go: { target: "true" } });
  using place = workplace({ [TOOLS]: tool, ".taphound/tools/a.json": tool });
  expect((await place.run("demo.go")).error.message).toMatch(/demo.json: the name "demo" belongs to .*a.json/);
});

test.concurrent("a broken manifest is named, and stops no other tool", async () => {
  const broken = manifest({ go: { target: "true", side_effect: "write" } }, { name: "broken" });
  using place = workplace({ [TOOLS]: manifest({ go: { target: "true" } }), "more/broken.json": broken });
  const more = ["--tools", "more"];
  const [list, good, bad, all] = await Promise.all([
    place.json(["registry", "list", ...more]),
    place.run("demo.go", {}, more),
    place.run("broken.go", {}, more),
    place.json(["doctor", "--all", ...more]),
  ]);
  expect(list.error.message).toContain("broken.json: capabilities.0.side_effect: ");
  expect(good.ok).toBe(true);
  expect(bad.error).toEqual(list.error);
  expect(all.data.statuses.at(-1)).toMatchObject({ name: "broken.json", ok: false });
});

test.concurrent("an unknown name is refused with the nearest one", async () => {
  using place = workplace();
  const [run, doctor] = await Promise.all([place.run("site.stats"), place.json(["doctor", "distil-vault"])]);
  expect(run).toMatchObject({ ok: false, exitCode: 2, error: { type: "unknown_capability" } });
  expect(run.error.fix).toContain("site.status");
  expect(doctor.error.type).toBe("unknown_tool");
  expect(doctor.error.fix).toContain("distill-vault");
});

test.concurrent("doctor fails for a tool that is not ready, and --all only says so", async () => {
  using place = workplace({ [TOOLS]: manifest({ go: { target: "no-such-program" } }) });
  const [one, own, all] = await Promise.all([["demo"], [], ["--all"]].map((args) => place.json(["doctor", ...args])));
  expect(one).toMatchObject({ exitCode: 3, error: { type: "missing_dependency" } });
  expect(one.data.statuses[0].checks).toMatchObject([{ name: "no-such-program", ok: false }]);
  expect(own).toMatchObject({ ok: false, exitCode: 3, status: "failed", failureCode: "ENVIRONMENT_MISSING_TOOL" });
  expect(own.checks.find(({ name }) => name === "adb").status).toBe("failed");
  expect(all).toMatchObject({ ok: true, exitCode: 0 });
  expect(all.data.statuses.filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["taphound", "xhs-image-cards", "demo"]),
  );
});

test.concurrent("an exported skill has front matter, each input and the gate", async () => {
  using place = workplace({ [TOOLS]: manifest({ go: { target: "true" } }, { description: 'a: "b"\n---\n#c' }) });
  const [capability, own, demo] = await Promise.all(
    ["distill.capture", "taphound", "demo"].map(
      async (name) => (await place.json(["skill", "export", name])).data.skill_md,
    ),
  );
  expect(capability).toContain("- `intent` (string, required)");
  expect(capability).toContain("--allow-external-write");
  expect(capability).not.toContain("distill.search");
  for (const { name } of catalogue.filter((command) => !command.cliOnly)) {
    expect(own).toContain(`## taphound.${name.replaceAll(" ", "-")}\n`);
  }
  expect(parse(demo.split(/^---$/m)[1])).toEqual({ name: "demo", description: 'a: "b" --- #c' });
});
