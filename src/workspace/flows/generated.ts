/** A generated Journey begins with a copy of its Base Flow, and its NAME.meta.json says of which. */
import { existsSync } from "node:fs";
import * as v from "valibot";
import { settingsIn, withChanges } from "../../journey/flows/changes.ts";
import { checkBoundaries, type Resolution } from "../../journey/flows/compose.ts";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import { Failure, unlessFailure } from "../../platform/failure.ts";
import { Sha256Schema, TextSchema, WholeNumberSchema } from "../../platform/fields.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { type JourneyFile, sidecarPath } from "../journeys/file.ts";
import { rewriteJson } from "../journeys/rewrite.ts";
import { readJson } from "../json-file.ts";
import { flowPath, resolveFlow } from "./files.ts";

/** A Base Flow as it was when it was copied. */
export const FlowCopySchema = v.object({
  name: TextSchema,
  resolutionSha256: Sha256Schema,
  journeySha256: Sha256Schema,
  stepCount: WholeNumberSchema,
  /** The Flow's own keys, to tell them from the Journey's. 0.1.0 did not store them, nor `stepsSha256`. */
  settings: v.optional(v.record(v.string(), v.unknown())),
  /** Of its steps as the Journey holds them, where a secret's variable may stand for a text. */
  stepsSha256: v.optional(Sha256Schema),
});

export type FlowCopy = v.InferOutput<typeof FlowCopySchema>;

const VersionSchema = v.object({ journeySha256: Sha256Schema, baseFlow: FlowCopySchema });

const MetaSchema = v.looseObject({
  baseFlow: FlowCopySchema,
  /** The meta is written before the Journey, so after a kill the Journey may still be the version `before`. */
  refreshed: v.optional(v.object({ ...VersionSchema.entries, before: VersionSchema })),
});

export function copyOf({ journey, manifest }: Resolution): FlowCopy {
  const { name, sha256, stepCount } = manifest.journey;
  const { resolutionSha256 } = manifest;
  const stepsSha256 = canonicalHash(journey.steps);
  return { name, resolutionSha256, journeySha256: sha256, stepCount, settings: settingsIn(journey), stepsSha256 };
}

/** Undefined unless the Journey was generated from a Base Flow. */
export function flowCopyIn({ path, sha256 }: JourneyFile): FlowCopy | undefined {
  const metaPath = sidecarPath(path, "meta");
  // A meta that cannot be read makes its Journey an edited one, and that still runs.
  const meta = existsSync(metaPath) && unlessFailure(() => readJson(metaPath));
  if (!v.is(MetaSchema, meta)) return undefined;
  const { refreshed } = meta;
  return (refreshed?.before.journeySha256 === sha256 ? refreshed.before : (refreshed ?? meta)).baseFlow;
}

/** The copy with its settings and the hash of its steps, or undefined if the Journey's first steps are no longer those. */
export function intactCopy({ journey, provenance }: JourneyFile, copy: FlowCopy, now?: Journey): FlowCopy | undefined {
  const steps = journey.steps.slice(0, copy.stepCount);
  const stepsSha256 = canonicalHash(steps);
  if (copy.stepsSha256) return copy.stepsSha256 === stepsSha256 ? copy : undefined;
  // An older meta has only the hash of the whole Flow, which shows whether a guess at its settings is right.
  const settings = [settingsIn(journey), settingsIn(now ?? {}), {}].find(
    (guess) => canonicalHash({ version: 1, name: copy.name, ...guess, steps }) === copy.journeySha256,
  );
  return settings || provenance === "published" ? { ...copy, settings, stepsSha256 } : undefined;
}

/** Puts the Base Flow as it is now in the place of its copy. Gives whether that changed the Journey. */
export function refreshCopy(root: string, file: JourneyFile, stored: FlowCopy, force = false): boolean {
  const flow = resolveFlow(root, stored.name);
  if (flow.manifest.journey.sha256 === stored.journeySha256) return false;
  const { path, journey: was } = file;
  const copy = intactCopy(file, stored, flow.journey) ?? (force ? stored : undefined);
  if (!copy) {
    throw new Failure("CONFIG_INVALID", `${path} was edited within the steps that it took from ${stored.name}.`, {
      hint: `Move the edit to ${flowPath(stored.name)}, and pass --force to replace the Journey's first ${stored.stepCount} steps.`,
    });
  }
  const own = was.steps.slice(copy.stepCount);
  checkBoundaries([
    { path: flowPath(copy.name), document: flow.journey },
    { path: `${path}, after its Base Flow,`, document: { steps: own } },
  ]);
  const settings = withChanges(settingsIn(was), copy.settings ?? {}, settingsIn(flow.journey), true) as object;
  const steps = [...flow.journey.steps, ...own];
  const journey = parseJourney({ version: 1, name: was.name, ...settings, steps }, `${path}, with its Base Flow`);
  const metaPath = sidecarPath(path, "meta");
  const before = { journeySha256: file.sha256, baseFlow: stored };
  const refreshed = { journeySha256: canonicalHash(journey), baseFlow: copyOf(flow), before };
  const isChanged = refreshed.journeySha256 !== file.sha256;
  rewriteJson(metaPath, {
    ...(readJson(metaPath) as object),
    refreshed: isChanged ? refreshed : { ...refreshed, before: { ...before, baseFlow: refreshed.baseFlow } },
  });
  if (isChanged) rewriteJson(path, journey);
  return isChanged;
}
