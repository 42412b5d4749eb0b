import { expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SHOP } from "../../src/virtual/apps/shop.ts";
import { taphoundJson, tempFolder } from "../support/cli.ts";
import { EXAMPLE_PROJECT, startTestDevice } from "../support/virtual.ts";

function copyOfShop() {
  const folder = tempFolder();
  cpSync(EXAMPLE_PROJECT, folder.path, {
    recursive: true,
    filter: (path) => !path.endsWith(join(".taphound", "build")),
  });
  return folder;
}

const textsIn = (folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));

test.concurrent("the shop's Context is valid, and is what its sources give today", async () => {
  using shop = copyOfShop();
  const { status, contextSelection } = await taphoundJson(["context", "validate"], { cwd: shop.path });
  expect(status).toBe("valid");
  const generated = await taphoundJson(["context", "generate"], { cwd: shop.path });
  expect(generated).toMatchObject({ indexHash: contextSelection.indexHash, notes: [] });
});

/** These screens imitate other toolkits and awkward devices. Only a link reaches them, and the example has no sources for them. */
const IMITATIONS = {
  files: ["shop-edges.ts", "shop-lists.ts", "shop-touch.ts", "shop-typing.ts"],
  activities: ["Address", "Code", "Contact", "Delivery", "Feed", "Tabs"].map((name) => `.${name}Activity`),
};

test("the shop's sources and the virtual device's app have the same Activities, ids and log tags", () => {
  const summaries = textsIn(join(EXAMPLE_PROJECT, ".taphound/context/modules")).map((text) => JSON.parse(text).summary);
  const named = (list, key) => new Set(summaries.flatMap((summary) => summary[list].map((item) => item[key])));
  const apps = join(import.meta.dirname, "../../src/virtual/apps");
  const simulated = readdirSync(apps)
    .filter((name) => name.startsWith("shop") && !IMITATIONS.files.includes(name))
    .map((name) => readFileSync(join(apps, name), "utf8"))
    .join("\n");
  const found = (pattern) => new Set([...simulated.matchAll(pattern)].map(([, name]) => name));

  expect(named("activities", "name")).toEqual(
    new Set(
      Object.keys(SHOP.activities)
        .filter((name) => !IMITATIONS.activities.includes(name))
        .map((name) => SHOP.packageName + name),
    ),
  );
  expect(named("logcat", "tag")).toEqual(found(/\.log\("([\w.]+)"/g));
  const simulatedIds = found(/(?:(?:label|[bB]utton|status|field|list|listRow)\(\s*|id: )"(\w+)"/g);
  const ids = named("elements", "resourceId");
  // These are inside a web page, a library's own, or another toolkit's.
  expect([...simulatedIds.difference(ids)].sort()).toEqual(["company", "drag_card", "imprint", "snackbar"]);
  expect([...ids.difference(simulatedIds)].filter((id) => !/^(open|tab)_/.test(id))).toEqual([]);
});

test.concurrent("the shop's Flows are valid, and its source replays through them", async () => {
  using shop = copyOfShop();
  await using virtual = await startTestDevice();
  const run = (...args) => taphoundJson(args, { cwd: shop.path, env: virtual.env });
  const { flows, externalFlows } = await run("journey", "list-flows", "--include-external");
  expect([...flows, ...externalFlows].map(({ status }) => status)).toEqual(Array(5).fill("valid"));
  const { journeyPath } = await run("journey", "resolve", "--source", ".taphound/sources/search/hats.json");
  expect(await run("verify", "--journey", journeyPath)).toMatchObject({ status: "passed" });
});
