// Measures the outline and the swipes on a folder of `uiautomator dump` files: bun scripts/measure-screens.ts FOLDER
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { locate } from "../src/screen/locate.ts";
import { isEnabled } from "../src/screen/node.ts";
import { outlineEntries } from "../src/screen/outline.ts";
import { parseTree } from "../src/screen/parse-tree.ts";
import { touchPoint } from "../src/screen/reach.ts";
import { type Screen, screenOf } from "../src/screen/screen.ts";
import { swipePath } from "../src/screen/swipe-path.ts";

const folder = process.argv[2];
if (!folder) throw new Error("Name a folder of .xml dumps.");

const counts = new Map<string, number>();

function add(name: string): void {
  counts.set(name, (counts.get(name) ?? 0) + 1);
}

/** The screen of the window that has the most elements, as a dump may list the system bars too. */
function screenIn(path: string): Screen | undefined {
  const tree = parseTree(readFileSync(path, "utf8"));
  const [window] = tree.windows.filter(({ kind }) => kind === "app").sort((a, b) => b.nodes.length - a.nodes.length);
  return window && screenOf({ ...tree, windows: [window] }, window.packageName ?? "");
}

function measure(screen: Screen): void {
  add("screens");
  for (const { locator, line } of outlineEntries(screen)) {
    const traits = line.replace(/"(\\.|[^"\\])*"/g, "").split(" ");
    if (traits.includes("covered")) add("lines marked covered");
    if (!traits.includes("click")) continue;
    add("lines marked click");
    const located = locate(screen, locator);
    const reach = located.status === "found" && isEnabled(located.node) ? touchPoint(screen, located.node) : undefined;
    if (!reach || !("point" in reach)) add("lines marked click, refused");
    else if (reach.doubt) add("lines marked click, tapped with a note");
  }
  for (const list of screen.nodes.filter(({ scrollable }) => scrollable)) {
    add("scrollables");
    const path = swipePath(screen, list, { direction: "up", share: 0.6 });
    if (!("point" in path)) add(`scrollables, refused for ${path.coveredBy.replace(/ (at|").*/s, "")}`);
  }
}

const packages = new Set<string>();
counts.set("lines marked click, refused", 0);
for (const name of readdirSync(folder).filter((file) => file.endsWith(".xml"))) {
  try {
    const screen = screenIn(join(folder, name));
    if (!screen) continue;
    packages.add(screen.packageName);
    measure(screen);
  } catch (error) {
    process.stderr.write(`${name}: ${(error as Error).message}\n`);
  }
}
counts.set("apps", packages.size);
for (const [name, count] of [...counts].sort()) process.stdout.write(`${count}\t${name}\n`);
