// What the scale part measures. A workload fills an empty project for a size, and gives a script that can run many
// times. `run(command, input)` calls a command and gives its answer; only the script's calls are measured.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { activity, id } from "../support/journeys.ts";
import { EXAMPLE_PROJECT, SHOP } from "../support/virtual.ts";
import { writeLargeProject } from "./large-project.ts";
import { copyShop } from "./taphound.ts";

const FILES_PER_MODULE = 5;
const JOURNEY = ".taphound/journeys/bench.json";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const sees = (locator) => ({ type: "element", locator });
const between = (before, after = before) => ({ before: activity(before), after: activity(after) });
const click = (target, shown, activities) => ({
  action: "click",
  locator: id(target),
  activity: activities,
  expect: sees(shown),
});
const AT_HOME = { action: "wait", activity: between("Home"), expect: sees(id("home_title")) };
const OPEN_CART = click("open_cart", id("cart_title"), between("Home", "Cart"));
const GO_HOME = { action: "back", activity: between("Cart", "Home"), expect: sees(id("home_title")) };

const journeyOf = (name, steps) => ({ version: 1, name, steps });
const flowOf = (name, steps) => ({ version: 1, kind: "flow", name, includes: [], steps });
const maestroFlow = (steps) =>
  `appId: ${SHOP}\n---\n- launchApp\n${times(steps / 2, (at) => `- tapOn: "Row ${at}"\n- assertVisible: "Item ${at}"\n`).join("")}`;
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** The input of `generation step`, for the screen that an earlier answer gave. */
const stepAfter = ({ generationId: session, baseRevision, revision = baseRevision }, step) => ({
  session,
  revision,
  input: JSON.stringify(step),
  outline: true,
});

const commitAll = (project) =>
  Bun.$`git init -q && git add . && git -c user.name=bench -c user.email=bench@example.com commit -qm Add`
    .cwd(project.path)
    .quiet();

/** A session that leaves Home, comes back, and is published. */
async function generate(run, start = {}) {
  const { generationId: session } = await run("generation start", start);
  const seen = await run("generation observe", { session, outline: true });
  const left = await run.untimed("generation step", stepAfter(seen, OPEN_CART));
  await run("generation step", stepAfter(left, GO_HOME));
  await run("generation status", { session });
  await run("generation undo", { session, outline: true });
  await run("generation finalize", { session, output: ".taphound/journeys/generated.json", force: true });
}

async function screen(project) {
  copyShop(project);
  project.write(JOURNEY, journeyOf("bench", [AT_HOME, OPEN_CART, GO_HOME]));
  return async (run) => {
    await run("verify", { journey: JOURNEY });
    await run("observe");
    await run("observe", { outline: true }, "observe --outline");
    await run("doctor");
    await run("do", { steps: JSON.stringify([OPEN_CART, GO_HOME]), restore: true });
    await generate(run);
  };
}

/** One step in five taps, and the others assert. */
async function steps(project, size) {
  copyShop(project);
  const adding = times(size - 3, (at) => {
    const count = { text: `In cart: ${Math.floor(at / 5) + 1}` };
    return at % 5 === 0
      ? click("add_to_cart", count, between("Detail"))
      : { action: "wait", activity: between("Detail"), expect: sees(count) };
  });
  const all = [
    AT_HOME,
    click("open_catalog", id("catalog_list"), between("Home", "Catalog")),
    { ...click("", id("add_to_cart"), between("Catalog", "Detail")), locator: { text: "Row 1" } },
    ...adding,
  ];
  project.write(JOURNEY, { ...journeyOf("bench", all), launch: { clearState: true } });
  project.write(".taphound/flows/long.json", flowOf("long", Array(size).fill(AT_HOME)));
  const source = ".taphound/sources/long.json";
  project.write(source, { version: 1, kind: "journeySource", name: "long", includes: ["long"], steps: [OPEN_CART] });
  project.write("maestro/long.yaml", maestroFlow(size));
  project.write("steps.json", Array(size).fill(AT_HOME));
  return async (run) => {
    const { reportPath } = await run("verify", { journey: JOURNEY });
    await run("inspect", { bundle: dirname(reportPath) });
    await run("journey lint", { paths: [JOURNEY] });
    await run("journey resolve", { source, force: true });
    await run("journey import", { path: "maestro", output: "imported", force: true });
    await generate(run, { baseFlow: "long" });
    await run("do", { steps: "steps.json", launch: true, restore: true });
    const { generationId: session } = await run("generation start", { from: JOURNEY }, "generation start --from");
    await run("generation finalize", { session }, "generation finalize, a repair");
  };
}

async function history(project, size, prepare) {
  copyShop(project);
  project.write(JOURNEY, journeyOf("bench", [AT_HOME]));
  const { directory } = (await prepare("verify", { journey: JOURNEY })).report.artifacts;
  const { generationId } = await prepare("generation start", { outline: true });
  await prepare("generation archive", { session: generationId });
  const folderOf = (session) => `.taphound/build/generations/.${session}.work`;
  const state = readJson(join(project.path, folderOf(generationId), "state.json"));
  cpSync(join(project.path, folderOf(generationId)), join(project.path, "session"), { recursive: true });
  cpSync(directory, join(project.path, "run"), { recursive: true });
  return async (run) => {
    for (let copy = 0; copy < size; copy++) {
      const session = crypto.randomUUID();
      cpSync(join(project.path, "session"), join(project.path, folderOf(session)), { recursive: true });
      project.write(`${folderOf(session)}/state.json`, { ...state, id: session });
      cpSync(join(project.path, "run"), `${directory}-${copy}`, { recursive: true });
    }
    await run("verify", { journey: JOURNEY });
    await run("generation list");
    const seen = await run("generation start", { outline: true });
    const session = seen.generationId;
    await run("generation step", stepAfter(seen, OPEN_CART));
    await run("generation archive", { session });
    // Old runs have long been written to the disk, and such files take longer to remove than those still in its cache.
    execFileSync("sync");
    await run("clean", { keep: 0 });
  };
}

async function modules(project, size) {
  writeLargeProject(project.path, { modules: size, files: size * FILES_PER_MODULE });
  await commitAll(project);
  project.write("feature/f1/src/main/kotlin/Added.kt", "class Added");
  return async (run) => {
    rmSync(join(project.path, ".taphound"), { recursive: true, force: true });
    await run("project describe");
    await run("context generate", { package: SHOP, activity: ".SplashActivity" });
    for (const name of ["validate", "status", "list", "refresh", "rehash"]) await run(`context ${name}`);
    await run("context find", { words: ["screen", "open"] });
    project.write(JOURNEY, journeyOf("bench", [click("open_2", id("open_3"))]));
    await run("suite", { changed: "HEAD", list: true }, "suite --changed --list");
    const seen = await run("generation start", { outline: true });
    await run("generation step", stepAfter(seen, OPEN_CART));
  };
}

async function journeys(project, size, prepare) {
  project.write(".taphound/config.json", readJson(join(EXAMPLE_PROJECT, ".taphound/config.json")));
  const { steps } = readJson(join(EXAMPLE_PROJECT, ".taphound/journeys/search.json"));
  const pathOf = (at) => `.taphound/journeys/area-${at % 20}/${at}.json`;
  const writeAll = (name) => times(size, (at) => project.write(pathOf(at), journeyOf(`${name} ${at}`, steps)));
  writeAll("Journey");
  for (let at = 0; at < size; at++) {
    project.write(`.taphound/flows/flow-${at}.json`, flowOf(`flow-${at}`, steps));
    project.write(`maestro/${at}.yaml`, maestroFlow(10));
  }
  await commitAll(project);
  // The audit then has every Journey to compare.
  writeAll("Renamed");

  const { directory, report } = await prepare("suite", { paths: [pathOf(0)] });
  const [result] = report.results;
  const [first] = result.runs;
  const results = times(size, (at) => {
    const copy = join(dirname(first.directory), `copy-${at}`);
    cpSync(join(directory, first.directory), join(project.path, "finished", copy), { recursive: true });
    return { ...result, path: pathOf(at), runs: [{ ...first, directory: copy }] };
  });
  project.write("finished/suite.json", { ...report, results });
  return async (run) => {
    await run("journey lint");
    await run("journey audit", { since: "HEAD" });
    await run("journey list-flows");
    await run("suite", { changed: "HEAD", list: true }, "suite --changed --list");
    await run("journey import", { path: "maestro", output: "imported", force: true });
    await run("suite", { shard: `1/${size / 2}` }, "suite, replaying two");
    await run("report merge", { directories: ["finished"], junit: "junit.xml" });
    rmSync(join(project.path, ".taphound/build"), { recursive: true });
  };
}

/** A run in which every screenshot lacks its baseline. */
async function screenshots(project, size, prepare) {
  copyShop(project);
  const steps = times(size, (at) => ({ action: "wait", expect: { type: "screenshot", name: `home-${at}` } }));
  project.write(JOURNEY, journeyOf("bench", [AT_HOME, ...steps]));
  const { directory } = (await prepare("verify", { journey: JOURNEY }, { exitCode: 1 })).report.artifacts;
  return async (run) => {
    await run("baseline approve", { folder: directory });
    await run("verify", { journey: JOURNEY });
  };
}

async function tools(project, size) {
  for (let at = 0; at < size; at++) {
    const capabilities = times(5, (number) => ({
      id: `tool${at}.echo${number}`,
      summary: "Say a word.",
      side_effect: "none",
      input_schema: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
      backend: { kind: "command", target: "echo {word}" },
    }));
    project.write(`.taphound/tools/${at}.json`, {
      version: 1,
      name: `tool${at}`,
      description: "Echoes.",
      capabilities,
    });
  }
  project.write("input.json", { word: "hello" });
  return async (run) => {
    await run("registry list");
    await run("doctor", { all: true }, "doctor --all");
    await run("skill export", { name: "tool1" });
    await run("run", { capability: "tool1.echo1", input: "input.json" });
  };
}

export const WORKLOADS = [
  { name: "screen", unit: "nodes on the screen", size: 500, fill: screen, device: (nodes) => ({ filler: { nodes } }) },
  { name: "steps", unit: "steps in a Journey or session", size: 50, fill: steps },
  { name: "history", unit: "sessions and runs in the workspace", size: 100, fill: history },
  { name: "modules", unit: `modules of ${FILES_PER_MODULE} files`, size: 150, fill: modules },
  { name: "journeys", unit: "Journeys and Flows", size: 200, fill: journeys },
  { name: "screenshots", unit: "screenshots in a Journey", size: 5, fill: screenshots },
  { name: "tools", unit: "tool manifests", size: 20, fill: tools },
];
