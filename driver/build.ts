import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compile, DRIVER, fetchTools, java, javaFiles, tool } from "./tools.ts";

export const COMMITTED_DEX = join(DRIVER, "../assets/driver.dex");

/** Builds the driver in `folder`, which it empties first. */
export function buildDriver(folder: string): { classes: string; dex: string } {
  fetchTools("build");
  const classes = join(folder, "classes");
  const dex = join(folder, "driver.dex");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(classes, { recursive: true });

  // No one level has every call that the driver makes.
  const sources = javaFiles("src");
  const newer = sources.filter((file) => file.endsWith("Newer.java"));
  const others = sources.filter((file) => !newer.includes(file));
  compile(newer, [tool("android-36.jar")], classes);
  compile(others, [classes, tool("android-26.jar")], classes);

  // With 26 here, dx would let a lambda through, which Android could not run.
  const options = ["--dex", "--min-sdk-version=24", `--output=${dex}`];
  java("-cp", tool("dx.jar"), "com.android.dx.command.Main", ...options, classes);
  return { classes, dex };
}

if (import.meta.main) {
  copyFileSync(buildDriver(tool("build")).dex, COMMITTED_DEX);
  console.log(`Wrote ${COMMITTED_DEX}`);
}
