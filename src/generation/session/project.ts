import { realpathSync } from "node:fs";
import { projectHash } from "../../context/index.ts";
import { Failure } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import type { Project } from "../../workspace/config.ts";
import type { Session } from "./schema.ts";

/** By the project's real path, so that a link to it is the same project. */
export function projectBindingsOf(project: Project): Pick<Session["bindings"], "projectHash" | "configHash"> {
  return {
    projectHash: projectHash({ ...project, root: realpathSync.native(project.root) }),
    configHash: canonicalHash(project.config),
  };
}

export function requireBoundProject({ bindings }: Session, project: Project): void {
  const found = projectBindingsOf(project);
  if (found.configHash !== bindings.configHash) {
    throw new Failure("CONFIG_INVALID", `${project.configPath} has changed since the session began.`, {
      hint: "Restore the config, or start a new session.",
    });
  }
  // 0.1.0 stored the hash of the path as it was given.
  if (![found.projectHash, projectHash(project)].includes(bindings.projectHash)) {
    throw new Failure("CONFIG_INVALID", `The session began in another project than ${project.root}.`, {
      hint: "Give --project the path that `generation start` had, or start a new session.",
    });
  }
}
