import { type LintFinding, lintJourney } from "../../journey/lint.ts";
import type { Progress } from "../../platform/ask.ts";
import { portablePath } from "../../platform/files.ts";
import { staleCopyFailure } from "../flows/stale.ts";
import { type JourneyFile, loadJourney } from "./file.ts";
import { requireJourneyFiles } from "./list.ts";

type Finding = Omit<LintFinding, "rule"> & { rule: LintFinding["rule"] | "stale-copy" };

export interface Lint {
  checked: number;
  findings: (Finding & { file: string })[];
}

export function lintProject(root: string, paths: readonly string[] | undefined, progress: Progress): Lint {
  const files = requireJourneyFiles(root, paths, progress);
  const findings = files.flatMap((path) =>
    findingsIn(root, loadJourney(path)).map((finding) => ({ file: portablePath(root, path), ...finding })),
  );
  return { checked: files.length, findings };
}

function findingsIn(root: string, file: JourneyFile): Finding[] {
  const findings = lintJourney(file.journey);
  const stale = staleCopyFailure(root, file);
  return stale
    ? [{ rule: "stale-copy", path: "steps", message: stale.message, hint: stale.hint }, ...findings]
    : findings;
}
