import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";

/** From the top down. A folder imports only from the rows below its own. */
const LAYERS = [
  ["main.ts"],
  ["cli"],
  ["mcp"],
  ["commands"],
  ["generation", "suite", "doctor", "harness"],
  ["replay", "context"],
  ["baselines"],
  ["device", "report", "workspace"],
  ["secrets"],
  ["journey"],
  ["screen"],
  ["platform"],
];
const ALSO_ALLOWED = ["doctor harness", "main.ts virtual", "commands virtual", "virtual platform"];

const SOURCE = join(import.meta.dir, "../src");
const row = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function allowed(file, target) {
  const [from, to] = [file, target].map((path) => path.split("/")[0]);
  if (from === to || to === ".." || ALSO_ALLOWED.includes(`${from} ${to}`)) return true;
  // The config and the report name backends.
  if (target === "device/backends/index.ts" && row(from) === row(to)) return true;
  if (to === "replay" && LAYERS[row(to) - 1].includes(from)) return target === "replay/index.ts";
  return row(from) >= 0 && row(from) < row(to);
}

test("every import follows the layers", () => {
  const files = [...new Bun.Glob("**/*.ts").scanSync(SOURCE)].filter((file) => !file.endsWith(".test.ts"));
  const imports = files.flatMap((native) => {
    const file = native.replaceAll("\\", "/");
    const found = readFileSync(join(SOURCE, file), "utf8").matchAll(/(?:from |import[ (]\s*)"(\.\.?\/[^"]+)"/g);
    return [...found].map(([, path]) => [file, posix.join(posix.dirname(file), path)]);
  });
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(([file, target]) => !allowed(file, target))).toEqual([]);
});

test.each([
  ["screen/a.ts", "journey/b.ts"],
  ["report/a.ts", "device/b.ts"],
  ["harness/a.ts", "doctor/b.ts"],
  ["suite/a.ts", "replay/run/plan.ts"],
  ["virtual/a.ts", "screen/b.ts"],
  ["device/a.ts", "virtual/b.ts"],
  ["unlisted/a.ts", "platform/b.ts"],
])("%s may not import %s", (file, target) => {
  expect(allowed(file, target)).toBe(false);
});
