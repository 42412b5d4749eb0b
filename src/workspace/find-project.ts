import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { WORKSPACE } from "./layout.ts";

/** Not `.taphound` itself: any folder in which `verify --package` once ran has one, with only reports in it. */
const WORKSPACE_SIGNS = [
  WORKSPACE.config,
  WORKSPACE.context,
  WORKSPACE.journeys,
  WORKSPACE.flows,
  WORKSPACE.sources,
  WORKSPACE.tools,
];
const GRADLE_SIGNS = ["settings.gradle", "settings.gradle.kts"];
const STICKY = 0o1000;

/** The project that `cwd` lies in: the nearest folder with a workspace, else with a Gradle build, else `cwd`. */
export function findProject(cwd: string): string {
  for (const signs of [WORKSPACE_SIGNS, GRADLE_SIGNS]) {
    for (const folder of foldersUpFrom(cwd)) {
      if (signs.some((sign) => existsSync(join(folder, sign)))) return folder;
    }
  }
  return cwd;
}

/** Up to git's root. It stops short of a shared folder such as /tmp, where anyone could put a tool manifest. */
function* foldersUpFrom(start: string): Generator<string> {
  yield start;
  for (let folder = start; folder !== dirname(folder) && !existsSync(join(folder, ".git")); ) {
    folder = dirname(folder);
    if (statSync(folder).mode & STICKY) return;
    yield folder;
  }
}
