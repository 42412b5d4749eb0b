import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadJourney } from "../../src/workspace/journeys/file.ts";
import { click, id, open, sees } from "../support/journeys.ts";
import { inProcessRig } from "./in-process.ts";
import { OUTPUT } from "./rig.ts";

const FLOW = ".taphound/flows/search/open.json";
const META = OUTPUT.replace(/json$/, "meta.json");
const HATS = ".taphound/journeys/search/hats.json";

test.concurrent("journey resolve carries a changed Flow into generated and resolved Journeys", async () => {
  await using rig = await inProcessRig();
  const resolve = (...args) => rig.run(["journey", "resolve", ...args]);
  const outcomes = async (...args) => (await resolve(...args)).journeys.map(({ status }) => status);
  const textOf = (path) => readFileSync(join(rig.project.path, path), "utf8");
  const file = () => loadJourney(join(rig.project.path, OUTPUT));
  const settings = { tags: ["old"], variables: { A: { default: "1" }, B: { default: "1" } } };
  rig.edit(FLOW, (flow) => ({ ...flow, ...settings }));
  await resolve("--source", ".taphound/sources/search/hats.json");
  await rig.start("--base-flow", "search/open", "--var", "B=own");
  await rig.add(click(id("search_field")));
  expect((await rig.finalize()).verdict).toBe("verified");
  expect(await outcomes()).toEqual(["current", "current"]);
  rig.project.write(OUTPUT, `// Mine.\n${textOf(OUTPUT)}`);
  const [published, publishedText, publishedMeta] = [file().journey, textOf(OUTPUT), rig.read(META)];

  const added = { action: "wait", expect: sees(id("search_field")) };
  const variables = { A: { default: "2" }, B: { default: "2" } };
  rig.edit(FLOW, (flow) => ({ ...flow, tags: ["new"], variables, steps: [...flow.steps, added] }));
  const refused = await rig.run(["verify", "--journey", OUTPUT]);
  expect([refused.failure.code, refused.failure.hint]).toEqual(["JOURNEY_STALE", expect.stringContaining(OUTPUT)]);
  expect(await outcomes()).toEqual(["refreshed", "refreshed"]);
  const refreshed = {
    ...published,
    tags: ["new"],
    variables: { A: { default: "2" }, B: { default: "own" } },
    steps: published.steps.toSpliced(-1, 0, added),
  };
  expect([file().journey, file().provenance]).toEqual([refreshed, "unpublished"]);
  expect(textOf(OUTPUT)).toStartWith("// Mine.\n");
  expect(rig.read(HATS).steps).toContainEqual(added);
  expect((await rig.run(["verify", "--journey", OUTPUT])).verdict).toBe("passed");

  // As a kill between the two writes leaves it, and then with the meta that 0.1.0 wrote.
  const { settings: _, stepsSha256: __, ...baseFlow } = publishedMeta.baseFlow;
  for (const meta of [rig.read(META), { ...publishedMeta, baseFlow }]) {
    rig.project.write(OUTPUT, publishedText);
    rig.project.write(META, meta);
    expect(await outcomes()).toEqual(["refreshed", "current"]);
    expect(file().journey.steps).toEqual(refreshed.steps);
  }

  rig.project.write(OUTPUT, { ...refreshed, steps: refreshed.steps.with(1, open("Cart")) });
  rig.edit(FLOW, (flow) => ({ ...flow, steps: flow.steps.slice(0, -1) }));
  const edited = await resolve();
  expect(edited.verdict).toMatch(/failed 2 CONFIG_INVALID: .*edited within the steps/);
  expect([edited.journeys[1].status, file().journey.steps[1]]).toEqual(["refreshed", open("Cart")]);
  expect(await outcomes(OUTPUT, "--force")).toEqual(["refreshed"]);
  expect(file().journey.steps).toEqual(published.steps);
});
