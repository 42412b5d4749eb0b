import type { Env } from "../platform/runtime.ts";
import { hasConfig, loadProject, type Project } from "../workspace/config.ts";

/** The project as its config has it; undefined when there is no config and none was named. */
export function configuredProject(
  root: string,
  flags: { config?: string; package?: string; activity?: string },
  env: Env,
): Project | undefined {
  return hasConfig(root, flags) ? loadProject({ ...flags, project: root }, { cwd: root, env }) : undefined;
}
