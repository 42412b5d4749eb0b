import { resolve } from "node:path";
import { type LintFinding, lintJourney } from "../../journey/lint.ts";
import { Failure } from "../../platform/failure.ts";
import { portablePath } from "../../platform/files.ts";
import { WORKSPACE } from "../layout.ts";
import { loadJourney } from "./file.ts";
import { findJourneyFiles } from "./list.ts";

export interface Lint {
  checked: number;
  findings: (LintFinding & { file: string })[];
}

export function lintProject(root: string, paths: readonly string[] = []): Lint {
  const places = (paths.length > 0 ? paths : [WORKSPACE.journeys]).map((path) => resolve(root, path));
  const files = findJourneyFiles(places);
  if (files.length === 0) {
    throw new Failure("CONFIG_INVALID", `There is no Journey in ${places.join(", ")}.`, {
      hint: "Name Journey files, or folders that hold them.",
    });
  }
  const findings = files.flatMap((path) =>
    lintJourney(loadJourney(path).journey).map((finding) => ({ file: portablePath(root, path), ...finding })),
  );
  return { checked: files.length, findings };
}
