/** A repair of a Journey that was made from a source goes into that source, so the next `journey resolve` keeps it. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { settingsIn, withChanges } from "../../journey/flows/changes.ts";
import { compose } from "../../journey/flows/compose.ts";
import { JourneySourceSchema } from "../../journey/flows/schema.ts";
import type { Journey } from "../../journey/schema.ts";
import { Failure } from "../../platform/failure.ts";
import { jsonText } from "../../platform/files.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { writeUserFile } from "../../platform/user-file.ts";
import { validate } from "../../platform/validate.ts";
import { sidecarPath } from "../journeys/file.ts";
import { rewriteJson } from "../journeys/rewrite.ts";
import { composeSource, flowLoader, loadSource } from "./files.ts";
import { readResolution } from "./resolution-file.ts";

export interface SourceEdit {
  /** How many of the Journey's first steps are its Flows'. */
  flowStepCount: number;
  /** Changes the source, and the record beside the Journey. Doing it twice does no harm. */
  write(): void;
}

/** How to make the source of the Journey at `journeyPath` expand to `journey`. Undefined if it has none. */
export function sourceEditFor(root: string, journeyPath: string, journey: Journey): SourceEdit | undefined {
  const resolutionPath = sidecarPath(journeyPath, "resolve");
  const stored = readResolution(resolutionPath);
  if (!stored || !existsSync(join(root, stored.source.path))) return undefined;
  const source = loadSource(root, stored.source.path);
  const load = flowLoader(root);
  const { journey: was, manifest } = compose(source, load);
  const sha256 = canonicalHash(journey);
  const refusal = (message: string, hint: string): Failure =>
    new Failure("JOURNEY_STALE", message, { hint: `${hint} To part the two, delete ${resolutionPath}.` });
  if (![stored.journey.sha256, sha256].includes(manifest.journey.sha256)) {
    const message = `${source.path} or one of its Flows has changed since ${journeyPath} was made from it.`;
    throw refusal(message, "Run `taphound journey resolve`, and begin the repair again.");
  }
  const flowStepCount = was.steps.length - source.document.steps.length;
  const settings = withChanges(settingsIn(source.document), settingsIn(was), settingsIn(journey), false) as object;
  const edited = { version: 1, name: journey.name, ...settings, steps: journey.steps.slice(flowStepCount) };
  const document = validate(JourneySourceSchema, edited, `${source.path}, as repaired`, "SOURCE_INVALID");
  if (compose({ ...source, document }, load).manifest.journey.sha256 !== sha256) {
    const message = `${journeyPath} differs from the Flows that ${source.path} includes.`;
    throw refusal(message, "Make that change in the Flow, and run `taphound journey resolve --force`.");
  }
  return {
    flowStepCount,
    write() {
      if (manifest.journey.sha256 !== sha256) rewriteJson(join(root, source.path), edited);
      writeUserFile(resolutionPath, jsonText(composeSource(root, source.path).manifest), { force: true });
    },
  };
}
