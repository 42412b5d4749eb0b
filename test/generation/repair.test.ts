import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { taphound } from "../support/cli.ts";
import { click, id, open, says, sees, type } from "../support/journeys.ts";
import { generationRig } from "./rig.ts";

const PATH = ".taphound/journeys/old.json";
const soon = (expectation) => ({ ...expectation, timeoutMs: 300 });
const GO = click({ text: "Go" }, says("result_count", "2 results"));

async function rigWith(steps, more = {}) {
  const rig = await generationRig({ config: { idle: { stablePolls: 2, pollIntervalMs: 50, timeoutMs: 1_500 } } });
  rig.project.write(PATH, `// Ours.\n${JSON.stringify({ version: 1, name: "Find hats", ...more, steps }, null, 2)}`);
  return Object.assign(rig, {
    text: () => readFileSync(join(rig.project.path, PATH), "utf8"),
    launches: () => rig.device.events("launch").length,
    replace: (step) => rig.list([step], "--replace"),
    playOn: (...args) => rig.do("continue", "--outline", ...args),
    verify: () => rig.run(["verify", PATH]),
  });
}

test.concurrent("two renamed buttons are repaired with one replay and the final one", async () => {
  const steps = [click({ text: "Find" }), type("search_field", "hat"), { ...GO, locator: { text: "Go!" } }];
  await using rig = await rigWith(steps, { tags: ["smoke"] });
  rig.project.write("feature/search/src/main/kotlin/New.kt", "class New");
  const first = await rig.start("--from", PATH);
  expect(first).toMatchObject({ status: "stopped", exitCode: 1, stoppedAt: { stepIndex: 0, acted: false } });
  expect((await rig.do("finalize")).verdict).toContain("3 steps that the repair has not played");
  expect((await rig.replace(click({ text: "Search" }))).verdict).toBe("succeeded");
  const second = await rig.playOn();
  expect(second).toMatchObject({ stepsPlayed: 1, stoppedAt: { stepIndex: 2 } });
  expect(second.stoppedAt.failure.details.candidates[0].text).toBe("Go");
  await rig.replace(GO);
  expect((await rig.do("finalize")).verdict).toBe("verified");
  expect(rig.launches()).toBe(2);
  expect(rig.text()).toStartWith("// Ours.");
  expect((await rig.verify()).report.journey).toMatchObject({ name: "Find hats", provenance: "published" });
  expect(rig.text()).toContain('"smoke"');
});

test.concurrent("a new expectation is checked without a replay, and needs the user's approval", async () => {
  const before = [open("Search"), type("search_field", "hat")];
  await using rig = await rigWith([...before, { ...GO, expect: soon(says("result_count", "9 results")) }]);
  expect((await rig.start("--from", PATH)).stoppedAt).toMatchObject({ stepIndex: 2, acted: true });
  await rig.do("observe", "--outline");
  expect((await rig.replace(GO)).step).toMatchObject(GO);
  expect([rig.launches(), rig.tapped().filter((name) => name === "search_submit").length]).toEqual([1, 1]);
  const asked = await rig.do("finalize");
  expect(asked.challenge.actionSummary).toContain("9 results");
  expect(rig.text()).toContain("9 results");
  expect((await rig.approve(asked)).verdict).toBe("approved");
  expect((await rig.do("finalize")).verdict).toBe("verified");
  expect(rig.text()).not.toContain("9 results");
});

test.concurrent("another action in the place of one that has run goes back first, and undo restores the old step", async () => {
  await using rig = await rigWith([
    click(id("open_cart"), soon(sees(id("search_field")))),
    type("search_field", "hat"),
  ]);
  await rig.start("--from", PATH);
  const right = click(id("open_search"), soon(sees(id("search_field"))));
  expect((await rig.replace(right)).verdict).toBe("succeeded");
  expect([rig.launches(), rig.tapped()]).toEqual([2, ["open_cart", "open_search"]]);
  await rig.do("undo");
  expect((await rig.playOn()).stoppedAt).toMatchObject({ stepIndex: 0, step: { locator: id("open_cart") } });
});

test.concurrent("a replacement that leaves out the old step's check says so at once, in steps counted from 1", async () => {
  await using rig = await rigWith([click({ text: "Find" }, sees(id("search_field")))]);
  const text = async (...args) =>
    (await taphound(["generation", ...args], { cwd: rig.project.path, env: rig.env })).stdout;
  await rig.start("--from", PATH);
  expect((await rig.replace(click({ text: "Search" }))).warnings).toEqual([expect.stringContaining("had an `expect`")]);
  const asked = await text("finalize", "--session", rig.id);
  expect(asked).toStartWith("Not published. Needs confirmation: ");
  await rig.do("confirm", "--challenge", /--challenge ([\w-]+)/.exec(asked)[1], "--decision", "decline");
  await rig.do("undo", "--outline");
  expect((await rig.replace(click({ text: "Search" }, sees(id("search_field"))))).warnings).toBeUndefined();
  expect(await text("start", "--from", PATH)).toContain("Stopped before step 1: ");
});

test.concurrent("a step can be put in, and a dropped one is not published without approval", async () => {
  await using rig = await rigWith([type("search_field", "hat"), click({ text: "Gone" })]);
  await rig.start("--from", PATH);
  await rig.add(open("Search"));
  expect((await rig.playOn()).stoppedAt.stepIndex).toBe(1);
  expect((await rig.playOn("--skip")).status).toBe("played");
  const { challenge } = await rig.do("finalize");
  expect(challenge.actionSummary).toContain('the step click text="Gone" was removed');
  await rig.do("confirm", "--challenge", challenge.challengeId, "--decision", "decline");
  expect((await rig.do("finalize")).verdict).toBe("confirmationRequired");
  expect(rig.text()).toContain("Gone");
});

test.concurrent("a Journey that was written by hand is published as it is, unless it changes meanwhile", async () => {
  await using rig = await rigWith([open("Cart")]);
  const options = { cwd: rig.project.path, env: rig.env };
  const { stdout } = await taphound(["generation", "start", "--from", PATH], options);
  expect(stdout).toMatch(/^Session \S+\nPlayed 1 step\nPublish it with `taphound generation finalize --session/);
  rig.id = stdout.split(/\s/)[1];
  const written = rig.text();
  rig.project.write(PATH, written.replace("Find hats", "Other"));
  expect((await rig.do("finalize")).verdict).toContain("was changed during the repair");
  rig.project.write(PATH, written);
  expect((await rig.do("finalize")).verdict).toBe("verified");
  expect([rig.text(), (await rig.verify()).report.journey.provenance]).toEqual([written, "published"]);
});

test.concurrent("the repair of a resolved Journey goes into its source, and a Flow's step is left to the Flow", async () => {
  await using rig = await rigWith([open("Cart")]);
  const [source, journey] = [".taphound/sources/hats.json", ".taphound/journeys/hats.json"];
  const steps = [type("search_field", "hat"), { ...GO, locator: { text: "Go!" } }];
  rig.project.write(source, { version: 1, kind: "journeySource", name: "Hats", includes: ["search/open"], steps });
  await rig.run(["journey", "resolve", "--source", source]);
  await rig.start("--from", journey);
  await rig.replace(GO);
  expect((await rig.do("finalize")).verdict).toBe("verified");
  expect(rig.read(source).steps).toMatchObject([{ text: "hat" }, GO]);

  rig.edit(".taphound/flows/search/open.json", (flow) => ({ ...flow, steps: [click({ text: "Find" })] }));
  await rig.run(["journey", "resolve"]);
  expect((await rig.start("--from", journey)).hint).toContain("belongs to a Flow");
  expect((await rig.replace(open("Search"))).verdict).toContain("is not the Journey's own");
});
