import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "jpeg-js";
import { answerOf, startTaphound } from "../support/cli.ts";
import { ADD_TO_CART, click, id, open, says, sees, shopRig, type, wait } from "../support/journeys.ts";

function elementIn(layout, resourceId) {
  const all = (element) => [element, ...element.children.flatMap(all)];
  return JSON.parse(layout)
    .layout.flatMap(all)
    .find((element) => element.resourceId?.endsWith(resourceId));
}

/** The brightness of each pixel of a picture that lies in `bounds`, which are the display's. */
function shadesIn(jpeg, { left, top, right, bottom }) {
  const { width, data } = decode(jpeg);
  const scale = width / 1080;
  const shades = [];
  for (let y = Math.ceil(top * scale); y < Math.floor(bottom * scale); y++)
    for (let x = Math.ceil(left * scale); x < Math.floor(right * scale); x++)
      shades.push(data[(y * width + x) * 4 + 1]);
  expect(shades.length).toBeGreaterThan(100);
  return shades;
}

const isBlack = (jpeg, bounds) => Math.max(...shadesIn(jpeg, bounds)) < 24;
const inkIn = (jpeg, bounds) => shadesIn(jpeg, bounds).filter((shade) => shade < 128).length;

test.concurrent("each step has a small picture of the screen before it, and one of the screen after it", async () => {
  await using rig = await shopRig({ profile: "emulator" });
  const { verdict, report, file } = await rig.verify([...ADD_TO_CART, wait()]);
  expect(verdict).toBe("passed");
  const acting = report.steps.slice(0, -1);
  const paths = acting.flatMap(({ pictures }) => [pictures.before, pictures.after]);
  expect(paths.map((path) => decode(file(path)).height)).toEqual(paths.map(() => 600));
  expect(report.steps.at(-1).pictures).toEqual({ after: paths.at(-1) });

  const typing = report.steps[1];
  const { bounds } = elementIn(file(typing.afterLayoutPath), "search_field");
  const text = { ...bounds, right: bounds.left + 200, bottom: bounds.bottom - 16 };
  // The hint is grey, and what was typed is black.
  expect(inkIn(file(typing.pictures.after), text)).toBeGreaterThan(inkIn(file(typing.pictures.before), text) + 20);
  expect(elementIn(file(acting.at(-1).afterLayoutPath), "in_cart").text).toBe("In cart: 1");
});

test.concurrent("a text that a later step makes a password is painted out of every picture, in a suite's other runs too", async () => {
  await using rig = await shopRig();
  const shows = [open("Login"), type("email", "hunter2-x"), wait(), wait(sees(id("sign_in")))];
  const reveals = [...shows, click(id("password")), { action: "inputText", text: "hunter2-x" }];
  rig.project.write(".taphound/journeys/a.json", { version: 1, name: "a", steps: shows });
  rig.project.write(".taphound/journeys/b.json", { version: 1, name: "b", steps: reveals });
  const suite = answerOf(
    await startTaphound(["suite", "--json"], { cwd: rig.project.path, env: rig.virtual.env }).done,
  );
  expect(suite.exitCode).toBe(0);
  for (const { runs } of suite.report.results) {
    const folder = join(suite.directory, runs[0].directory);
    const file = (path) => readFileSync(join(folder, path));
    const { steps } = JSON.parse(file("report.json"));
    const { bounds } = elementIn(file(steps[2].afterLayoutPath), "email");
    const showing = steps.slice(2).flatMap(({ pictures }) => Object.values(pictures ?? {}).filter(Boolean));
    expect(showing.length).toBeGreaterThan(0);
    for (const path of showing) expect(isBlack(file(path), bounds)).toBe(true);
    expect(isBlack(file(steps[0].pictures.before), bounds)).toBe(false);
    const named = new Set(steps.flatMap(({ pictures }) => Object.values(pictures ?? {}).filter(Boolean)));
    const stored = readdirSync(join(folder, "steps")).filter((name) => name.endsWith(".jpg"));
    expect(stored.map((name) => `steps/${name}`).sort()).toEqual([...named].sort());
  }
});

test.concurrent("`stepPictures: false` takes none, and a failed run names the steps that it did not reach", async () => {
  await using rig = await shopRig({ config: { stepPictures: false } });
  const fails = wait({ ...says("open_search", "No such text"), timeoutMs: 100 });
  const steps = [{ action: "repeat", times: 2, steps: [fails, open("Search")] }, type("search_field", "${WORD}")];
  const args = ["--var", "WORD=red shoes"];
  const { report, verdict } = await rig.verify({ variables: { WORD: { default: "hat" } }, steps }, { args });
  expect(verdict).toStartWith("1 EXPECT_ELEMENT_FAILED");
  expect(rig.device.events("smallScreenshot")).toEqual([]);
  expect(report.notReached).toEqual([
    { number: "1.2", description: 'click resourceId="open_search"' },
    { number: "2", description: 'inputText resourceId="search_field"' },
  ]);
  expect(report.command).toEqual(["taphound", "verify", "journey-1.json", "--device", rig.device.serial, ...args]);
});
