import { type Journey, parseJourney } from "../../journey/schema.ts";
import type { Blame } from "../engine/replay-failure.ts";
import { type Draft, withoutUnusedSecrets } from "../secrets/variables.ts";
import type { Session } from "./schema.ts";

/** The steps of a session or a recording as a Journey, checked in full. */
export function journeyOf(draft: Draft, name: string, source: string): Journey {
  const journey = { version: 1, name, ...withoutUnusedSecrets(draft).settings, steps: draft.candidateSteps };
  // Through JSON, so that it is exactly what its file will load as, with no key that is undefined.
  return parseJourney(JSON.parse(JSON.stringify(journey)), source);
}

/** The failure of a replay of the session's steps says how to get back to before the step that failed. */
export function blameSteps({ id, candidateSteps, baseFlow, settings }: Session, subject: string): Blame {
  const leftOver = settings.launch?.clearState
    ? ""
    : " If data that the session left in the app is the cause, ask the user whether it may be wiped, and give `generation finalize` the flag --clear-state.";
  const hint = (stepIndex: number | undefined): string => {
    if (stepIndex === undefined || stepIndex < (baseFlow?.stepCount ?? 0)) return `Read the report.${leftOver}`;
    const undo = `taphound generation undo --session ${id} --steps ${candidateSteps.length - stepIndex}`;
    return `Read the report. \`${undo}\` goes back to before that step.${leftOver}`;
  };
  return { code: "VERIFICATION_FAILED", subject, hint };
}
