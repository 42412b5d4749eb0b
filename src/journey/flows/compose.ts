import { Failure, type FailureCode } from "../../platform/failure.ts";
import { canonicalHash } from "../../platform/hash.ts";
import type { Journey } from "../schema.ts";
import { flattenSteps, MAX_STEPS } from "../step-schema.ts";
import type { Flow, JourneySource } from "./schema.ts";
import { mergeSettings } from "./settings.ts";

export interface DocumentFile<Document = Flow | JourneySource> {
  /** Relative to the project. */
  path: string;
  /** The file's `textHash`. */
  sha256: string;
  document: Document;
}

/** What `x.resolve.json` holds. */
export interface ResolutionManifest {
  version: 1;
  source: { path: string; sha256: string };
  flows: { name: string; path: string; sha256: string; stepCount: number }[];
  expansion: string[];
  journey: { name: string; sha256: string; stepCount: number };
  resolutionSha256: string;
}

export interface Resolution {
  journey: Journey;
  manifest: ResolutionManifest;
}

export type FlowLoader = (name: string, includedBy?: string) => DocumentFile<Flow>;

/** Flattens a Flow or a source: its includes depth-first and in order, then its own steps. */
export function compose(top: DocumentFile, load: FlowLoader): Resolution {
  const code = top.document.kind === "flow" ? "FLOW_INVALID" : "SOURCE_INVALID";
  const parts = expand(top, load, code);
  checkBoundaries(parts);
  const settings = mergeSettings(
    parts.map(({ path, document }) => ({ path, settings: document })),
    code,
  );
  const steps = parts.flatMap(({ document }) => document.steps);
  const journey: Journey = { version: 1, name: top.document.name, ...settings, steps };
  const flows = parts
    .filter(({ document }) => document.kind === "flow")
    .map(({ path, sha256, document }) => ({ name: document.name, path, sha256, stepCount: document.steps.length }));
  const content = {
    version: 1 as const,
    source: { path: top.path, sha256: top.sha256 },
    flows,
    expansion: flows.map(({ name }) => name),
    journey: { name: journey.name, sha256: canonicalHash(journey), stepCount: steps.length },
  };
  return { journey, manifest: { ...content, resolutionSha256: canonicalHash(content) } };
}

function expand(top: DocumentFile, load: FlowLoader, code: FailureCode): DocumentFile[] {
  const parts: DocumentFile[] = [];
  const includers = new Map<string, string>();
  const trail = new Set(top.document.kind === "flow" ? [top.document.name] : []);
  let stepCount = 0;

  const visit = (file: DocumentFile): void => {
    // Every document has a step, so this also bounds the depth.
    stepCount += flattenSteps(file.document.steps).length;
    if (stepCount > MAX_STEPS) throw new Failure(code, `${top.path} expands to more than ${MAX_STEPS} steps.`);
    const start = (["url", "intent", "activity"] as const).find((key) => file.document.launch?.[key]);
    if (start && parts[0]) {
      throw new Failure(code, `${file.path} starts from launch.${start}, but ${parts[0].path} would run before it.`, {
        hint: `Include it first, or give it ${start === "url" ? "an openLink" : "a relaunch"} step instead.`,
      });
    }
    for (const name of file.document.includes) {
      if (trail.has(name)) {
        throw new Failure("FLOW_CYCLE", `Flows include each other: ${[...trail, name].join(" → ")}.`);
      }
      const earlier = includers.get(name);
      if (earlier) throw new Failure("FLOW_DUPLICATE", `${name} is included by both ${earlier} and ${file.path}.`);
      includers.set(name, file.path);
      trail.add(name);
      visit(load(name, file.path));
      trail.delete(name);
    }
    parts.push(file);
  };

  visit(top);
  return parts;
}

export function checkBoundaries(parts: readonly { path: string; document: Pick<Journey, "steps"> }[]): void {
  let previous: { after: string | undefined; place: string } | undefined;
  for (const { path, document } of parts) {
    for (const [index, { activity }] of document.steps.entries()) {
      const place = `${path} steps.${index}`;
      if (previous?.after && activity?.before && previous.after !== activity.before) {
        throw new Failure(
          "ACTIVITY_BOUNDARY_MISMATCH",
          `${previous.place} ends on ${previous.after}, but ${place} begins on ${activity.before}.`,
        );
      }
      previous = { after: activity?.after, place };
    }
  }
}
