import * as v from "valibot";
import type { Journey } from "../../journey/schema.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { hasComments } from "../../workspace/json-comments.ts";
import { parseJson, readText } from "../../workspace/json-file.ts";
import type { Passed, Session } from "../session/schema.ts";

/** The keys of NAME.meta.json. The original TapHound's lacks the optional ones. */
const MetaSchema = v.strictObject({
  version: v.literal(1),
  status: v.literal("verified"),
  generationId: v.string(),
  journeyPath: v.string(),
  journeySha256: v.optional(v.string()),
  bindings: v.object({}),
  contextSelection: v.optional(v.object({})),
  verification: v.object({}),
  baseFlow: v.optional(v.object({})),
  /** Added by `journey resolve`. */
  refreshed: v.optional(v.object({})),
  externalFlows: v.optional(v.array(v.object({}))),
  manualOverrideStepIndexes: v.array(v.number()),
});

export function metaOf(
  session: Session,
  journey: Journey,
  verification: Passed,
  journeyPath: string,
): v.InferOutput<typeof MetaSchema> {
  const { baseFlow } = session;
  const { snapshotHash: _, ...bindings } = session.bindings;
  const { reportPath, reportSha256, runId, journeySha256 } = verification;
  const sources = [...session.candidateSources.entries()];
  return {
    version: 1,
    status: "verified",
    generationId: session.id,
    journeyPath,
    journeySha256,
    bindings,
    contextSelection: session.contextSelection,
    verification: { reportPath, reportSha256, runId, runs: 1 },
    baseFlow: baseFlow && { ...baseFlow, stepsSha256: canonicalHash(journey.steps.slice(0, baseFlow.stepCount)) },
    externalFlows: session.externalFlows,
    manualOverrideStepIndexes: sources.filter(([, source]) => source === "manualOverride").map(([index]) => index),
  };
}

/** Whether a finalize wrote the file, and nobody has added a key or a comment. */
export function isOwnMeta(path: string): boolean {
  const text = readText(path);
  return v.is(MetaSchema, parseJson(text, path)) && !hasComments(text);
}
