import { Failure } from "../platform/failure.ts";
import type { Env } from "../platform/runtime.ts";
import type { Choice, Identity } from "./analysis/identity.ts";
import { configuredProject } from "./configured-project.ts";
import { ProjectFiles } from "./store/project-files.ts";

export interface Description extends Identity {
  projectRoot: string;
  source: "config" | "gradle";
}

/** Which app a project is: what its config says, and what that leaves open from its Gradle files. */
export async function describeProject(
  root: string,
  flags: Choice & { config?: string },
  env: Env,
): Promise<Description> {
  const project = configuredProject(root, flags, env);
  if (!project) return { projectRoot: root, ...(await identityFromGradle(root, flags)), source: "gradle" };
  const { packageName, launchActivity } = project;
  const stated: Description = { projectRoot: root, packageName, launchActivity, source: "config" };
  if (launchActivity) return stated;
  try {
    return { ...stated, ...(await identityFromGradle(root, { package: packageName })) };
  } catch (error) {
    if (!(error instanceof Failure) || error.code !== "MODULE_DISCOVERY_FAILED") throw error;
    return { ...stated, undecided: [{ field: "launchActivity", flag: "--activity", reasons: [error.message] }] };
  }
}

async function identityFromGradle(root: string, choice: Choice): Promise<Identity> {
  const [{ readGradleProject }, { Manifests }, { identityOf }] = await Promise.all([
    import("./gradle/project.ts"),
    import("./gradle/manifest.ts"),
    import("./analysis/identity.ts"),
  ]);
  const files = new ProjectFiles(root);
  const { declared: _, ...identity } = identityOf(readGradleProject(files), new Manifests(files), choice);
  return identity;
}
