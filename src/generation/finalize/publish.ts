import { type Dirent, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { type FileContent, jsonText, listFiles, renameFile } from "../../platform/files.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { acquireLock } from "../../platform/lock.ts";
import { count } from "../../platform/text.ts";
import { bundleFiles, MANIFEST_FILE } from "../../report/bundle.ts";
import type { Destination, Passed } from "../session/schema.ts";
import { LOCK_TIMEOUT_MS, lockFolder, publishedFolder, type SessionStore, STATE_FILE } from "../session/store.ts";
import { publicationFailed, published } from "../session/transitions.ts";
import { checkDestination, writeJourney } from "./destination.ts";
import { metaOf } from "./meta.ts";

export const VERIFIED_JOURNEY = "verified/journey.json";

const META = "meta.json";
const SUMMARY = "summary.json";

/**
 * Carries out a publication that the session has decided on, if there is one. Each part can be done twice, so after a
 * kill the next command simply begins again.
 */
export async function completePublication(store: SessionStore, signal: AbortSignal): Promise<void> {
  const { root, session } = store;
  const { publication, verification } = session;
  if (publication.status !== "notRun" || !publication.pending || verification.status !== "passed") return;
  const destination = publication.pending;
  // Two sessions may name one destination.
  const release = await acquireLock(lockFolder(root, ".publication"), {
    label: "taphound generation finalize",
    timeoutMs: LOCK_TIMEOUT_MS,
    signal,
    busy: ({ pid }) => new Failure("LOCK_TIMEOUT", `Process ${pid} is still publishing a Journey.`),
  });
  try {
    checkDestination(root, destination, verification.journeySha256);
    sealBundle(store, verification, destination.journeyPath);
    exportJourney(store, destination, verification.journeySha256);
    const folder = publishedFolder(root, session.id);
    if (store.folder !== folder) renameFile(store.folder, folder);
    store.apply(published(destination.journeyPath));
  } catch (error) {
    store.apply(publicationFailed(toFailure(error).toJSON()));
  } finally {
    release();
  }
}

/** Copies the verified Journey and its meta out of the bundle. */
export function exportJourney(
  { root, folder }: SessionStore,
  destination: Destination,
  sha256: string | undefined,
): void {
  const read = (path: string): FileContent => readFileSync(join(folder, path));
  writeJourney(root, destination, { journey: read(VERIFIED_JOURNEY), sha256, meta: read(META) });
}

/** Adds the files that make the session's folder a bundle which `taphound inspect` can check. */
function sealBundle(store: SessionStore, verification: Passed, journeyPath: string): void {
  const { id, candidateSources, target } = store.session;
  const journey = verifiedJourney(store, verification);
  const steps = candidateSources.map((source, index) => ({ index, source }));
  store.addFile(META, jsonText(metaOf(store.session, journey, verification, journeyPath)));
  store.addFile("generation-report.json", jsonText({ version: 1, generationId: id, status: "verified", steps }));
  const files = bundleFiles({
    tool: "taphound",
    capability: "taphound.generation-finalize",
    status: "ok",
    input: { generationId: id, journeySha256: verification.journeySha256 },
    inputPath: journeyPath,
    summary: {
      headline: `${journey.name}: ${count(steps.length, "step")}, published after a clean replay`,
      facts: { generationId: id, journeyPath, runId: verification.runId, deviceSerial: target.deviceSerial },
      warnings: [],
      next_actions: [`taphound verify --journey ${journeyPath}`],
    },
    files: evidenceFiles(store.folder),
    primary: [VERIFIED_JOURNEY, META, verification.reportPath],
    manifestFields: (listed) => ({ version: 1, generationId: id, files: listed }),
  });
  for (const name of [SUMMARY, MANIFEST_FILE]) store.addFile(name, files.get(name) ?? "");
}

function verifiedJourney(store: SessionStore, { journeySha256 }: Passed): Journey {
  const journey = parseJourney(store.readEvidence(VERIFIED_JOURNEY), VERIFIED_JOURNEY);
  if (canonicalHash(journey) === journeySha256) return journey;
  throw new Failure("INVALID_EVIDENCE", `${store.ref(VERIFIED_JOURNEY)} is not the Journey that was replayed.`);
}

/** The bundle's files but its state, manifest and summary. What killed commands left half-written is removed. */
function evidenceFiles(bundle: string): Map<string, FileContent> {
  const isEvidence = ({ name }: Dirent, path: string): boolean => {
    if (!name.endsWith(".tmp")) return ![STATE_FILE, MANIFEST_FILE, SUMMARY].includes(path);
    rmSync(join(bundle, path), { recursive: true, force: true });
    return false;
  };
  return new Map(listFiles(bundle, isEvidence).map((path) => [path, readFileSync(join(bundle, path))]));
}
