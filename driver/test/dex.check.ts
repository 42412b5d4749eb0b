import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { COMMITTED_DEX } from "../build.ts";
import { BUILT } from "./built.ts";

test("the committed dex is what the sources build", () => {
  const [committed, built] = [COMMITTED_DEX, BUILT.dex].map((path) => Bun.SHA256.hash(readFileSync(path), "hex"));
  expect(committed, "Run `bun run driver:build`, and commit assets/driver.dex.").toBe(built);
});
