import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Failure } from "../platform/failure.ts";
import { isFolder } from "../platform/files.ts";

/** Where things live, relative to the project. */
export const WORKSPACE = {
  root: ".taphound",
  config: ".taphound/config.json",
  context: ".taphound/context/project-context.json",
  flows: ".taphound/flows",
  sources: ".taphound/sources",
  journeys: ".taphound/journeys",
  baselines: ".taphound/baselines",
  tools: ".taphound/tools",
  build: ".taphound/build",
  runs: ".taphound/build/runs",
  generations: ".taphound/build/generations",
  jobs: ".taphound/build/jobs",
} as const;

export function resolveProject(cwd: string, project = "."): string {
  const root = resolve(cwd, project);
  if (!isFolder(root)) {
    throw new Failure("CONFIG_INVALID", `The project ${root} is not a folder.`, { hint: "Check --project." });
  }
  return root;
}

/** The original TapHound once kept its output outside build/, where git does not ignore it, so it has to move. */
export function refuseOldLayout(root: string): void {
  const old = ["generations", "jobs", "runs"].find((name) => existsSync(join(root, WORKSPACE.root, name)));
  if (!old) return;
  throw new Failure("CONFIG_INVALID", `${join(root, WORKSPACE.root, old)} belongs to an older layout.`, {
    hint: `Move it to ${WORKSPACE.build}/${old}.`,
  });
}

/** Makes `.taphound/build`, and keeps it out of git. */
export function ensureBuildFolder(root: string): void {
  mkdirSync(join(root, WORKSPACE.build), { recursive: true });
  const ignore = join(root, WORKSPACE.root, ".gitignore");
  if (!existsSync(ignore)) writeFileSync(ignore, "build/\n");
}
