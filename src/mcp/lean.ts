/** An answer stays in the model's context for the rest of its task, so by default it holds only what the next call needs. */

import { OWN_TOOL } from "../harness/registry/own-tool.ts";
import type { Input } from "../harness/tool.ts";
import type { Command } from "../platform/command.ts";
import type { Answer } from "../platform/command-context.ts";
import { isObject } from "../platform/exact-json.ts";

/** Their text for a person tells all that matters, and the files that they name have the rest. */
const SUMMARIZED = ["verify", "suite", "report merge", "generation list"];

/** Hashes and timings. A step is bound to its screen by `revision` alone. */
const BOOKKEEPING = [
  ...["binding", "bindings", "nextBinding", "snapshotRef", "nextSnapshotRef", "baseRevision", "snapshotHash"],
  ...["proposalHash", "evidenceHash", "contextSelection", "interactionPolicy", "timing", "summaryPath", "htmlPath"],
  ...["uiBackend", "uiCaptureDurationMs"],
];

/** The answer's own parts that hold such fields too. */
const PARTS = ["report", "challenge", "pendingConfirmation", "target"];

/** Fields are left out, and `summary` may be added. Those that stay keep their names and places. */
export async function leanAnswer(command: Command, input: Input, answer: Answer): Promise<Answer> {
  const listsOurs = command.name === "registry list" && (input.tool ?? OWN_TOOL) === OWN_TOOL;
  const summary = (listsOurs || SUMMARIZED.includes(command.name)) && (await command.render?.(answer));
  const { baseRevision } = answer as { baseRevision?: number };
  const kept = summary ? { ...verdictOf(answer), summary } : { ...answer };
  return { ...withoutBookkeeping(kept), ...(baseRevision && { revision: baseRevision }) } as Answer;
}

function verdictOf(answer: Answer): Input {
  const { failure, report } = answer as { failure?: Input; report?: { primaryFailure?: Input; counts?: Input } };
  const cause = (whole: Input | undefined): Input | undefined => whole && { code: whole.code, message: whole.message };
  const { primaryFailure, counts } = report ?? {};
  return {
    ...Object.fromEntries(Object.entries(answer).filter(([, value]) => typeof value !== "object")),
    failure: cause(failure),
    report: (primaryFailure ?? counts) && { primaryFailure: cause(primaryFailure), counts },
  };
}

function withoutBookkeeping(fields: Input): Input {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([key]) => !BOOKKEEPING.includes(key))
      .map(([key, value]) => [key, PARTS.includes(key) && isObject(value) ? withoutBookkeeping(value) : value]),
  );
}
