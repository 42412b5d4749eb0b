import { expect, test } from "bun:test";
import { cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { generationRig } from "../generation/rig.ts";
import { click, id, wait } from "../support/journeys.ts";

test("clean removes old runs and closed sessions, and nothing else", async () => {
  await using rig = await generationRig();
  const journey = rig.project.write("short.json", { version: 1, name: "Short", steps: [wait()] });
  const run = (await rig.run(["verify", journey])).report.artifacts.directory;
  const suite = (await rig.run(["suite", journey])).directory;
  const runs = join(run, "..");
  const copy = (from, name) => cpSync(from, join(runs, name), { recursive: true });
  const older = "2020-01-01T00-00-00.000Z-0a";
  copy(run, older);
  copy(run, "the-bug-of-march");
  copy(suite, `suite-${older}`);
  rmSync(join(runs, `suite-${older}`, "suite.json"));
  symlinkSync(join(runs, "the-bug-of-march"), join(runs, `${older}0b`), "junction");

  const archived = (await rig.start()).generationId;
  await rig.do("archive");
  const published = (await rig.start()).generationId;
  await rig.add(click(id("open_cart")));
  await rig.finalize();
  const open = (await rig.start()).generationId;
  const before = [...rig.files().keys()];

  expect((await rig.run(["clean"])).removed).toEqual({ runs: [], sessions: [] });
  expect((await rig.run(["clean", "--keep", "1"])).removed).toEqual({
    runs: [join(runs, older), run],
    sessions: [archived],
  });
  expect((await rig.run(["clean", "--keep", "0"])).removed).toEqual({ runs: [suite], sessions: [published] });

  expect(readdirSync(runs).sort()).toEqual([`${older}0b`, `suite-${older}`, "the-bug-of-march"]);
  const isRemoved = (path) =>
    [older, basename(run), basename(suite)].some((name) => path.startsWith(join(runs, name, "/"))) ||
    (!path.includes(".locks") && [archived, published].some((session) => path.includes(session)));
  expect([...rig.files().keys()].sort()).toEqual(before.filter((path) => !isRemoved(path)).sort());
  expect((await rig.run(["generation", "list"])).sessions.map((session) => session.id)).toEqual([open]);
  expect((await rig.run(["verify", ".taphound/journeys/new.json"])).report.journey.provenance).toBe("published");
});
