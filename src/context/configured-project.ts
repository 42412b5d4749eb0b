import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Env } from "../platform/runtime.ts";
import { loadProject, type Project } from "../workspace/config.ts";
import { WORKSPACE } from "../workspace/layout.ts";

/** The project as its config has it; undefined when there is no config and none was named. */
export function configuredProject(
  root: string,
  flags: { config?: string; package?: string; activity?: string },
  env: Env,
): Project | undefined {
  const configured = flags.config !== undefined || existsSync(resolve(root, WORKSPACE.config));
  return configured ? loadProject({ ...flags, project: root }, { cwd: root, env }) : undefined;
}
