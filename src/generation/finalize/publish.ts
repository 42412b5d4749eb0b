import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Journey, parseJourney } from "../../journey/schema.ts";
import type { CommandContext } from "../../platform/command-context.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import {
  type FileContent,
  isInside,
  jsonText,
  portablePath,
  renameFile,
  writeFileAtomic,
} from "../../platform/files.ts";
import { canonicalHash } from "../../platform/hash.ts";
import { acquireLock } from "../../platform/lock.ts";
import { count } from "../../platform/text.ts";
import { bundleFiles, MANIFEST_FILE } from "../../report/bundle.ts";
import { isSidecar, loadJourney, sidecarPath } from "../../workspace/journeys/file.ts";
import { WORKSPACE } from "../../workspace/layout.ts";
import type { Destination, Passed, Session } from "../session/schema.ts";
import { type HeldSession, lockFolder, publishedFolder, STATE_FILE } from "../session/store.ts";

export const VERIFIED_JOURNEY = "verified/journey.json";

const META = "meta.json";
const SUMMARY = "summary.json";

/** Checks `--output`, and gives it as a path from the project. */
export function outputPathOf(root: string, output: string): string {
  const path = resolve(root, output.replaceAll("\\", "/"));
  const refuse = (problem: string): never => {
    throw new Failure("CONFIG_INVALID", `--output ${output} ${problem}.`, {
      hint: `Name a file such as ${WORKSPACE.journeys}/search.json.`,
    });
  };
  let existing = dirname(path);
  while (!existsSync(existing)) existing = dirname(existing);
  if (!isInside(root, path) || !isInside(realpathSync(root), realpathSync(existing))) refuse("leaves the project");
  if (!statSync(existing).isDirectory()) refuse(`lies under ${existing}, which is no folder`);
  if (!path.endsWith(".json") || isSidecar(path)) refuse("must end in .json, and not in .meta.json or .resolve.json");
  const reserved = [WORKSPACE.build, WORKSPACE.config, dirname(WORKSPACE.context)];
  const taken = reserved.find((name) => isInside(join(root, name), path));
  if (taken) refuse(`is in ${taken}, which holds no Journeys`);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) refuse("is a folder");
  return portablePath(root, path);
}

/** Fails if something other than this very Journey is at the destination, unless that is to be replaced. */
export function requireFree(root: string, { journeyPath, force }: Destination, journeySha256?: string): void {
  const path = join(root, journeyPath);
  if (force || !lstatSync(path, { throwIfNoEntry: false }) || (journeySha256 && hashAt(path) === journeySha256)) return;
  throw new Failure("PUBLISH_DESTINATION_EXISTS", `${journeyPath} exists, and is not this Journey.`);
}

function hashAt(path: string): string | undefined {
  try {
    return loadJourney(path).sha256;
  } catch {
    return undefined;
  }
}

/**
 * Carries out a publication that the session has decided on. Each part can be done twice, so a command that was
 * killed here leaves the rest to the next one.
 */
export async function completePublication(held: HeldSession, host: CommandContext): Promise<void> {
  const { root, session } = held;
  const { publication, verification } = session;
  if (publication.status !== "notRun" || !publication.pending || verification.status !== "passed") return;
  const { journeyPath } = publication.pending;
  const release = await acquireLock(lockFolder(root, ".publication"), {
    label: "taphound generation finalize",
    timeoutMs: 60_000,
    signal: host.signal,
    busy: ({ pid }) => new Failure("LOCK_TIMEOUT", `Process ${pid} is still publishing a Journey.`),
  });
  try {
    requireFree(root, publication.pending, verification.journeySha256);
    sealBundle(held, verification, journeyPath);
    exportJourney(held, journeyPath);
    const destination = publishedFolder(root, session.id);
    if (held.folder !== destination) renameFile(held.folder, destination);
    held.update({ publication: { status: "published", journeyPath } });
  } catch (error) {
    held.update({ publication: { status: "failed", failure: toFailure(error).toJSON() } });
  } finally {
    release();
  }
}

/** Copies the verified Journey and its meta out of the bundle. The Journey comes last, so it never lacks its meta. */
export function exportJourney({ root, folder }: HeldSession, journeyPath: string): void {
  const path = join(root, journeyPath);
  const copies = [
    [META, sidecarPath(path, "meta")],
    [VERIFIED_JOURNEY, path],
  ] as const;
  // Both are on disk before either shows, so that only two renames lie between the old pair and the new.
  const staged = copies.map(([source, target]) => {
    const twin = join(dirname(target), `.${basename(target)}.publishing`);
    mkdirSync(dirname(twin), { recursive: true });
    rmSync(twin, { force: true });
    writeFileSync(twin, readFileSync(join(folder, source)), { flush: true, flag: "wx" });
    return [twin, target] as const;
  });
  for (const [twin, target] of staged) renameFile(twin, target);
  rmSync(sidecarPath(path, "resolve"), { force: true });
}

function sealBundle(held: HeldSession, verification: Passed, journeyPath: string): void {
  const { folder, session } = held;
  const { id, candidateSources } = session;
  const journey = verifiedJourney(held, verification);
  const steps = candidateSources.map((source, index) => ({ index, source }));
  writeFileAtomic(join(folder, META), jsonText(metaOf(session, verification, journeyPath)));
  writeFileAtomic(
    join(folder, "generation-report.json"),
    jsonText({ version: 1, generationId: id, status: "verified", steps }),
  );
  const files = bundleFiles({
    tool: "taphound",
    capability: "taphound.generation-finalize",
    status: "ok",
    input: { generationId: id, journeySha256: verification.journeySha256 },
    inputPath: journeyPath,
    summary: {
      headline: `${journey.name}: ${count(steps.length, "step")}, published after a clean replay`,
      facts: { generationId: id, journeyPath, runId: verification.runId, deviceSerial: session.target.deviceSerial },
      warnings: [],
      next_actions: [`taphound verify --journey ${journeyPath}`],
    },
    files: evidenceFiles(folder),
    primary: [VERIFIED_JOURNEY, META, verification.reportPath],
    manifestFields: (listed) => ({ version: 1, generationId: id, files: listed }),
  });
  for (const name of [SUMMARY, MANIFEST_FILE]) writeFileAtomic(join(folder, name), files.get(name) ?? "");
}

function verifiedJourney(held: HeldSession, { journeySha256 }: Passed): Journey {
  const journey = parseJourney(held.readEvidence(VERIFIED_JOURNEY), VERIFIED_JOURNEY);
  if (canonicalHash(journey) === journeySha256) return journey;
  throw new Failure("INVALID_EVIDENCE", `${held.ref(VERIFIED_JOURNEY)} is not the Journey that was replayed.`);
}

function metaOf(session: Session, verification: Passed, journeyPath: string): object {
  const { snapshotHash: _, ...bindings } = session.bindings;
  const { reportPath, reportSha256, runId, journeySha256 } = verification;
  return {
    version: 1,
    status: "verified",
    generationId: session.id,
    journeyPath,
    journeySha256,
    bindings,
    contextSelection: session.contextSelection,
    verification: { reportPath, reportSha256, runId, runs: 1 },
    baseFlow: session.baseFlow,
    externalFlows: session.externalFlows,
    manualOverrideStepIndexes: session.candidateSources.flatMap((source, index) =>
      source === "manualOverride" ? index : [],
    ),
  };
}

/** The bundle's files but its state, manifest and summary. What killed commands left half-written is removed. */
function evidenceFiles(bundle: string): Map<string, FileContent> {
  const files = new Map<string, FileContent>();
  const walk = (prefix: string): void => {
    for (const entry of readdirSync(join(bundle, prefix), { withFileTypes: true })) {
      const path = prefix + entry.name;
      if (entry.name.endsWith(".tmp")) rmSync(join(bundle, path), { recursive: true, force: true });
      else if (entry.isDirectory()) walk(`${path}/`);
      else if (![STATE_FILE, MANIFEST_FILE, SUMMARY].includes(path)) files.set(path, readFileSync(join(bundle, path)));
    }
  };
  walk("");
  return files;
}
