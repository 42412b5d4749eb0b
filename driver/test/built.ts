import { mkdirSync, rmSync } from "node:fs";
import { buildDriver } from "../build.ts";
import { compile, fetchTools, tool } from "../tools.ts";

fetchTools("check");

/** The driver as its sources are now. Every check uses this one build. */
export const BUILT = buildDriver(tool("check/driver"));

/** Compiles into a fresh folder, and gives its path. */
export function compiled(name: string, files: string[], against: string[]): string {
  const folder = tool(`check/${name}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  compile(files, against, folder);
  return folder;
}
