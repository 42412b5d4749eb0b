import type { Step } from "../../journey/step-schema.ts";
import { type FileContent, jsonText } from "../../platform/files.ts";
import { sha256 } from "../../platform/hash.ts";
import type { Attempt, Source } from "../session/schema.ts";
import type { SessionStore } from "../session/store.ts";
import type { Binding } from "./parse.ts";
import { type Snapshot, snapshotText } from "./snapshot.ts";

/** A step, with the snapshot that it was proposed for. */
export interface Proposal {
  /** As it is stored: no secret's value is in it. */
  step: Step;
  binding: Binding;
  snapshot: Snapshot;
  source: Source;
  /** In a repair: the step to add if `step`, which only checks its expectations, passes. Its action has run already. */
  standsFor?: Step;
}

/** A proposal as its files hold it, and as its hash covers it. */
export type BoundStep = Step & { binding: Binding };

export function boundStepOf({ step, binding }: Proposal): BoundStep {
  return { ...step, binding };
}

/** Saves what was proposed and what came of it, beside `files`. Gives the folder's path in the bundle. */
export function saveAttempt(
  store: SessionStore,
  proposal: Proposal,
  { stepIndex, attemptId, proposalHash, snapshotHash, confirmation }: Attempt,
  outcome: object,
  files: ReadonlyMap<string, FileContent>,
): string {
  const folder = `evidence/steps/${stepIndex}-${attemptId}`;
  const [step, snapshot] = [jsonText(boundStepOf(proposal)), snapshotText(proposal.snapshot)];
  const result = {
    version: 1,
    stepIndex,
    proposalHash,
    snapshotHash,
    attemptId,
    source: proposal.source,
    proposalEvidence: { path: `${folder}/proposal.json`, sha256: sha256(step) },
    snapshotEvidence: { path: `${folder}/snapshot.json`, sha256: sha256(snapshot) },
    confirmation,
    outcome,
  };
  store.addFolder(folder, [
    ["proposal.json", step],
    ["snapshot.json", snapshot],
    ["result.json", jsonText(result)],
    ...files,
  ]);
  return folder;
}
