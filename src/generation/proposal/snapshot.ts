import type { BackendDescriptor } from "../../device/backends/index.ts";
import { Failure } from "../../platform/failure.ts";
import { type FileContent, jsonText } from "../../platform/files.ts";
import { canonicalHash, sha256 } from "../../platform/hash.ts";
import type { ScreenSample } from "../../replay/index.ts";
import { type Element, layoutOf } from "../../screen/layout.ts";
import { outlineOf } from "../../screen/outline.ts";
import type { Screen } from "../../screen/screen.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import type { Attached } from "../engine/attach.ts";
import type { Surroundings } from "../engine/look.ts";
import type { SessionStore } from "../session/store.ts";
import { observed, revisionOfNextSnapshot, type Transition } from "../session/transitions.ts";
import type { Binding, Envelope } from "./parse.ts";
import { stale } from "./refusal.ts";
import { hierarchyOf, type WindowHierarchy } from "./window-hierarchy.ts";

const INDENT_UP_TO = 50_000;

export interface Snapshot {
  version: 2;
  generationId: string;
  baseRevision: number;
  deviceSerial: string;
  expectedPackageName: string;
  foregroundPackageName: string;
  activity: string;
  pid: number | null;
  capturedAt: string;
  screenshotPath?: string;
  layout: Element[];
  windowHierarchy: WindowHierarchy;
  uiBackend: BackendDescriptor;
  uiObservationId: string;
  uiCaptureDurationMs: number;
  viewport: { width: number; height: number; rotation: 0 | 90; coordinateSpace: "physicalDisplayPixels" };
}

/** A snapshot whose files are written. It becomes the session's own when `transition` is applied. */
export interface Observation {
  sample: ScreenSample;
  snapshot: Snapshot;
  binding: Binding;
  snapshotRef: string;
  screenshotPath?: string;
  warnings: string[];
  transition: Transition;
}

function snapshotHashOf(snapshot: object): string {
  const unhashed = { capturedAt: undefined, screenshotPath: undefined, uiObservationId: undefined };
  return canonicalHash({ ...snapshot, ...unhashed, uiCaptureDurationMs: undefined });
}

/** Indenting multiplies a tree's size by its depth, so a large one is written without. */
export function snapshotText(holder: object): string {
  const compact = JSON.stringify(holder);
  return compact.length > INDENT_UP_TO ? `${compact}\n` : jsonText(holder);
}

export function maskedLayout(screen: Screen, secrets: Secrets): Element[] {
  return secrets.maskData(layoutOf(screen));
}

export function maskedOutline(screen: Screen, secrets: Secrets): string[] {
  return outlineOf(screen).map((line) => secrets.mask(line));
}

/** Writes a snapshot's files. `before` are the transitions that will be stored together with it, and come first. */
export function writeSnapshot(
  { open, variables: { secrets } }: Attached,
  sample: ScreenSample,
  { pid, windows, image, warnings }: Surroundings,
  before: readonly Transition[] = [],
): Observation {
  const { id, target, bindings } = open.session;
  const { screen, foreground } = sample;
  const baseRevision = revisionOfNextSnapshot(open.session, before);
  const uiObservationId = crypto.randomUUID();
  const folder = `evidence/snapshots/revision-${String(baseRevision).padStart(6, "0")}/${uiObservationId}`;
  const { width, height } = screen.tree.display;
  const windowHierarchy = hierarchyOf(windows, screen, bindings.uiBackend.id, secrets);
  const snapshot: Snapshot = {
    version: 2,
    generationId: id,
    baseRevision,
    deviceSerial: target.deviceSerial,
    expectedPackageName: target.packageName,
    foregroundPackageName: foreground.packageName,
    activity: foreground.activity,
    pid: pid ?? null,
    capturedAt: new Date().toISOString(),
    screenshotPath: image && `${folder}/screen.png`,
    layout: maskedLayout(screen, secrets),
    windowHierarchy,
    uiBackend: bindings.uiBackend,
    uiObservationId,
    uiCaptureDurationMs: Math.round(sample.readUntil - sample.readFrom),
    viewport: { width, height, rotation: width > height ? 90 : 0, coordinateSpace: "physicalDisplayPixels" },
  };
  const text = snapshotText(snapshot);
  const files = new Map<string, FileContent>([["snapshot.json", text]]);
  if (image) files.set("screen.png", image);
  open.addFolder(folder, files);
  const snapshotHash = snapshotHashOf(snapshot);
  const path = `${folder}/snapshot.json`;
  const unreadWindows = windowHierarchy.status === "incomplete" ? windowHierarchy.diagnostics : [];
  return {
    sample,
    snapshot,
    binding: { generationId: id, baseRevision, snapshotHash },
    snapshotRef: open.ref(path),
    screenshotPath: image && `${open.folder}/${snapshot.screenshotPath}`,
    warnings: [...warnings, ...unreadWindows.map(({ message }) => message)],
    transition: observed(snapshotHash, { path, sha256: sha256(text) }),
  };
}

/** The session's current snapshot, provided that the envelope is bound to exactly that one. */
export function boundSnapshot(store: SessionStore, { binding, snapshot: given }: Envelope): Snapshot {
  const { id, revision, bindings, snapshotFile } = store.session;
  if (binding.generationId !== id) throw stale(`The proposal is bound to the session ${binding.generationId}.`);
  if (!snapshotFile) throw stale("The session has no current snapshot.");
  if (binding.baseRevision !== revision) {
    throw stale(`The proposal is bound to revision ${binding.baseRevision}, and the session is at ${revision}.`);
  }
  if (binding.snapshotHash !== bindings.snapshotHash) throw stale("The binding's snapshotHash is not the latest one.");
  const ref = store.ref(snapshotFile.path);
  const isBound =
    typeof given === "string"
      ? given.replaceAll("\\", "/").endsWith(ref)
      : snapshotHashOf(given) === binding.snapshotHash;
  if (!isBound) throw stale(`The envelope's snapshot is not the one that the binding names, ${ref}.`);
  const stored = store.readEvidence(snapshotFile.path);
  if (hasHash(stored, snapshotFile.sha256)) return stored;
  throw new Failure("INVALID_EVIDENCE", `${ref} was altered.`, { hint: "Observe again." });
}

/** Only the snapshot that `writeSnapshot` wrote has the hash that it stored. */
function hasHash(stored: unknown, hash: string): stored is Snapshot {
  return typeof stored === "object" && stored !== null && sha256(snapshotText(stored)) === hash;
}
