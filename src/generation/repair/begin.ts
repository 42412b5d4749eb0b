import { relative, resolve } from "node:path";
import type { Journey } from "../../journey/schema.ts";
import { flowCopyIn, intactCopy } from "../../workspace/flows/generated.ts";
import { loadCurrentJourney } from "../../workspace/flows/stale.ts";
import { sourceEditFor } from "../../workspace/flows/write-back.ts";
import { outputPathOf } from "../finalize/destination.ts";
import type { Session } from "../session/schema.ts";

/** What a session that repairs the Journey at `given` begins with. */
export function beginRepair(root: string, given: string): { journey: Journey } & Pick<Session, "repair" | "baseFlow"> {
  const file = loadCurrentJourney(root, resolve(root, given));
  const journeyPath = outputPathOf(root, relative(root, file.path), "--from");
  const { journey, sha256 } = file;
  const copy = flowCopyIn(file);
  const baseFlow = copy && intactCopy(file, copy);
  const flowStepCount = sourceEditFor(root, file.path, journey)?.flowStepCount ?? baseFlow?.stepCount ?? 0;
  const repair = {
    journeyPath,
    sha256,
    name: journey.name,
    steps: journey.steps,
    flowStepCount,
    next: 0,
    nextBefore: [],
  };
  return { journey, repair, baseFlow };
}
