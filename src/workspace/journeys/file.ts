import { existsSync } from "node:fs";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { hasComments } from "../json-comments.ts";
import { parseJson, readJson, readText } from "../json-file.ts";
import { missingFile } from "../missing.ts";

/** `published`: exactly what a generation published. `edited`: changed since. `unpublished`: this version never went through one. */
export type Provenance = "published" | "edited" | "unpublished";

export interface JourneyFile {
  path: string;
  journey: Journey;
  /** The canonical hash, before variables are filled in. */
  sha256: string;
  provenance: Provenance;
}

export function loadJourney(path: string): JourneyFile {
  if (!existsSync(path)) throw missingFile(path);
  const journey = parseJourney(readJson(path), path);
  const sha256 = canonicalHash(journey);
  return { path, journey, sha256, provenance: provenanceOf(path, sha256) };
}

/** Whether the file is the Journey with that canonical hash, with no comment that replacing it would lose. */
export function isUneditedJourney(path: string, sha256: string | undefined): boolean {
  const text = readText(path);
  return canonicalHash(parseJourney(parseJson(text, path), path)) === sha256 && !hasComments(text);
}

export function sidecarPath(journeyPath: string, kind: "meta" | "resolve"): string {
  return `${journeyPath.replace(/\.json$/, "")}.${kind}.json`;
}

export function holdsSteps(value: unknown): boolean {
  return typeof value === "object" && value !== null && "steps" in value;
}

/** By its name alone. */
export function isSidecar(path: string): boolean {
  return /\.(meta|resolve)\.json$/.test(path);
}

type Hashed = { journeySha256?: string };

function provenanceOf(path: string, sha256: string): Provenance {
  const metaPath = sidecarPath(path, "meta");
  if (!existsSync(metaPath)) return "unpublished";
  try {
    const { journeySha256, refreshed } = readJson(metaPath) as Hashed & { refreshed?: Hashed };
    // The original TapHound's meta holds no hash of the Journey, so it proves nothing about it.
    if (journeySha256 === undefined) return "unpublished";
    if (journeySha256 === sha256) return "published";
    return refreshed?.journeySha256 === sha256 ? "unpublished" : "edited";
  } catch {
    return "edited";
  }
}
